// Loads the page again once there is something else to say than "wait".
import { timeout } from "../slamopolis/dom.js";

const SLOWEST_MS = 5000;
const { review } = document.getElementById("waiting").dataset;

async function ask(wait) {
  const answer = document.hidden ? null : await fetch(review, { signal: timeout(30_000) }).catch(() => null);
  if (answer && answer.status !== 202 && answer.status < 429) location.reload();
  else setTimeout(ask, wait, Math.min(1.2 * wait, SLOWEST_MS));
}

ask(700);

// Keeps the number beside the header's Inbox link up to date, and the inbox page itself.
import { timeout } from "../slamopolis/dom.js";

const EVERY_MS = 30_000;
const ON_THE_INBOX_MS = 5000;
const link = document.getElementById("inbox-link");
const badge = link.querySelector(".count");

async function refresh() {
  if (document.hidden) return;
  const response = await fetch(link.dataset.count, { signal: timeout(ON_THE_INBOX_MS) });
  if (!response.ok) return;
  const { version, count } = await response.json();
  Object.assign(badge, { textContent: count, hidden: !count });
  if (link.dataset.version && link.dataset.version !== version) location.reload();
}

// With no connection the last number stays.
const look = () => refresh().catch(() => {});
look();
setInterval(look, link.dataset.version ? ON_THE_INBOX_MS : EVERY_MS);
document.addEventListener("visibilitychange", look);

import { el } from "../slamopolis/dom.js";
import { follow } from "../slamopolis/follow.js";

const SILENT_EVERY_MS = 5000;
const LOOKS = {
  live: ["good", "● Live"],
  offline: ["warn", "No connection: trying again"],
  gone: ["bad", "This can no longer be watched from here"],
};

/** Says whether the page is keeping up. `status` is one of `follow`'s. A `quiet` page says only that access is gone. */
export function showConnection(status, quiet = false) {
  const element = document.getElementById("connection");
  // Players are hidden and not reloaded away, so that a screen which is let in again carries on by itself.
  if (status !== "offline") document.body.classList.toggle("shut-out", status === "gone");
  element.hidden = quiet && !document.body.classList.contains("shut-out");
  element.className = `badge ${LOOKS[status][0]}`;
  element.textContent = LOOKS[status][1];
}

/** Only a referee's page has the `url`. `onChange` gets a function that gives a game's badge, if it is out of touch. */
export function followSilentTables(url, onChange) {
  const tell = ({ since }) => onChange((game) => since[game] && el("span", "badge warn", `Out of touch since ${since[game]}`));
  if (url) follow(url, null, tell, { every: SILENT_EVERY_MS });
}

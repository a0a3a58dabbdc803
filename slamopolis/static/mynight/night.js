// Draws My night again when it changes, keeping whatever the player has opened or typed.
import { follow } from "../slamopolis/follow.js";
import { drawClock } from "../venue/clock.js";

const EVERY_MS = 3000;
const night = () => document.getElementById("night");

function showClock() {
  const face = document.getElementById("clock-face");
  if (face) drawClock(document.getElementById("clock"), JSON.parse(face.textContent));
}

async function redraw() {
  const response = await fetch(location.pathname, { cache: "no-store" });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("night");
  if (!fresh) throw new Error(`My night answered ${response.status}`);
  const [old, focused] = [night(), document.activeElement.id];
  const headline = (root) => root.querySelector("h2")?.textContent ?? "";
  if (headline(fresh) !== headline(old)) document.getElementById("news").textContent = headline(fresh);
  old.replaceWith(fresh);
  showClock();
  for (const was of old.querySelectorAll("details[id], input[id], select[id]")) {
    const now = document.getElementById(was.id);
    if (now) Object.assign(now, was.tagName === "DETAILS" ? { open: was.open } : { value: was.value });
  }
  if (focused) document.getElementById(focused)?.focus();
  document.querySelectorAll("main > .notice:not(#connection)").forEach((notice) => notice.remove());
}

showClock();
follow(night().dataset.follow, night().dataset.version, redraw, {
  every: EVERY_MS,
  timed: true,
  onStatus(status) {
    if (status === "gone") location.reload();
    document.getElementById("connection").hidden = status !== "offline";
  },
});

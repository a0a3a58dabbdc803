// The scorekeeper's clock, in venue/clock.html.
import { drawClock } from "./clock.js";
import { follow } from "../slamopolis/follow.js";

const root = document.getElementById("clock");
const [face, noClock, button, fault] = [".clock", ".no-clock", "button", ".clock-fault"].map((part) => root.querySelector(part));
let running = false;

function show({ clock }) {
  running = Boolean(clock?.running);
  drawClock(face, clock);
  noClock.hidden = Boolean(clock);
  button.hidden = button.disabled || !clock?.seconds_left;
  button.textContent = running ? "Pause" : "Start";
  button.setAttribute("aria-label", `${button.textContent} the clock`);
  fault.textContent = "";
}

const following = follow(root.dataset.url, null, show, { every: 2000, timed: true });

button.addEventListener("click", async (event) => {
  if (event.detail > 1) return; // a double tap would start it and pause it again
  try {
    const response = await fetch(root.dataset.url, {
      method: "PATCH",
      headers: { "Content-Type": "application/json", "X-CSRFToken": root.dataset.csrf },
      body: JSON.stringify({ running: !running }),
    });
    const answer = await response.json();
    if (!response.ok) return void (fault.textContent = answer.message);
    following.seen(answer.version);
    show(answer);
  } catch {
    fault.textContent = "No connection";
  }
});

// The scorekeeper's clock, in venue/clock.html. Once the engine has started, it runs on the phone as well.
import { drawClock } from "./clock.js";
import { browserStore, now } from "../scoring/connection.js";
import { page } from "../scoring/entry.js";
import { clock as forSync } from "../scoring/score.js";
import { follow } from "../slamopolis/follow.js";

const TICK_MS = 200;
const PATIENCE_MS = 8000;

const root = document.getElementById("clock");
const name = `slamopolis:clock:${root.dataset.url}`;
const [face, noClock, button, fault] = [".clock", ".no-clock", "button", ".clock-fault"].map((part) => root.querySelector(part));
// `clock` is as it was `at`. It is `changed` while the server has yet to hear of a start or pause.
let kept = browserStore.get(name) ?? { clock: null };

const runsOutAt = () => kept.at + kept.clock.seconds_left * 1000;
const current = () =>
  kept.clock?.running ? { ...kept.clock, seconds_left: Math.max(runsOutAt() - now(), 0) / 1000 } : kept.clock;

function show(clock, changed = false) {
  kept = { clock, changed, at: now() };
  browserStore.set(name, clock && kept);
  draw();
}

function draw() {
  const clock = current();
  drawClock(face, clock, now);
  noClock.hidden = Boolean(clock);
  button.hidden = button.disabled || !clock?.seconds_left;
  button.textContent = clock?.running ? "Pause" : "Start";
  button.setAttribute("aria-label", `${button.textContent} the clock`);
  fault.textContent = "";
}

async function send(change) {
  const [before, giveUp] = [kept, new AbortController()];
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const response = await fetch(root.dataset.url, {
    method: "PATCH",
    headers: { "Content-Type": "application/json", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] },
    body: JSON.stringify(change),
    signal: giveUp.signal,
  });
  const answer = await response.json();
  if (kept !== before && kept.changed) return;
  if (response.ok) show(answer.clock);
  else if (response.status === 422 && kept.changed) show(null); // the clock is gone, or the game is over
  else fault.textContent = answer.message;
  following.seen(answer.version ?? null);
}

const following = follow(root.dataset.url, null, ({ clock }) => kept.changed || show(clock), { every: 2000, timed: true });

forSync.isChanged = () => Boolean(kept.changed);
forSync.afterSync = async () => {
  const { running, seconds_left } = current() ?? {};
  if (kept.changed) await send({ running, seconds_left }).catch(console.warn);
};

button.addEventListener("click", (event) => {
  if (event.detail > 1) return; // a double tap would start it and pause it again
  const running = !kept.clock.running;
  if (!page.scorer.isLocal) {
    const told = kept.changed ? { seconds_left: current().seconds_left } : {};
    return void send({ running, ...told }).catch(() => (fault.textContent = "No connection"));
  }
  show({ ...current(), running }, true);
  page.scorer.catchUp();
});

setInterval(() => {
  if (!kept.clock?.running || !page.scorer.isLocal || now() < runsOutAt()) return;
  page.scorer.timeUp(runsOutAt());
  show({ ...kept.clock, running: false, seconds_left: 0 }, kept.changed);
}, TICK_MS);
draw();

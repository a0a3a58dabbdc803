// Shows a game's clock. It only counts down for the eye.
import { el } from "../slamopolis/dom.js";

const TICK_MS = 250;
const ticking = new WeakMap();

function digits(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(seconds % 60)}`;
}

/** `clock` is `{minutes, seconds_left, running}` as just received, or null. It needs clock.css. */
export function drawClock(element, clock, now = Date.now) {
  clearInterval(ticking.get(element));
  element.hidden = !clock;
  if (!clock) return;
  element.setAttribute("role", "timer");
  const received = now();
  const waiting = !clock.running && el("small", "", clock.seconds_left < clock.minutes * 60 ? "paused" : "not started");
  function tick() {
    const left = Math.max(Math.ceil(clock.seconds_left - (clock.running ? (now() - received) / 1000 : 0)), 0);
    element.className = `clock${left === 0 ? " run-out" : left <= 60 ? " last-minute" : ""}`;
    element.replaceChildren(...(left ? [digits(left), waiting || ""] : ["Time is up"]));
  }
  tick();
  if (!clock.running) return;
  const timer = setInterval(() => (element.isConnected ? tick() : clearInterval(timer)), TICK_MS);
  ticking.set(element, timer);
}

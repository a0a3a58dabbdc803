// The game as far as it is loaded: its outline, and the frames around the move being shown.
import { timeout } from "../slamopolis/dom.js";

const WINDOWS_AROUND = 3;
const WINDOWS_KEPT = 8;
const RETRY_MS = 2000;

export async function fetchJson(url, query = {}) {
  const response = await fetch(`${url}?${new URLSearchParams(query)}`, { signal: timeout(60_000) });
  if (!response.ok) throw Object.assign(new Error(`${url} answered ${response.status}`), { status: response.status });
  return response.json();
}

/** One request at a time, nearest first, so that a long drag asks only for where it rests. */
export class FrameLoader {
  frames = new Map();
  outline = [];
  #outlined = 0; // the version that the outline is of
  #stale = true;
  #mismatched = false;
  #busy = false;
  #around = 0;

  /** `on` hears `frames()`, `outline(answer)` and `trouble(error or null)`. */
  constructor(urls, { version, moves, window, frame }, on) {
    Object.assign(this, { urls, version, moves, window, on });
    this.frames.set(frame.move, frame);
  }

  want(move) {
    this.#around = move;
    this.#work();
  }

  refresh() {
    this.#stale = true;
    this.#work();
  }

  async #work() {
    if (this.#busy) return;
    this.#busy = true;
    for (let job = this.#next(); job; job = this.#next()) {
      try {
        await job();
        this.on.trouble(null);
      } catch (error) {
        console.warn(error);
        this.on.trouble(error);
        await new Promise((resolve) => setTimeout(resolve, error.status < 429 ? 15 * RETRY_MS : RETRY_MS));
      }
    }
    this.#busy = false;
  }

  #next() {
    const here = Math.floor(this.#around / this.window);
    const windows = [here];
    for (let away = 1; away <= WINDOWS_AROUND; away++) windows.push(here + away, here - away);
    const gap = windows.map((index) => this.#gap(index)).find(Boolean);
    // The very first window comes before the outline, which is the one answer that grows with the game.
    const opening = !this.#outlined && !this.#mismatched && this.#gap(here);
    if (this.#stale && !opening) return () => this.#loadOutline();
    return gap && (() => this.#loadFrames(gap));
  }

  #gap(index) {
    const end = Math.min((index + 1) * this.window, this.moves + 1);
    for (let start = index * this.window; start >= 0 && start < end; start++) {
      if (!this.frames.has(start)) return { start, limit: end - start };
    }
    return null;
  }

  async #loadFrames(gap) {
    const answer = await fetchJson(this.urls.frames, gap);
    this.#mismatched = answer.version !== this.version;
    if (this.#mismatched) {
      this.#stale = true;
      return;
    }
    for (const frame of answer.frames) this.frames.set(frame.move, frame);
    this.#drop((move) => Math.abs(move - this.#around) > WINDOWS_KEPT * this.window);
    this.on.frames();
  }

  async #loadOutline() {
    this.#stale = false;
    const answer = await fetchJson(this.urls.outline, { since: this.#outlined }).catch((error) => {
      this.#stale = true;
      throw error;
    });
    if (answer.version !== this.version) this.#drop((move) => move > answer.kept);
    this.outline = this.outline.slice(0, answer.kept).concat(answer.moves);
    this.version = this.#outlined = answer.version;
    this.moves = this.outline.length;
    this.on.outline(answer);
  }

  #drop(unwanted) {
    for (const move of this.frames.keys()) if (unwanted(move)) this.frames.delete(move);
  }
}

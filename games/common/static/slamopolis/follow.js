// Follows things that change on the server, which pushes a page's news down one stream.
import { timeout } from "./dom.js";

const FIRST_WAIT_MS = 600;
const SLOWEST_MS = 5000;
const PATIENCE_MS = 8000;
const WITHOUT_STREAM_MS = 30_000; // after one that brought nothing, as behind a proxy that holds it back
const GONE = [401, 403, 404];
// A browser has six connections to a host, for all of its windows. Those past the fourth keep asking instead.
const SLOTS = [0, 1, 2, 3].map((number) => `slamopolis:stream:${number}`);

const followers = new Set();
const page = `${Math.random()}`;
let interrupt = () => {};
let running = false;
let noStreamUntil = 0;

/**
 * Calls `onChange(answer)`, and awaits it, whenever the JSON at `url` has another `version` than the one last seen.
 * If `onChange` throws, it is called again shortly. `onStatus` hears "live", "offline" and "gone".
 * A page that moves the version on by itself says so with `seen(version)`. With null it is told afresh.
 * A hidden tab hears nothing. An answer that holds a running clock is `timed`: it is fetched again if this device's time jumps.
 * Without a stream it asks, at most once in `every` milliseconds.
 */
export function follow(url, version, onChange, { onStatus = () => {}, every = 0, timed = false } = {}) {
  const follower = { url, version, onChange, onStatus, every, timed, status: "live", askedAt: -Infinity };
  followers.add(follower);
  interrupt();
  if (!running) setTimeout(run); // once the page's other scripts have said what they follow
  running = true;
  return {
    seen(newer) {
      follower.version = newer;
      if (newer === null) interrupt();
    },
    stop() {
      followers.delete(follower);
      interrupt();
    },
  };
}

function report(follower, status) {
  if (follower.status !== status) follower.onStatus((follower.status = status));
}

async function tell(follower, answer) {
  const had = follower.version;
  if (answer.version === had || !followers.has(follower)) return;
  await follower.onChange(answer);
  if (follower.version === had) follower.version = answer.version;
}

const timeAtLoad = () => Date.now() - performance.now();
let loaded = timeAtLoad();

function timeHasJumped() {
  if (Math.abs(timeAtLoad() - loaded) <= 1000) return false;
  loaded = timeAtLoad();
  for (const follower of followers) if (follower.timed) follower.version = null;
  return true;
}

async function ask(follower) {
  const asked = follower.version;
  const response = await fetch(follower.url, {
    headers: { "If-None-Match": `"${asked}"` },
    cache: "no-store",
    redirect: "manual",
    signal: timeout(PATIENCE_MS),
  });
  if (response.type === "opaqueredirect" || GONE.includes(response.status)) return "gone";
  if (response.status === 304) return "live";
  if (!response.ok) return "offline";
  const answer = await response.json();
  // An answer that was on its way while the page moved on is out of date.
  if (follower.version === asked) await tell(follower, answer);
  return "live";
}

/** The stream does not say why it ended. Asking does, and fetches what was missed. */
async function catchUp(follower) {
  const pause = { live: follower.every, offline: 0, gone: SLOWEST_MS }[follower.status];
  if (performance.now() - follower.askedAt < pause) return;
  follower.askedAt = performance.now();
  report(follower, await ask(follower).catch((error) => (console.warn(error), "offline")));
}

/** Takes or renews this page's slot, or with `release` gives it up. False if other windows hold them all. */
function holdSlot(release) {
  try {
    const holder = (slot) => JSON.parse(localStorage.getItem(slot)) ?? { at: 0 };
    const own = SLOTS.find((slot) => holder(slot).page === page);
    if (release) return own && localStorage.removeItem(own);
    const slot = own ?? SLOTS.find((each) => Math.abs(Date.now() - holder(each).at) > PATIENCE_MS);
    if (slot) localStorage.setItem(slot, JSON.stringify({ page, at: Date.now() }));
    return Boolean(slot);
  } catch {
    return true; // storage is switched off
  }
}

/** A copy of `old` with `value` at `path`. The page may have kept the old one. */
function put(old, [path, value]) {
  if (!path.length) return value;
  const [key, ...rest] = path;
  return Object.assign(Array.isArray(old) ? [...old] : { ...old }, { [key]: put(old[key], [rest, value]) });
}

/** Listens until the stream ends. True if this page ended it, to follow something else or because it is hidden. */
function listen(listed) {
  const query = new URLSearchParams(listed.flatMap(({ url, version }) => [["path", url], ["version", version]]));
  const source = new EventSource(`/follow/?${query}`);
  const latest = [];
  return new Promise((resolve) => {
    let [silence, heard] = [null, false];
    function end(wanted) {
      source.close();
      clearTimeout(silence);
      holdSlot(true);
      resolve(wanted);
    }
    function fail() {
      if (!heard) noStreamUntil = performance.now() + WITHOUT_STREAM_MS;
      end(false);
    }
    function expectNews() {
      clearTimeout(silence);
      silence = setTimeout(() => {
        if (heard) for (const follower of listed) report(follower, "offline");
        fail();
      }, PATIENCE_MS);
    }
    /** One at a time, and then only the latest: drawing may be slower than the news. */
    async function deliver(index) {
      const follower = listed[index];
      follower.next = latest[index];
      if (follower.telling) return;
      follower.telling = true;
      try {
        for (let answer; (answer = follower.next); ) {
          follower.next = null;
          await tell(follower, answer);
        }
      } catch (error) {
        console.warn(error);
        end(false);
      }
      follower.telling = false;
    }
    source.onmessage = ({ data }) => {
      heard = true;
      expectNews();
      const [index, differences] = JSON.parse(data);
      if (!differences) return void ((timeHasJumped() || !holdSlot()) && end(true));
      latest[index] = differences.reduce(put, latest[index]);
      deliver(index);
    };
    source.onerror = fail;
    interrupt = () => end(true);
    expectNews();
  });
}

const rest = (ms) =>
  new Promise((resolve) => {
    interrupt = resolve;
    setTimeout(resolve, ms);
  });

async function run() {
  for (let wait = FIRST_WAIT_MS; ; ) {
    const having = (status) => [...followers].filter((follower) => follower.status === status);
    if (document.hidden || !followers.size) {
      await rest(SLOWEST_MS);
      continue;
    }
    timeHasJumped();
    const mayStream = having("live").length === followers.size && performance.now() >= noStreamUntil;
    if (mayStream && holdSlot() && (await listen([...followers]))) continue;
    await Promise.all([...followers].map(catchUp));
    wait = having("live").length ? FIRST_WAIT_MS : Math.min(wait * 2, SLOWEST_MS);
    await rest(wait);
  }
}

document.addEventListener("visibilitychange", () => interrupt());
for (const name of ["online", "offline", "pagehide"]) addEventListener(name, () => interrupt());

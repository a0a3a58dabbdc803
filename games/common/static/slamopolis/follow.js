// Follows something that changes on the server, by asking again and again with its ETag.
import { timeout } from "./dom.js";

const EVERY_MS = 600;
const SLOWEST_MS = 5000;
const PATIENCE_MS = 8000;
const GONE = [401, 403, 404];

/**
 * Calls `onChange(answer)`, and awaits it, whenever the JSON at `url` has another `version` than the one last seen.
 * If `onChange` throws, it is called again at the next round. `onStatus` hears "live", "offline" and "gone".
 * A page that moves the version on by itself says so with `seen(version)`. With null it asks at once.
 * A hidden tab asks nothing. An answer that holds a running clock is `timed`: it is fetched again if this device's time jumps.
 */
export function follow(url, version, onChange, { onStatus = () => {}, every = EVERY_MS, timed = false } = {}) {
  let status = "live";
  let stopped = false;
  let wake = () => {};

  const timeAtLoad = () => Date.now() - performance.now();
  let loaded = timeAtLoad();

  async function ask() {
    if (timed && Math.abs(timeAtLoad() - loaded) > 1000) [version, loaded] = [null, timeAtLoad()];
    const asked = version;
    const response = await fetch(url, {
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
    if (version === asked && answer.version !== asked && !stopped) {
      await onChange(answer);
      if (version === asked) version = answer.version;
    }
    return "live";
  }

  async function run() {
    let wait = version === null ? 0 : every;
    while (!stopped) {
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, wait);
      });
      wait ||= every;
      if (stopped || document.hidden) continue;
      const now = await ask().catch((error) => {
        console.warn(error);
        return "offline";
      });
      if (now !== status) onStatus((status = now));
      wait = now === "live" ? every : Math.min(wait * 2, Math.max(every, SLOWEST_MS));
    }
  }

  document.addEventListener("visibilitychange", () => wake());
  window.addEventListener("online", () => wake());
  run();
  return { seen: (newer) => (version = newer), stop: () => (stopped = true) };
}

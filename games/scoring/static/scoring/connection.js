// Asking the server, the browser's storage, and the phone's time.

const PATIENCE_MS = 8000;
const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 4000;
const SHUT_OUT = [401, 403, 404];
const JUMP_MS = 5000;

/** Storage can be full or switched off. The page then still works, though not across a reload. */
export const browserStore = {
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(name));
    } catch {
      return null;
    }
  },
  /** False if it could not be stored. */
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(name);
      else localStorage.setItem(name, JSON.stringify(value));
      return true;
    } catch (error) {
      console.warn(error);
      return false;
    }
  },
  /** What follows `start` in each name that has it. */
  names(start) {
    try {
      return Object.keys(localStorage).flatMap((name) => (name.startsWith(start) ? [name.slice(start.length)] : []));
    } catch {
      return [];
    }
  },
};

// crypto.randomUUID needs a secure context, which a venue's network is not.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

let lastRead = null;
let corrected = browserStore.get("slamopolis:clock-corrected") ?? 0;
document.addEventListener("visibilitychange", () => (lastRead = null));

/**
 * The phone's time in milliseconds, less any jump that it has made while a page was watching, as when it is put right
 * by the network. `performance.now` alone would not do, since it stops while a phone sleeps.
 */
export function now() {
  const read = { date: Date.now(), elapsed: performance.now() };
  const jump = lastRead ? read.date - lastRead.date - (read.elapsed - lastRead.elapsed) : 0;
  if (Math.abs(jump) > JUMP_MS) browserStore.set("slamopolis:clock-corrected", (corrected += jump));
  lastRead = document.hidden ? null : read;
  return read.date - corrected;
}

export const isoTime = (time = now()) => new Date(time).toISOString();

/**
 * Gives `{answer}`, or `{refusal}` for a definite no, or `{trouble}` where asking again may succeed.
 * A `body` that is text is sent as it is, and answered in text.
 */
export async function ask(url, body, { patience = PATIENCE_MS, keepalive = false } = {}) {
  const [asText, giveUp] = [typeof body === "string", new AbortController()];
  const timer = setTimeout(() => giveUp.abort(), patience);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
      },
      body: asText ? body : JSON.stringify(body),
      redirect: "manual",
      signal: giveUp.signal,
      keepalive,
    });
    if (response.status >= 500 || response.status === 429) return { trouble: "server" };
    // Only the session's own no is final. Any other comes from in front of it, and the move may yet get through.
    const release = response.headers.get("Slamopolis-Desk");
    if (release && !response.ok) return { refusal: await response.json() };
    if (release) return { answer: await (asText ? response.text() : response.json()), release };
    return {
      trouble: response.type === "opaqueredirect" || SHUT_OUT.includes(response.status) ? "access" : "connection",
    };
  } catch {
    return { trouble: "connection" };
  } finally {
    clearTimeout(timer);
  }
}

/** The waits between tries. They grow while tries fail, and end early when the connection or the page comes back. */
export function retries() {
  let wait = 0;
  let wake = () => {};
  addEventListener("online", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  const rest = (ms) =>
    new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, ms);
    });
  return {
    rest,
    afterFailure: () => rest((wait = Math.min(wait * 2 || FIRST_WAIT_MS, LONGEST_WAIT_MS))),
    reset: () => (wait = 0),
    wake: () => wake(),
  };
}

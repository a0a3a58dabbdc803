// The page's connection to the server. A move is put in the browser's storage before it is sent and stays there until
// the server has answered it, so no reload or lost connection can lose it. Its key keeps it from counting twice.

const PATIENCE_MS = 8000;
const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 4000;
const SHUT_OUT = [401, 403, 404];

/** Storage can be full or switched off. The page then still works, though not across a reload. */
export const browserStore = {
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(name));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(name);
      else localStorage.setItem(name, JSON.stringify(value));
    } catch (error) {
      console.warn(error);
    }
  },
};

// crypto.randomUUID needs a secure context, which a venue's network is not.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Gives `{answer}`, or `{refusal}` for a definite no, or `{trouble}` where asking again may succeed. */
export async function ask(url, body) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
      },
      body: JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.status >= 500 || response.status === 429) return { trouble: "server" };
    // Only the session's own no is final. Any other comes from in front of it, and the move may yet get through.
    if (response.headers.has("Slamopolis-Desk")) {
      return { [response.ok ? "answer" : "refusal"]: await response.json() };
    }
    return {
      trouble: response.type === "opaqueredirect" || SHUT_OUT.includes(response.status) ? "access" : "connection",
    };
  } catch {
    return { trouble: "connection" };
  }
}

const outboxName = (url) => `slamopolis:unsent:${url}`;
export const unsentTo = (url) => browserStore.get(outboxName(url)) ?? [];

/** `onTrouble(unsent, kind)` hears of each failed try, and `onDone(unsent, result)` of the last. */
export function outbox(url, { onTrouble, onDone }) {
  // A list, so that two tabs of one browser cannot overwrite each other's move.
  const name = outboxName(url);
  const stored = () => unsentTo(url);
  let current = null;
  let wake = () => {};

  function forget(unsent) {
    const rest = stored().filter((each) => each.body.key !== unsent.body.key);
    browserStore.set(name, rest.length ? rest : null);
  }

  async function deliver(unsent) {
    current = unsent;
    for (let wait = FIRST_WAIT_MS; current === unsent; wait = Math.min(wait * 2, LONGEST_WAIT_MS)) {
      const result = await ask(url, unsent.body);
      if (current !== unsent) return;
      if (!result.trouble) {
        forget(unsent);
        await onDone(unsent, result, () => (current = null));
        return;
      }
      onTrouble(unsent, result.trouble);
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, wait);
      });
    }
  }

  addEventListener("online", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  return {
    get busy() {
      return current !== null;
    },
    send(body, label) {
      const unsent = { body: { ...body, key: newKey() }, label };
      browserStore.set(name, [...stored(), unsent]);
      deliver(unsent);
    },
    async resume() {
      for (const unsent of stored()) await deliver(unsent);
    },
    retry: () => wake(),
    discard() {
      forget(current);
      current = null;
    },
  };
}

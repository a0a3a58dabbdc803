// What the phone keeps of a game. Its unsent writes are in localStorage, which takes them at once. The server's log is
// in IndexedDB, where there is room for it; if that is lost, the server has it.
import { browserStore, newKey } from "./connection.js";

const QUEUE = "slamopolis:queue:";
const GAME = "slamopolis:game:";
const KEPT_MS = 2 * 24 * 3600 * 1000;
const PATIENCE_MS = 3000;

/**
 * Items are `{write}` from the engine, or `{write, label}` for one that waits for the server's own answer. Each has a
 * name of its own, so that a late move costs what an early one does, and counts only once the head includes it.
 * With no `game`, nothing is stored.
 */
export function storedQueue(game) {
  const name = QUEUE + game;
  const store = game ? browserStore : { get: () => null, set: () => true };
  const slot = (number) => `slamopolis:write:${game}:${number}`;
  let head, seen;
  const queue = {
    items: [],
    revision: 0,
    isStored: true,
    get unsent() {
      return head.unsent ?? 0;
    },
    /** Takes up what another tab has done. Gives the revision, which differs after any change. */
    refresh() {
      const stored = store.get(name);
      if (head && (stored?.stamp === seen || !queue.isStored)) return queue.revision;
      head = stored ?? { first: 0, next: 0 };
      seen = stored?.stamp;
      queue.items = Array.from({ length: head.next - head.first }, (_, index) => store.get(slot(head.first + index)));
      return ++queue.revision;
    },
    update(drop, add, unsent = queue.items.length - drop + add.length) {
      if (!drop && !add.length) return;
      const old = head;
      queue.items = queue.items.slice(drop).concat(add);
      head = { first: old.first + drop, next: old.next + add.length, unsent, stamp: newKey() };
      const fresh = queue.isStored ? add : queue.items;
      queue.isStored =
        fresh.every((item, index) => store.set(slot(head.next - fresh.length + index), item)) &&
        store.set(name, queue.items.length ? head : null);
      if (queue.isStored) for (let number = old.first; number < head.first; number++) store.set(slot(number), null);
      seen = store.get(name)?.stamp;
      queue.revision++;
    },
  };
  queue.refresh();
  return queue;
}

let database;

/** Gives the result of the request that `use` returns, or undefined where IndexedDB fails, as old Safaris let it. */
function withParts(mode, use) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("slamopolis", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("parts");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
    setTimeout(reject, PATIENCE_MS);
  });
  const run = (opened) =>
    new Promise((resolve, reject) => {
      const transaction = opened.transaction("parts", mode);
      const request = use(transaction.objectStore("parts"));
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
    });
  return database.then(run).catch((error) => {
    database = null;
    console.warn(error);
  });
}

const partsFrom = (game, first) => IDBKeyRange.bound([game, first], [game, Infinity]);

export const keptParts = async (game) => (await withParts("readonly", (parts) => parts.getAll(partsFrom(game, 0)))) ?? [];

/** `kept` is the engine's: texts by number, of which number 1 starts the log afresh. */
export function keepParts(game, kept) {
  if (!Object.keys(kept).length) return;
  withParts("readwrite", (parts) => {
    if (kept[1]) parts.delete(partsFrom(game, 1));
    for (const [number, text] of Object.entries(kept)) parts.put(text, [game, Number(number)]);
  });
}

export const keptGames = () =>
  browserStore.names(GAME).map((game) => ({
    game,
    ...browserStore.get(GAME + game),
    unsent: browserStore.get(QUEUE + game)?.unsent ?? 0,
  }));

/** Notes that this page's game is on the phone, and clears away those that were sent in full two days ago. */
export function rememberGame(game, title) {
  browserStore.set(GAME + game, { title, url: location.pathname, opened: Date.now() });
  for (const old of keptGames().filter(({ unsent, opened }) => !unsent && Date.now() - opened > KEPT_MS)) {
    for (const name of browserStore.names("slamopolis:"))
      if (name.includes(old.game)) browserStore.set(`slamopolis:${name}`, null);
    withParts("readwrite", (parts) => parts.delete(partsFrom(old.game, 0)));
    navigator.serviceWorker?.controller?.postMessage({ forget: old.url });
  }
}

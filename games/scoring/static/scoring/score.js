// The entry page of a stored game. It scores through the server at once, and on the phone once the engine has started.
import { ask, browserStore, isoTime, newKey, retries } from "./connection.js";
import { count } from "../slamopolis/dom.js";
import { engineParts, keepPage, startEngine } from "./engine.js";
import { onScreen, page, show, showStatus, start, useScorer } from "./entry.js";
import { follow } from "../slamopolis/follow.js";
import { rememberGame, storedQueue } from "./kept.js";
import { scoreOnPhone } from "./on_phone.js";
import { throughServer } from "./through_server.js";

const CHECK_EVERY_MS = 4000;
const HEARTBEAT_MS = 10_000;
const HAND_OVER_MS = 60_000;
const ENGINE_TRIES = 3;
const STATUSES = { offline: "Offline", gone: "No access" };

const root = document.querySelector("#entry");
const { game, session, catalogue, sync, contact } = root.dataset;
const queue = storedQueue(game);
let heard = "live";
let shutOut = false;

/** For the clock's buttons to fill in. */
export const clock = { isChanged: () => false, afterSync() {} };

const server = throughServer({
  queue,
  calm: "Saved",
  worry: () => STATUSES[shutOut ? "gone" : heard],
  async ask(body) {
    const result = await ask(session, body);
    if (!result.trouble || result.trouble === "access") shutOut = Boolean(result.trouble);
    showStatus();
    return result;
  },
  async search(text) {
    const response = await fetch(`${catalogue}?${new URLSearchParams({ q: text })}`).catch(() => null);
    return response?.ok ? response.json() : [];
  },
});

/** A move that the release before this one had not sent when it was reloaded. */
function adoptOlderMove() {
  const name = `slamopolis:unsent:${session}`;
  const older = (browserStore.get(name) ?? []).map(({ body, label }) => ({
    write: { ...body, automatic: body.ask === "record" || undefined },
    label,
  }));
  queue.update(0, older);
  if (queue.isStored) browserStore.set(name, null);
}

/** The server merges what an engine has queued, when there is none here to do it. */
async function handOver() {
  const waits = retries();
  while (queue.refresh() && queue.items.some((item) => !item.label)) {
    const { items, revision } = queue;
    const body = { type: "hand_over", sent_at: isoTime(), writes: items.map(({ write }) => write) };
    const { answer, refusal } = await ask(sync, body, { patience: HAND_OVER_MS });
    const screen = answer && (await ask(session, { ask: "look", version: 0 })).answer;
    if (screen && queue.refresh() === revision) {
      queue.update(items.length, []);
      page.tell("success", "This phone’s moves have been sent.");
      return show(screen);
    }
    if (refusal) page.tell("error", "This phone’s moves are kept, but cannot be sent. ", refusal.message);
    await (refusal ? waits.rest(HAND_OVER_MS) : waits.afterFailure());
  }
}

/** A download that broke off is tried again. A phone on which it keeps failing cannot run the engine. */
async function engineWhenReachable() {
  const waits = retries();
  const reachable = async () => !(await ask(session, { ask: "look", version: page.screen.version })).trouble;
  for (let tries = engineParts ? ENGINE_TRIES : 0; ; tries--) {
    try {
      return await startEngine();
    } catch (error) {
      if (!tries) throw error;
      do await waits.afterFailure();
      while (!(await reachable()));
    }
  }
}

async function goLocal() {
  const call = await engineWhenReachable();
  keepPage(root).catch(console.warn);
  const onReady = (scorer, screen) => {
    server.stop();
    useScorer(scorer, screen);
  };
  await scoreOnPhone({ call, queue, game, url: sync, clock, onReady });
}

/** So that a referee can see when this table was last heard from. */
function stayInTouch() {
  const device = browserStore.get("slamopolis:device") ?? newKey();
  browserStore.set("slamopolis:device", device);
  let told = 0;
  async function beat() {
    const { writes } = page;
    if (document.hidden || !page.prompt) return;
    if ((await ask(contact, { device, scored: writes > told })).answer) told = writes;
  }
  beat();
  setInterval(beat, HEARTBEAT_MS);
  addEventListener("online", beat);
  document.addEventListener("visibilitychange", beat);
  addEventListener("pagehide", () => queue.items.length || ask(contact, { device, leaving: true }, { keepalive: true }));
}

/** With no service worker, a page that is left while the server is out of reach cannot be opened again. */
function askBeforeLeaving() {
  let agreed = false;
  const atRisk = () => queue.items.length > 0 || (heard === "offline" && !("kept" in root.dataset));
  addEventListener("beforeunload", (event) => {
    if (atRisk() && !agreed) {
      event.preventDefault();
      event.returnValue = true;
    }
    agreed = false;
  });
  // Safari on a phone never asks by itself.
  const confirmFirst = (event) => {
    if (!queue.items.length) return;
    agreed = confirm(`This phone has ${count(queue.unsent, "move")} to send, and sends them only while this page is open. Leave anyway?`);
    if (!agreed) event.preventDefault();
  };
  root.addEventListener("click", (event) => event.target.closest("a[href]:not([target])") && confirmFirst(event));
  root.addEventListener("submit", confirmFirst);
}

adoptOlderMove();
rememberGame(game, page.scene.seats.map(({ name }) => name).join(", "));
const following = follow(root.dataset.follow, 0, () => page.scorer.catchUp(), {
  onStatus(status) {
    heard = status;
    showStatus();
  },
});
onScreen(({ version }) => following.seen(version));
// Neither a corrected Kap nor a revoked link changes the game's version, and anyone may follow a public game.
const check = () => document.hidden || page.scorer.isLocal || page.checkOffers(page.prompt?.seat ?? 0);
setInterval(check, CHECK_EVERY_MS);
document.addEventListener("visibilitychange", check);
root.addEventListener("click", ({ target }) => target.closest(".save-record") && page.scorer.saveRecord());
start(server);
stayInTouch();
askBeforeLeaving();
goLocal().catch((error) => {
  console.warn(error);
  if (page.scorer !== server) useScorer(server, page.screen);
  server.resume();
  handOver().then(() => clock.afterSync());
});

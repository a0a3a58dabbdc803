// Scores with the engine on the phone, so that no tap waits for the network. The engine decides, queues and merges;
// this stores what it says to store, and carries its messages to the server and back.
import { conflictPanel } from "./conflict.js";
import { ask, isoTime, newKey, retries } from "./connection.js";
import { count, el } from "../slamopolis/dom.js";
import { engineParts, saveFile } from "./engine.js";
import { holdTaps, page, show, showAnswer, showStatus, showTableFirst } from "./entry.js";
import { keepParts, keptParts } from "./kept.js";

const QUIET_MS = 10_000;
const LARGE = 20_000;
const LONG_PATIENCE_MS = 60_000;
const NO_ACCESS = "This phone may no longer send. Score on, then sign in or scan a new link.";
const NO_ROOM = "This phone cannot store moves just now. Keep this page open until they are sent.";
const OTHER_TAB = { code: "other_tab", message: "Another tab of this browser has just changed the game." };

/**
 * Runs until the engine fails, and then throws. `onReady(scorer)` is called once it has caught up with the page.
 * `clock` says whether it `isChanged()` on this phone, and hears `afterSync()`.
 */
export async function scoreOnPhone({ call, queue, game, url, clock, onReady }) {
  const waits = retries();
  let turn = Promise.resolve();
  let state = {};
  let opened = { revision: null };
  let [ready, writing, wanted] = [false, false, false];
  let trouble = null;
  let stop;

  /** One job at a time, so that the engine's queue and the stored one change together. */
  function inTurn(job) {
    turn = turn.then(async () => {
      if (queue.refresh() !== opened.revision) await open();
      return job();
    });
    return turn.catch((error) => new Promise(() => stop(error)));
  }

  async function open() {
    opened = { revision: queue.revision };
    const writes = queue.items.map(({ write }) => write);
    await present(await store(call("open", { writes, kept: await keptParts(game) })));
  }

  async function store(calling) {
    const reply = await calling;
    if (queue.refresh() !== opened.revision) return { refusal: OTHER_TAB };
    if (!reply.update) return reply;
    const { kept, drop, add, unsent } = reply.update;
    keepParts(game, kept);
    queue.update(drop, add.map((write) => ({ write })), unsent);
    opened.revision = queue.revision;
    return reply;
  }

  async function present({ update, screen, elsewhere, refusal }) {
    // The server answers a write of its own kind by itself. Anything else that will not open is left to it too.
    if (refusal && refusal !== OTHER_TAB && !queue.items[0]?.label) throw new Error(refusal.message);
    if (!update) return;
    const differs = JSON.stringify(update.conflict) !== JSON.stringify(state.conflict ?? null);
    state = update;
    if (!ready && (queue.items.length || update.version >= page.screen.version)) {
      const { answer } = await call("answer", { ask: { ask: "look", version: update.version } });
      if (queue.refresh() !== opened.revision) return;
      ready = true;
      onReady(scorer, answer);
    }
    if (!ready) return;
    if (differs) holdTaps();
    if (differs && update.conflict) document.getElementById("spoken").textContent = "Choose which moves to keep.";
    if (elsewhere && screen.version > page.screen.version) page.showElsewhere(screen);
    else if (screen && (screen.version !== page.screen.version || differs)) show(screen);
    else if (screen || differs) page.refresh(screen);
    showStatus();
  }

  /** Gives whether the server answered. */
  async function exchange() {
    const [push, asOpened] = await inTurn(async () => [(await call("send")).answer, opened]);
    const clockChanged = clock.isChanged();
    const patience = push.length > LARGE || !state.version ? LONG_PATIENCE_MS : undefined;
    const result = await ask(url, push, { patience });
    if (result.refusal) throw new Error(result.refusal.message);
    trouble = result.trouble;
    showStatus();
    if (trouble) return false;
    await inTurn(async () => {
      if (opened !== asOpened) return (wanted = true);
      await present(await store(call("receive", { pull: result.answer, clock_changed: clockChanged })));
    });
    if (clockChanged && !queue.items.length) await clock.afterSync();
    if (result.release !== engineParts.release && !queue.items.length) loadRelease(result.release);
    return true;
  }

  async function keepInStep() {
    for (;;) {
      wanted = false;
      if (document.hidden && ready && !queue.items.length) await waits.rest(QUIET_MS);
      else if (!(await exchange())) await waits.afterFailure();
      else if (!(wanted || (ready && queue.items.length && !state.conflict && !state.blocked))) await waits.rest(QUIET_MS);
      if (!trouble) waits.reset();
    }
  }

  function sync() {
    wanted = true;
    if (!trouble) waits.wake();
  }

  const enter = (write) => store(call("answer", { ask: { key: newKey(), at: isoTime(), ...write } }));

  const choose = (choice) =>
    inTurn(async () => {
      const reply = await store(call("choose", { choice }));
      if (reply.refusal) return page.tell("warning", reply.refusal.message);
      await present(reply);
      if (choice === "referee") page.tell("info", "The referee is asked to choose. Until then the saved moves stand.");
      sync();
    });

  const scorer = {
    isLocal: true,
    ask: (body) => inTurn(() => call("answer", { ask: body })),
    search: async (text) => (await inTurn(() => call("search", { text }))).answer,
    get busy() {
      return writing;
    },
    get status() {
      const reason = state.blocked || (trouble === "access" && NO_ACCESS) || (!queue.isStored && trouble && NO_ROOM);
      const stuck = reason && [el("span", "", reason), el("button", "button small save-record", "Save as a file")];
      if (!queue.items.length) return { words: trouble === "access" ? "No access" : "Saved", worry: reason, reason, stuck };
      const worry = trouble || state.conflict || reason;
      const words = worry || queue.items.length > 1 ? `${count(state.unsent, "move")} on this phone` : "Saving…";
      return { words, worry, reason, stuck };
    },
    panel: () => state.conflict && conflictPanel(state.conflict, choose),
    async write(write, label) {
      if (writing) return;
      writing = true;
      showStatus();
      await inTurn(async () => {
        const reply = await enter(write);
        state = reply.update ?? state;
        const looked = reply.refusal && (await call("answer", { ask: { ask: "look", version: write.version } }));
        if (reply.answer) await showTableFirst(reply.answer);
        writing = false;
        showAnswer(label, reply, looked?.answer);
      });
      sync();
    },
    /** The rules refuse it if time has been called already, or the game is over. */
    timeUp: (time) =>
      inTurn(async () => {
        const { answer, update } = await enter({ ask: "time_up", version: state.version, at: isoTime(time) });
        if (!update) return;
        state = update;
        page.tell("warning", el("strong", "", "Time is up"), answer.news.join(" "));
        show(answer);
        sync();
      }),
    async catchUp() {
      wanted = true;
      waits.wake();
    },
    saveRecord: async () => saveFile(`${game}.json`, (await inTurn(() => call("export"))).answer),
  };

  addEventListener("storage", ({ key }) => key?.endsWith(`queue:${game}`) && inTurn(sync));
  await new Promise((_, reject) => {
    stop = reject;
    keepInStep().catch(reject);
  });
}

/** With nothing unsent and the server just heard, a reload loses nothing. Once only, should servers disagree. */
function loadRelease(release) {
  if (sessionStorage.getItem("slamopolis:release") === release) return;
  sessionStorage.setItem("slamopolis:release", release);
  location.reload();
}

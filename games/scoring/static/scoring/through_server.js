// Scores through the server: until the engine has started, or on a phone that cannot run it. A move is stored before it
// is sent, and entry waits for its answer. Its key keeps it from counting twice.
import { isoTime, newKey, retries } from "./connection.js";
import { button, primary } from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { holdTaps, page, showAnswer, showStatus } from "./entry.js";

const TROUBLES = {
  connection:
    "There is no connection. This move is kept on this device, even through a reload, and is sent as soon as it can be.",
  server: "The server cannot save it just now. This move is kept on this device, and is sent again until it is saved.",
  access:
    "This device may no longer score this game. Sign in again or open a new scoring link, in this browser. The move is kept until then.",
};

/** `ask(body)` reaches the game's session. The status line says `worry()` if that is anything, and else `calm`. */
export function throughServer({ ask, search, queue, calm, worry = () => null }) {
  const waits = retries();
  let sending = null;
  let trouble = null;
  const fromEngine = () => queue.items.some((item) => !item.label);

  function forget(item) {
    queue.refresh();
    if (queue.items[0]?.write.key === item.write.key) queue.update(1, []);
  }

  async function deliver(item) {
    for (waits.reset(); sending === item; await waits.afterFailure()) {
      const result = await ask(item.write);
      const screen = result.refusal && (await ask({ ask: "look", version: item.write.version, memo: page.screen.memo }));
      if (sending !== item) return;
      if (!result.trouble) return finish(item, result, screen?.answer);
      if (trouble === result.trouble) continue;
      trouble = result.trouble;
      holdTaps();
      document.getElementById("spoken").textContent = `Not saved yet: ${item.label}`;
      page.redraw();
    }
  }

  function finish(item, result, screen) {
    const waited = trouble;
    forget(item);
    sending = trouble = null;
    if (waited) holdTaps();
    if (waited && result.answer) page.tell("success", `Saved: ${item.label}`);
    showAnswer(item.label, result, screen);
    scorer.resume();
  }

  function giveUp() {
    forget(sending);
    sending = trouble = null;
    page.tell("warning", "That move was given up. If it did reach the server, it will appear here.");
    holdTaps();
    page.redraw();
    scorer.catchUp().catch(console.warn);
  }

  const scorer = {
    ask,
    search,
    get busy() {
      return Boolean(sending && !trouble) || fromEngine();
    },
    get status() {
      if (fromEngine()) return { words: `${count(queue.unsent, "move")} on this phone`, worry: true };
      const worrying = trouble ? "Not saved" : worry();
      return { words: worrying ?? (sending ? "Saving…" : calm), worry: worrying };
    },
    panel() {
      if (fromEngine()) {
        const body = [el("p", "", "This phone has moves that the server has not heard of. The table is back in a moment.")];
        return { title: "Getting your moves", paused: true, body };
      }
      return (
        trouble && {
          title: "Not saved yet",
          paused: true,
          body: [el("p", "unsent", sending.label), el("p", "small", TROUBLES[trouble])],
          actions: [button("Give up on this move", { id: "discard", kind: "danger", run: giveUp })],
          primary: primary("Try again now", { run: waits.wake }),
        }
      );
    },
    write(write, label) {
      if (sending) return;
      queue.refresh();
      if (fromEngine()) return page.redraw();
      const automatic = write.ask === "record" || undefined;
      queue.update(0, [{ write: { ...write, automatic, key: newKey(), at: isoTime() }, label }]);
      scorer.resume();
      showStatus();
    },
    resume() {
      if (!sending && queue.items.length && !fromEngine()) deliver((sending = queue.items[0]));
    },
    /** The engine has taken the queue over. */
    stop: () => (sending = trouble = null),
    /** Brings in what others have recorded. It throws if the server cannot be reached. */
    async catchUp() {
      const { answer } = await ask({ ask: "look", version: page.screen.version });
      if (!answer) throw new Error("The table could not be fetched.");
      if (page.scorer === scorer && !queue.items.length && answer.version > page.screen.version) page.showElsewhere(answer);
    },
  };
  return scorer;
}

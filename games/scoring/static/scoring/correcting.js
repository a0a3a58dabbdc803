// Putting a wrong Kap right: choose the right one, see what that changes, and deal with a move that no longer fits.
import { button, kapButton, primary } from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { detailsPanel, pad, picker, recorded } from "./picker.js";

const AGAIN_MS = 1500;
const named = (kap) => `${kap.name} ${kap.attack}/${kap.defense}`.trim();

/** `panels` are those for entering moves. `settle` drops the second half of a double tap. */
export function corrections(page, panels, settle) {
  let fix = null;

  function go(changes) {
    fix = changes && { ...fix, draft: {}, entering: false, ...changes };
    settle();
    page.redraw();
  }

  /** What is known of the answer now. The page is redrawn when it arrives. */
  function asked(body) {
    const { answers } = fix;
    const key = JSON.stringify([page.screen.version, body]);
    if (!answers.has(key)) {
      answers.set(key, { pending: true });
      page.ask(body).then((reply) => {
        answers.set(key, reply);
        if (reply.trouble) setTimeout(() => answers.delete(key) && page.redrawSoon(), AGAIN_MS);
        page.redrawSoon();
      });
    }
    return answers.get(key);
  }

  /** The page as the panels of another moment see it: with a draft of its own, and whatever else is given. */
  function within(parts = {}) {
    const change = (changes, focus) => {
      Object.assign(fix.draft, changes);
      page.change({}, focus);
    };
    return Object.create(page, Object.getOwnPropertyDescriptors({ draft: fix.draft, change, ...parts }));
  }

  const add = (edit) => go({ edits: [...fix.edits, edit] });
  const stepBack = () => button("Back", { id: "back", key: "Escape", run: () => go({ edits: fix.edits.slice(0, -1) }) });

  function unanswered({ pending, refusal }, title) {
    const words = refusal?.message ?? (pending ? "Working it out…" : "The server cannot be reached. Trying again…");
    return {
      title,
      pending,
      body: [el("p", pending ? "verdict muted" : "verdict notice warning", words)],
      actions: [!pending && fix.edits.length > 0 && stepBack()],
    };
  }

  function choosePanel() {
    const reply = asked({ ask: "inspect", kap: fix.kap, move: fix.move });
    if (!reply.answer) return unanswered(reply, "Wrong Kap?");
    const { kap, others, offers, refused, step, move } = reply.answer;
    const here = within();
    fix.seat = kap.seat;
    const chooser = { seat: kap.seat, picks: [], add: (right) => add({ edit: "kap", kap: recorded(right, kap.id) }) };
    if (fix.draft.details) return detailsPanel(here, chooser, "The right Kap");
    const swap = (other) =>
      kapButton(page, other, { id: `swap:${other.id}`, run: () => add({ edit: "swap", step, kap: kap.id, other: other.id }) });
    const part = (words) => el("p", "part-name", words);
    const mixedUp = others.length > 0 && [part(`Mixed up with one of these in move ${move}:`), el("div", "tiles", others.map(swap))];
    const misnamed = refused
      ? el("p", "verdict notice warning", refused)
      : [
          offers.length > 0 && [part(`Another one flipped in move ${reply.answer.flipped_in}:`), picker(here, chooser, offers)],
          pad(here, chooser, offers.length ? "Not listed? Its Attack:" : "The right Kap’s Attack:"),
        ];
    return {
      title: `Not ${named(kap)}?`,
      seat: kap.seat,
      help: "Tap the right Kap.",
      // A Kap that is tapped in one move was most likely the wrong one for that move.
      body: fix.move ? [mixedUp, misnamed] : [misnamed, mixedUp],
      table: { changed: [kap.id] },
    };
  }

  const listed = (kind, lines) => lines.length > 0 && el("ul", `plain changes ${kind}`, lines.map((line) => el("li", "", line)));

  function savePanel({ changes, outcomes }) {
    const run = () => page.write({ ask: "correct", edits: fix.edits }, `Correction. ${changes[0]}`);
    return {
      title: outcomes.length ? "This changes the game" : "Save this correction?",
      seat: fix.seat,
      body: [listed("notice warning", outcomes), listed("", changes), !outcomes.length && el("p", "muted small", "No winner and no score changes.")],
      actions: [stepBack()],
      primary: primary("Save", { note: "the correction", run }),
    };
  }

  function illegalPanel({ illegal, later_moves: later, outcomes, scene, prompt }) {
    const { step, number } = illegal;
    const draft = { panel: illegal.move.move === "buy_board" && prompt?.buy ? "buy" : undefined, points: illegal.move.points };
    const drop = { id: "drop", note: `takes out ${count(later + 1, "move")}`, run: () => add({ edit: "drop_from", step }) };
    return {
      title: `Move ${number} no longer fits`,
      seat: prompt?.seat,
      help: "The table is shown as it was just before it.",
      body: [el("p", "small", illegal.words), el("p", "verdict notice error", illegal.message), listed("small", outcomes)],
      actions: [
        stepBack(),
        button("It did not happen", { id: "remove", run: () => add({ edit: "remove", steps: [step] }) }),
        later > 0 && button("Score on from here", drop),
      ],
      primary: prompt && primary(`Enter move ${number} again`, { note: "Later moves are kept", run: () => go({ entering: true, draft }) }),
      scene,
      table: { changed: [] },
    };
  }

  /** The usual panel, at the table before the illegal move. A move of another kind goes in before it. */
  function enteringPanel({ illegal, scene, prompt }) {
    const then = within({
      screen: { ...page.screen, scene, prompt },
      open: (panel, draft = {}) => go({ entering: true, draft: { ...draft, panel } }),
      offers: (seat) => page.offers(seat) ?? [],
      preview(move) {
        const { answer, pending, refusal } = asked({ ask: "try_correction", edits: fix.edits, move });
        return answer?.preview ?? (refusal ? { refused: "6.1", sentence: refusal.message } : { pending, trouble: !pending });
      },
      record: ([move]) =>
        add(move.move === illegal.move.move ? { edit: "change", step: illegal.step, move } : { edit: "insert", before: illegal.step, move }),
    });
    const panel = panels[fix.draft.panel ?? prompt.panel](then);
    return { seat: prompt.seat, ...panel, title: `Move ${illegal.number}: ${panel.title}`, scene, table: { changed: [], ...panel.table } };
  }

  function currentPanel() {
    if (!fix.edits.length) return choosePanel();
    const reply = asked({ ask: "try_correction", edits: fix.edits });
    if (!reply.answer) return unanswered(reply, "Save this correction?");
    if (!reply.answer.illegal) return savePanel(reply.answer);
    return fix.entering && reply.answer.prompt ? enteringPanel(reply.answer) : illegalPanel(reply.answer);
  }

  return {
    /** `move` is the number of the move in which the Kap was tapped, if it was not on the table. */
    open: (kap, move) => go({ kap, move, edits: [], answers: new Map() }),
    close: () => (fix = null),
    get underWay() {
      return fix?.edits.length > 0;
    },
    get showing() {
      return fix && `${fix.kap} ${fix.edits.length} ${fix.entering}`;
    },
    panel: () => fix && { ...currentPanel(), cancel: () => go(null) },
  };
}

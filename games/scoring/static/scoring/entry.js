// The entry page. It shows the latest screen, collects taps in a draft, and gives them to its scorer, which is
// through_server.js or on_phone.js. It knows no rules.
import { attackPanel, mercenaryPanel, seriesPanel } from "./attack.js";
import { wakeLock } from "./awake.js";
import { battleSlamPanel } from "./battle.js";
import { confrontPanel } from "./confront.js";
import { corrections } from "./correcting.js";
import { drawDock, drawScores, showTheAction } from "./dock.js";
import { afterPaint, el, keepingFocus } from "../slamopolis/dom.js";
import { finalScorePanel } from "./final_score.js";
import { betweenPresses, guardTaps, listenForKeys } from "./input.js";
import { browserStore } from "./connection.js";
import { lookups } from "./lookups.js";
import { moveList } from "./moves.js";
import { slamPanel } from "./slam.js";
import { drawTable } from "./table.js";
import { buildPanel, buyPanel, concedePanel, finishPanel, morePanel, openings, overPanel } from "./turn.js";

const PANELS = {
  slam: slamPanel,
  build: buildPanel,
  buy: buyPanel,
  attack: attackPanel,
  mercenary: mercenaryPanel,
  series: (page) => seriesPanel(page, openings(page)),
  battle_slam: battleSlamPanel,
  confront: confrontPanel,
  concede: concedePanel,
  finish: finishPanel,
  final_score: finalScorePanel,
};
const READING_MS = 700;
const NO_FRAME_MS = 100; // a hidden page paints nothing, and must still send

const root = document.querySelector("#entry");
const find = (id) => document.getElementById(id);
const url = root.dataset.session;
const position = () => ({ version: page.screen.version, memo: page.screen.memo });
const listeners = [];
let more = false;
let shown = null;
let stuckOn;

const taps = guardTaps(root, () => page.scorer.busy);
const redrawSoon = betweenPresses(redraw);

export const page = {
  ...lookups(() => page.scorer, position, redrawSoon),
  scorer: null,
  writes: 0,
  screen: JSON.parse(find("screen").textContent),
  draft: browserStore.get(`slamopolis:draft:${url}`) ?? {},
  get scene() {
    return this.screen.scene;
  },
  get prompt() {
    return this.screen.prompt;
  },
  name: (seat) => page.scene.seats[seat].name,
  id: (seat) => page.screen.ids[seat],
  part: (id) => find(id).content.cloneNode(true),
  ruleLink: (rule, words) =>
    Object.assign(el("a", "rule-link", words), { href: `${root.dataset.rules}#rule-${rule}`, target: "rules" }),
  ask: (body) => page.scorer.ask({ ...body, ...position() }),
  write,
  record: (moves, label) => write({ ask: "record", moves }, label),
  undo: (to) => write({ ask: "undo", to }, "Undo"),
  redo: () => write({ ask: "redo" }, "Redo"),
  /** For the same moves as are shown, whose names or picker may have changed. It disturbs no tap. */
  refresh(screen = page.screen) {
    const lastWords = ({ moves, lines }) => `${moves} ${lines[lines.length - 1]?.text}`;
    if (lastWords(screen) !== lastWords(page.screen)) return show(screen);
    page.screen = { ...screen, changed: page.screen.changed };
    if (page.draft.step !== screen.prompt?.step) page.draft = { step: screen.prompt?.step };
    page.refreshOffers(screen, true);
    drawScores(find("scores"), screen.scene);
    redrawSoon();
  },
  showElsewhere(screen) {
    holdTaps();
    tell("info", el("strong", "", "Recorded elsewhere"), screen.news.join(" "));
    show(screen);
  },
  redraw,
  tell,
  redrawSoon,
  correct(kap, move) {
    more = false;
    tell(null);
    correcting.open(kap, move);
    find("dock").focus({ preventScroll: true }); // or Enter would press the Kap again
  },
  change(changes, focus) {
    Object.assign(page.draft, changes);
    redraw();
    if (focus) root.querySelector(`[data-key="${focus}"]`).focus();
  },
  open(panel, draft = {}) {
    page.draft = { ...draft, step: page.draft.step, panel };
    taps.settle();
    redraw();
  },
  toggleMore() {
    more = !more;
    taps.settle();
    redraw();
  },
};

const correcting = corrections(page, PANELS, taps.settle);
const drawMoves = moveList(find("moves"), find("earlier"), page);
const stayAwake = wakeLock();

/** A Kap that the move can use is a button of the panel's. Any other is tapped to correct it. */
function onTableTap({ target }) {
  const kap = target.closest(".kap")?.dataset.id;
  if (kap === undefined || page.screen.coach) return;
  if (target.closest("button")) page.draft.tapped = kap;
  else if (!correcting.underWay) page.correct(kap);
}

function tell(kind, ...words) {
  find("notice").replaceChildren(...(kind ? [el("p", `notice ${kind}`, words)] : []));
}

function currentPanel() {
  const pause = page.scorer.panel();
  if (pause) return pause;
  if (correcting.showing) return correcting.panel();
  if (more) return morePanel(page);
  return page.prompt ? PANELS[page.draft.panel ?? page.prompt.panel](page) : overPanel(page);
}

/**
 * Taking the focus away, giving it back and scrolling each make the browser lay out what has changed so far. So the
 * dock, which has the focus, changes first, and the focus comes back last.
 */
function draw(drawRest) {
  const panel = currentPanel();
  const showing = `${page.prompt?.step} ${page.draft.panel} ${more} ${correcting.showing}`;
  keepingFocus(find("dock"), () => {
    drawDock(find("dock"), page, panel, showing === shown);
    drawRest?.();
    root.classList.toggle("no-news", Boolean(panel.cancel));
    showStatus();
    drawTable(find("table"), panel.scene ?? page.scene, { changed: page.screen.changed, ...panel.table });
  });
  if (panel.scene && showing !== shown) showTheAction(find("table"));
  shown = showing;
  browserStore.set(`slamopolis:draft:${url}`, page.prompt ? page.draft : null);
}

function redraw() {
  draw();
}

export function showStatus() {
  const { words, worry, reason, stuck } = page.scorer.status;
  root.setAttribute("aria-busy", page.scorer.busy);
  if (find("saved").textContent !== words) find("saved").textContent = words;
  find("saved").classList.toggle("calm", !worry);
  if (reason !== stuckOn) find("stuck").replaceChildren(...(stuck ? [el("p", "notice warning", stuck)] : []));
  stuckOn = reason;
}

export function show(screen) {
  page.screen = screen;
  if (page.draft.step !== screen.prompt?.step) page.draft = { step: screen.prompt?.step };
  stayAwake(Boolean(screen.prompt));
  page.refreshOffers(screen);
  draw(() => {
    root.dataset.moves = screen.moves;
    find("news").replaceChildren(...screen.news.map((text) => el("span", "", `${text} `)));
    find("hint").textContent = screen.coach?.hint ?? "";
    drawScores(find("scores"), screen.scene);
    drawMoves(screen);
  });
  find("news").scrollTop = find("news").scrollHeight;
  showTheAction(find("table"));
  for (const listener of listeners) listener(screen);
}

/** The table is a small part of a screen's work, so a slow phone shows it a frame before the rest. */
export function showTableFirst({ moves, scene, changed }) {
  root.dataset.moves = moves;
  drawTable(find("table"), scene, { changed });
  showTheAction(find("table"));
  return new Promise((resolve) => {
    afterPaint(resolve);
    setTimeout(resolve, NO_FRAME_MS);
  });
}

function write(body, label) {
  if (page.scorer.busy) return;
  taps.settle();
  tell(null);
  page.writes++;
  page.scorer.write({ ...body, ...position() }, label);
}

/** What came of a write. With a refusal, `screen` is how the game stands, if that is known. */
export function showAnswer(label, { answer, refusal }, screen) {
  more = false;
  if (answer) page.draft = {};
  if (answer) correcting.close();
  if (refusal) {
    const stale = refusal.code === "stale_version";
    const why = stale
      ? ["Someone else changed the game first. ", screen?.news.join(" ")]
      : [refusal.message, " ", refusal.rule && page.ruleLink(refusal.rule, "Read the rule")];
    holdTaps();
    tell(stale ? "warning" : "error", el("strong", "", `Not recorded: ${label}`), why);
  }
  show(answer ?? screen ?? page.screen);
}

/** After something that must be read first. */
export const holdTaps = () => taps.hold(READING_MS);
export const onScreen = (listener) => listeners.push(listener);

/** `screen` is the game as the new scorer has it. */
export function useScorer(scorer, screen) {
  page.scorer = scorer;
  root.toggleAttribute("data-local", Boolean(scorer.isLocal));
  if (screen.version === page.screen.version) page.refresh(screen);
  else show(screen);
}

export function start(scorer) {
  page.scorer = scorer;
  scorer.resume();
  show(page.screen);
  listenForKeys(root);
  find("table").addEventListener("click", onTableTap, { capture: true });
  find("notice").addEventListener("click", (event) => event.target.matches("a") || tell(null));
}

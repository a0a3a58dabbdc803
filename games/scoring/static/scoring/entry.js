// The entry page. It shows the server's latest screen, collects taps in a draft, and sends them. It knows no rules.
import { attackPanel, mercenaryPanel, seriesPanel } from "./attack.js";
import { battleSlamPanel } from "./battle.js";
import { confrontPanel } from "./confront.js";
import { drawDock, drawMoves, drawScores, pausedPanel, showTheAction } from "./dock.js";
import { el } from "../slamopolis/dom.js";
import { betweenPresses, guardTaps, listenForKeys } from "./input.js";
import { ask, browserStore, outbox } from "./connection.js";
import { lookups } from "./lookups.js";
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
};
const STATUSES = { offline: "Offline", gone: "No access" };
const MOST_LINES = 30;
const READING_MS = 700;

const root = document.querySelector("#entry");
const find = (id) => document.getElementById(id);
const url = root.dataset.session;
const position = () => ({ version: page.screen.version, memo: page.screen.memo });
const listeners = [];
let lines = [];
let paused = null;
let more = false;
let shown = null;
let status = "live";
let shutOut = false;

const outgoing = outbox(url, { onTrouble, onDone });
const taps = guardTaps(root, () => outgoing.busy && !paused);

const page = {
  ...lookups(root.dataset, position, betweenPresses(redraw), onAccess),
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
  record: (moves, label) => send({ ask: "record", moves }, label),
  undo: (to) => send({ ask: "undo", to }, "Undo"),
  redo: () => send({ ask: "redo" }, "Redo"),
  redraw,
  tell,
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

function tell(kind, ...words) {
  find("notice").replaceChildren(...(kind ? [el("p", `notice ${kind}`, words)] : []));
}

function currentPanel() {
  if (paused) return pausedPanel(paused.unsent, paused.trouble, outgoing, discard);
  if (more) return morePanel(page);
  return page.prompt ? PANELS[page.draft.panel ?? page.prompt.panel](page) : overPanel(page);
}

function redraw() {
  const panel = currentPanel();
  const showing = `${page.prompt?.step} ${page.draft.panel} ${more}`;
  drawDock(find("dock"), page, panel, showing === shown);
  drawTable(find("table"), page.scene, { changed: page.screen.changed, ...panel.table });
  shown = showing;
  browserStore.set(`slamopolis:draft:${url}`, page.prompt ? page.draft : null);
  showStatus();
}

export function showStatus(heard = status) {
  status = heard;
  root.setAttribute("aria-busy", outgoing.busy && !paused);
  const worry = paused ? "Not saved" : STATUSES[shutOut ? "gone" : status];
  find("saved").textContent = worry ?? (outgoing.busy ? "Saving…" : root.dataset.saved);
  find("saved").classList.toggle("calm", !worry);
  root.dispatchEvent(new CustomEvent("connection", { detail: paused?.trouble !== "connection" && status !== "offline" }));
}

function onAccess(allowed) {
  shutOut = !allowed;
  showStatus();
}

function show(screen) {
  page.screen = screen;
  root.dataset.moves = screen.moves;
  if (page.draft.step !== screen.prompt?.step) page.draft = { step: screen.prompt?.step };
  lines = [...lines.filter(({ move }) => move < (screen.lines[0]?.move ?? 0)), ...screen.lines].slice(-MOST_LINES);
  find("news").replaceChildren(...screen.news.map((text) => el("span", "", `${text} `)));
  find("hint").textContent = screen.coach?.hint ?? "";
  drawScores(find("scores"), screen.scene);
  drawMoves(find("moves"), page, lines);
  page.refreshOffers(screen);
  redraw();
  find("news").scrollTop = find("news").scrollHeight;
  showTheAction(find("table"));
  for (const listener of listeners) listener(screen);
}

function send(body, label) {
  if (outgoing.busy) return;
  taps.settle();
  tell(null);
  outgoing.send({ ...body, ...position() }, label);
  showStatus();
}

function onTrouble(unsent, trouble) {
  const known = paused?.trouble === trouble;
  paused = { unsent, trouble };
  shutOut ||= trouble === "access";
  if (known) return;
  taps.hold(READING_MS);
  find("spoken").textContent = `Not saved yet: ${unsent.label}`;
  redraw();
}

async function onDone(unsent, { answer, refusal }, release) {
  const screen =
    answer ?? (await ask(url, { ask: "look", version: unsent.body.version, memo: page.screen.memo })).answer;
  if (paused || refusal) taps.hold(READING_MS);
  if (paused && answer) tell("success", `Saved: ${unsent.label}`);
  release();
  paused = null;
  more = false;
  if (answer) page.draft = {};
  shutOut = false;
  if (refusal?.code === "stale_version") {
    tell(
      "warning",
      el("strong", "", `Not recorded: ${unsent.label}`),
      "Someone else changed the game first. ",
      screen?.news.join(" "),
    );
  } else if (refusal) {
    tell(
      "error",
      el("strong", "", `Not recorded: ${unsent.label}`),
      refusal.message,
      " ",
      refusal.rule && page.ruleLink(refusal.rule, "Read the rule"),
    );
  }
  show(screen ?? page.screen);
}

function discard() {
  outgoing.discard();
  paused = null;
  tell("warning", "That move was given up. If it did reach the server, it will appear here.");
  taps.settle();
  redraw();
  catchUp().catch(console.warn);
}

/** Brings in what others have recorded. It throws if the server cannot be reached. */
export async function catchUp() {
  const { answer, trouble } = await ask(url, { ask: "look", ...position() });
  if (trouble === "access") onAccess(false);
  if (!answer) throw new Error("The table could not be fetched.");
  if (outgoing.busy || answer.version <= page.screen.version) return;
  taps.hold(READING_MS);
  tell("info", el("strong", "", "Recorded elsewhere"), answer.news.join(" "));
  show(answer);
}

export const checkOffers = () => page.checkOffers(page.prompt?.seat ?? 0);
export const onScreen = (listener) => listeners.push(listener);

/** `memo` is a practice game to go on with. */
export async function start(memo) {
  const resumed = memo && (await ask(url, { ask: "look", version: 0, memo })).answer;
  show(resumed || page.screen);
  listenForKeys(root);
  find("notice").addEventListener("click", (event) => event.target.matches("a") || tell(null));
  const resuming = outgoing.resume();
  redraw();
  await resuming;
}

// The replay page. It draws the frames that the server made, and knows no rules.
import { drawTable, drawnKaps } from "../scoring/table.js";
import { follow } from "../slamopolis/follow.js";
import { Chart } from "./chart.js";
import { wireControls } from "./controls.js";
import { Following } from "./following.js";
import { MoveList } from "./lists.js";
import { FrameLoader, fetchJson } from "./frames.js";
import { Mistakes } from "./mistakes.js";
import { drawSums } from "./sums.js";

const ADDRESS_MS = 350; // browsers refuse to change the address many times a second
const CHANCES_MS = 5000; // the server works them out for the whole game, so a game in play asks seldom

const part = (id) => document.getElementById(id);
const root = part("replay");
const urls = root.dataset;
const opening = JSON.parse(part("opening").textContent);
const names = opening.frame.scene.seats.map((seat) => seat.name);
const citingLinks = [...root.querySelectorAll("[data-cites-move]")].map((link) => [link, link.getAttribute("href")]);
const timeOfDay = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: part("pace").dataset.zone });
let kapToFollow = new URLSearchParams(location.search).get("kap");
let shown = null; // the query that names the move on the page
let addressTimer = null;
let chancesTimer = null;
let chancesDue = 0;

const loader = new FrameLoader(urls, opening, { frames: () => (root.ariaBusy === "true" ? draw() : mistakes?.show(replay.move)), outline: outlined, trouble });
const replay = {
  move: opening.frame.move,
  moves: opening.moves,
  get loaded() {
    return loader.frames.has(this.move);
  },
  go(move) {
    const next = Math.min(Math.max(move, 0), this.moves);
    if (next === this.move) return;
    this.move = next;
    draw();
    loader.want(next);
    rememberSoon();
  },
  landmarks(kind) {
    if (kind === "kap") return following.stops;
    const starts = (each, index) => (kind === "turn" ? each.turn !== loader.outline[index - 1]?.turn : each.kind === kind);
    return loader.outline.flatMap((each, index) => (starts(each, index) ? [index + 1] : []));
  },
  toMistake: (way) => mistakes?.step(way),
};
const go = wireControls(root, replay);
const moveList = new MoveList(part("moves"), go);
const circles = new Chart(part("circles"), names, String, go);
const chances = new Chart(part("chances"), names, chanceInWords, go);
const following = new Following({ menu: part("kaps"), list: part("journey"), url: urls.journey, names, loader, onPick: go, onChange: followed });
const mistakes = part("review") && new Mistakes({ url: part("review").dataset.review, version: opening.version, names, replay, loader, moveList, go, redraw: draw });

function draw() {
  const { move, moves } = replay;
  const frame = loader.frames.get(move);
  const position = move ? `Move ${move} of ${moves}` : "The start";
  root.ariaBusy = !frame;
  part("position").textContent = position;
  Object.assign(part("slider"), { max: moves, value: move, ariaValueText: position });
  part("words").textContent = (frame ?? loader.outline[move - 1])?.words ?? "";
  citeMove((frame ?? loader.outline[move - 1])?.step);
  if (frame) {
    const onKap = (kap) => following.follow(kap.id === following.kap ? null : kap.id);
    drawTable(part("table"), frame.scene, { changed: frame.changed, selectable: drawnKaps(frame.scene), selected: [following.kap], onKap });
    drawSums(part("sums"), frame, urls.rules);
    part("pace").textContent = frame.pace ? paceInWords(frame.pace) : "";
  }
  circles.show(move);
  chances.show(move);
  moveList.show(move - 1);
  following.show(move);
  mistakes?.show(move);
}

/** 0% and 100% are kept for what is certain. */
function chanceInWords(chance) {
  if (chance > 0 && chance < 0.01) return "<1%";
  return chance > 0.99 && chance < 1 ? ">99%" : `${Math.round(100 * chance)}%`;
}

function paceInWords({ at, seconds, offline }) {
  const gap = seconds < 60 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const parts = [timeOfDay.format(new Date(at)), seconds && `${gap} after the move before`, offline && "entered offline"];
  return parts.filter(Boolean).join(" · ");
}

/** By its id, which outlasts a ruling that renumbers the moves. The start has none. */
function citeMove(step) {
  shown = step ? { step } : { move: replay.move };
  for (const [link, base] of citingLinks) {
    link.href = `${base}${base.includes("?") ? "&" : "?"}${new URLSearchParams(shown)}`;
    link.hidden = "needsMove" in link.dataset && !step;
  }
  if (part("entered-twice")) Object.assign(part("entered-twice"), { value: step ?? "", hidden: !step });
}

/** The end of a game in play has the plain address, so that a reload goes on following it. */
function remember() {
  const query = new URLSearchParams(opening.status === "playing" && replay.move === replay.moves ? {} : shown);
  if ((kapToFollow ?? following.kap) !== null) query.set("kap", kapToFollow ?? following.kap);
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
}

function rememberSoon() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(remember, ADDRESS_MS);
}

function followed() {
  part("moves").hidden = following.kap !== null;
  part("journey").hidden = following.kap === null;
  circles.mark(following.stops);
  draw();
  rememberSoon();
}

function outlined(answer) {
  if (answer.ruled || answer.status !== opening.status) {
    // The players, the result or the badges may have changed, and the server draws those.
    remember();
    location.reload();
    return;
  }
  // Someone at the latest move stays at the latest move.
  replay.move = replay.move === replay.moves ? loader.moves : Math.min(replay.move, loader.moves);
  replay.moves = loader.moves;
  const rows = [names.map(() => 0), ...loader.outline.map((each) => each.circles)];
  circles.draw(rows, rows.reduce((most, row) => Math.max(most, ...row), 10));
  moveList.drawMoves(loader.outline, answer.kept, opening.frame.scene);
  mistakes?.markRows();
  following.offer(answer.kaps);
  if ((kapToFollow ?? following.kap) !== null) following.follow(kapToFollow ?? following.kap);
  kapToFollow = null;
  draw();
  if (new URLSearchParams(location.search).has("move") || answer.version !== opening.version) rememberSoon();
  loader.want(replay.move);
  chancesTimer ??= setTimeout(() => drawChances().catch(console.warn), Math.max(chancesDue - Date.now(), 0));
}

async function drawChances() {
  [chancesTimer, chancesDue] = [null, Date.now() + CHANCES_MS];
  const answer = await fetchJson(urls.chances);
  if (answer.version < loader.version) return;
  part("chances").hidden = false;
  chances.draw(answer.chances, 1);
  draw();
}

function trouble(error) {
  const words = !error ? "" : error.status < 429 ? "No longer yours to see" : "Offline: trying again";
  if (part("trouble").textContent !== words) Object.assign(part("trouble"), { hidden: !error, textContent: words });
}

const copyWords = [...part("copy-link").childNodes];
part("copy-link").addEventListener("click", async (event) => {
  // Over plain HTTP there is no clipboard, and following the link puts it in the address bar.
  if (!navigator.clipboard) return;
  event.preventDefault();
  const link = event.currentTarget;
  await navigator.clipboard.writeText(link.href).catch(() => location.assign(link.href));
  link.replaceChildren("Link copied");
  setTimeout(() => link.replaceChildren(...copyWords), 1500);
});

// Chromium asks for the icon again at each change of address, and a step is to make no request.
async function inlineIcon() {
  const icon = document.querySelector("link[rel=icon]");
  icon.href = `data:image/svg+xml,${encodeURIComponent(await (await fetch(icon.href)).text())}`;
}

draw();
inlineIcon().catch(console.warn);
loader.want(replay.move);
if (opening.status === "playing") {
  const onStatus = (status) => trouble({ live: null, offline: {}, gone: { status: 404 } }[status]);
  follow(urls.version, opening.version, () => loader.refresh(), { onStatus });
}

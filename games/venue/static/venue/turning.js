// Nobody scrolls a wall, so what does not fit in large type is cut into pages, which turn by themselves.
import { el, keepingFocus, patchChildren } from "../slamopolis/dom.js";

const TURN_MS = 8000;
const LINE_COLUMNS = 3;
const LINE_ROWS = 10;

const part = (id) => document.getElementById(id);
const list = part("games");
export const wall = matchMedia("(min-width: 50rem)");

let makeViews = () => [];
let views = [];
let [name, page] = [null, 0];
let held = false;
let timer;

const items = (view) => view.cards ?? view.lines;
const mostSeats = (cards) => Math.max(...cards.map((card) => card.querySelectorAll(".board-seat").length));

function pagesOf(view) {
  const most = view.lines ? LINE_COLUMNS * LINE_ROWS : mostSeats(view.cards) > 2 ? 8 : 12;
  return wall.matches ? Math.ceil(items(view).length / most) : 1;
}

/** Takes the number of columns that lets the type be largest. An item is `wide` by `tall` ems. */
function fit(count, wide, tall, largest) {
  const height = innerHeight - list.getBoundingClientRect().top - scrollY - 16;
  const size = (columns) => Math.min(list.clientWidth / columns / wide, height / Math.ceil(count / columns) / tall, largest);
  const columns = Array.from({ length: count }, (_, index) => index + 1).reduce((best, each) => (size(each) > size(best) ? each : best));
  list.style.fontSize = `${Math.max(size(columns), 13)}px`;
  list.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  list.style.gridTemplateRows = `repeat(${Math.ceil(count / columns)}, auto)`;
}

function button(key, words, pressed, press) {
  const made = el("button", "button", words);
  made.dataset.key = key;
  made.setAttribute("aria-pressed", pressed);
  made.addEventListener("click", press);
  return made;
}

function drawButtons(current) {
  const buttons = views.map((view) => {
    const pages = view === current && pagesOf(view) > 1 ? ` ${page + 1}/${pagesOf(view)}` : "";
    return button(view.name, view.name + pages, view === current, () => go(view, view === current ? page + 1 : 0));
  });
  const turns = wall.matches && (views.length > 1 || pagesOf(current) > 1);
  if (turns) buttons.push(button("hold", "Stay on this page", held, () => ((held = !held), go(current, page))));
  part("views").hidden = buttons.length < 2;
  keepingFocus(part("views"), () => part("views").replaceChildren(...buttons));
}

function draw() {
  views = makeViews().filter((view) => items(view).length); // afresh, as a clock stops once it is off the page
  const view = views.find((each) => each.name === name) ?? views[0];
  list.style.cssText = "";
  part("no-games").hidden = Boolean(view);
  if (!view) {
    part("views").hidden = true;
    return list.replaceChildren();
  }
  [name, page] = [view.name, view.name === name ? page % pagesOf(view) : 0];
  const each = Math.ceil(items(view).length / pagesOf(view));
  const shown = items(view).slice(page * each, (page + 1) * each);
  drawButtons(view);
  list.classList.toggle("board-lines", Boolean(view.lines));
  keepingFocus(list, () => patchChildren(list, shown)); // in place, so that a tap survives the news
  if (!wall.matches) return;
  if (view.lines) fit(each, 17, 1.75, innerHeight / 9);
  else fit(each, 17, 4.4 + 3.3 * mostSeats(view.cards), Infinity);
}

function go(view, to) {
  [name, page] = [view?.name, to];
  clearTimeout(timer);
  timer = setTimeout(turn, TURN_MS);
  draw();
}

function turn() {
  const view = views.find((each) => each.name === name);
  if (!view || held || !wall.matches) return go(view, page);
  if (page + 1 < pagesOf(view)) return go(view, page + 1);
  go(views.find((each) => each.alone) ?? views[(views.indexOf(view) + 1) % views.length], 0);
}

/**
 * `make` gives the views. Each has a `name`, and `cards` or `lines`. The screen turns to no other while one is to be shown `alone`.
 * With `afresh` it starts again from the first.
 */
export function showPages(make, afresh) {
  makeViews = make;
  if (afresh && !held) go(null, 0);
  else draw();
}

addEventListener("resize", draw);

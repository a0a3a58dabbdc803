// The table before a mistake, with the better move pointed out on it.
import { el } from "../slamopolis/dom.js";
import { drawTable, stackKey } from "../scoring/table.js";
import { svg } from "./chart.js";

function elementsAt(table, { seat, kaps = [], stack, line }) {
  const all = (selector) => [...table.querySelectorAll(selector)];
  if (stack) return all("[data-key]").filter((each) => each.dataset.key === stackKey(seat, stack));
  if (line) return all(`[data-seat="${seat}"] .line`);
  const found = all("[data-id]").filter((each) => kaps.includes(each.dataset.id));
  return found.length ? found : all(`[data-seat="${seat}"] .seat-head`);
}

function newStack(table, { seat, stack }) {
  const part = table.querySelector(`[data-seat="${seat}"]`);
  const armory = part.querySelector(".armory") ?? part.insertBefore(el("div", "armory"), part.querySelector(".line").nextSibling);
  const added = el("div", "armorystack", el("span", "place-name", `Stack ${stack}`), el("span", "kaps"));
  added.dataset.key = stackKey(seat, stack);
  return armory.appendChild(added);
}

/** Draws the Kaps again where they would go. */
function copiesIn(place, kaps) {
  return kaps.map((kap) => {
    const [copy, slot] = [kap.cloneNode(true), place.querySelector(".kap-slot")];
    delete copy.dataset.id;
    if (slot) slot.replaceWith(copy);
    else place.querySelector(".kaps").append(copy);
    return copy;
  });
}

/** Marks one pointer's elements, and gives the ends of its arrow. Kaps that are drawn in their place need no label. */
function point(table, { label, at, to }) {
  const from = elementsAt(table, at);
  const target = to && (elementsAt(table, to)[0] ?? newStack(table, to));
  const placing = target && at.kaps;
  const [solid, dashed] = placing ? [copiesIn(target, from), from] : [from, target ? [target] : []];
  for (const each of solid) each.classList.add("pointed");
  for (const each of dashed) each.classList.add("dashed");
  return { label: !placing && label, from, to: placing ? solid[Math.floor(solid.length / 2)] : target };
}

const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** From the nearest of `boxes`. */
function arrow(boxes, to) {
  const [x2, y2] = centre(to);
  const away = (box) => Math.hypot(centre(box)[0] - x2, centre(box)[1] - y2);
  const from = boxes.reduce((one, other) => (away(other) < away(one) ? other : one));
  const [x1, y1] = centre(from);
  const [across, down, length] = [x2 - x1, y2 - y1, away(from)];
  // How much of the way lies inside a box, so that the arrow covers neither end.
  const inside = ({ width, height }) => length * Math.min(width / 2 / Math.abs(across), height / 2 / Math.abs(down));
  const tail = inside(from);
  const tip = Math.max(length - inside(to), tail + 14);
  const d = `M${tail} -2.5H${tip - 11}V-7L${tip} 0L${tip - 11} 7V2.5H${tail}z`;
  return svg("path", { d, transform: `translate(${x1} ${y1}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})` });
}

export class BetterTable {
  #pointed = [];
  #arrows = svg("svg", { class: "better-arrows", "aria-hidden": "true" });
  #labels = el("div", "better-labels");

  constructor(element) {
    this.element = element;
    new ResizeObserver(() => this.#place()).observe(element);
  }

  draw(scene, { seat, pointers }) {
    const stacks = pointers.flatMap(({ at, to }) => [at, to]).filter((spot) => spot?.stack);
    const table = el("div");
    // Only a stack that is drawn as a button can be found again.
    drawTable(table, scene, { selectable: stacks.map((spot) => stackKey(spot.seat, spot.stack)) });
    for (const stack of table.querySelectorAll("button")) stack.disabled = true;
    this.#pointed = pointers.map((pointer) => point(table, pointer));
    // What the advice is about comes first, so that it shares the screen with the words.
    for (const each of table.querySelectorAll(".pointed, .dashed")) each.closest(".arena, .table-seat").classList.add("concerned");
    table.querySelector(`[data-seat="${seat}"]`).classList.add("chooser");
    this.element.replaceChildren(table, this.#arrows, this.#labels);
    this.#place();
  }

  #place() {
    if (this.element.hidden) return;
    const origin = this.element.getBoundingClientRect();
    const box = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x - origin.x, y: y - origin.y, width, height };
    };
    this.#arrows.replaceChildren(...this.#pointed.filter((each) => each.to).map(({ from, to }) => arrow(from.map(box), box(to))));
    this.#labels.replaceChildren();
    const taken = [];
    for (const { label, from } of this.#pointed.filter((each) => each.label)) {
      const tag = this.#labels.appendChild(el("span", "", label));
      const [{ x, y }, width, height] = [box(from[0]), tag.offsetWidth, tag.offsetHeight];
      const left = Math.max(Math.min(x - 3, origin.width - width), 0);
      let top = y - height - 2;
      while (taken.some((other) => Math.abs(other.top - top) < height && other.left < left + width && left < other.right)) top -= height + 1;
      taken.push({ left, right: left + width, top });
      tag.style.translate = `${left}px ${top}px`;
    }
  }
}

// The table before a mistake, with the better move pointed out on it.
import { el } from "../slamopolis/dom.js";
import { drawTable, stackKey } from "../scoring/table.js";
import { svg } from "./chart.js";

/** The scene with an empty Armorystack wherever the better move starts one. */
function withNewStacks(scene, spots) {
  const seats = scene.seats.map((seat) => ({ ...seat, armory: [...seat.armory] }));
  for (const { seat, stack } of spots) {
    if (stack && !seats[seat].armory.some((each) => each.number === stack)) {
      seats[seat].armory.push({ number: stack, filled: false, attack: 0, defense: 0, kaps: [] });
    }
  }
  return { ...scene, seats };
}

function elementsAt(table, { seat, kaps = [], stack, line }) {
  const all = (selector) => [...table.querySelectorAll(selector)];
  if (stack) return all("[data-key]").filter((each) => each.dataset.key === stackKey(seat, stack));
  if (line) return all(`[data-seat="${seat}"] .line .kaps`);
  const found = all("[data-id]").filter((each) => kaps.includes(each.dataset.id));
  return found.length ? found : all(`[data-seat="${seat}"] .seat-head`);
}

function arrow(from, to) {
  const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const [[x1, y1], [x2, y2]] = [centre(from), centre(to)];
  const [across, down] = [x2 - x1, y2 - y1];
  // The share of the way that lies inside a box, so that the arrow covers neither end.
  const inside = ({ width, height }) => Math.min(width / 2 / Math.abs(across), height / 2 / Math.abs(down));
  const [start, length] = [inside(from), Math.hypot(across, down)];
  const end = Math.max(1 - inside(to), start + 16 / length);
  const [tail, tip] = [start * length, end * length];
  const d = `M${tail} -2.5H${tip - 12}V-8L${tip} 0L${tip - 12} 8V2.5H${tail}z`;
  return svg("path", { d, transform: `translate(${x1} ${y1}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})` });
}

export class BetterTable {
  #pointers = [];
  #arrows = svg("svg", { class: "better-arrows", "aria-hidden": "true" });
  #labels = el("div", "better-labels");

  constructor(element) {
    this.element = element;
    new ResizeObserver(() => this.#place()).observe(element);
  }

  draw(scene, { seat, pointers }) {
    const spots = pointers.flatMap(({ at, to }) => (to ? [at, to] : [at]));
    const table = el("div");
    drawTable(table, withNewStacks(scene, spots), { selectable: spots.filter((each) => each.stack).map((each) => stackKey(each.seat, each.stack)) });
    for (const stack of table.querySelectorAll("button")) stack.disabled = true;
    this.#pointers = pointers.map(({ label, at, to }) => ({ label, at: elementsAt(table, at), to: to && elementsAt(table, to)[0] }));
    for (const { at, to } of this.#pointers) {
      for (const each of at) each.classList.add("pointed");
      to?.classList.add("aimed-at");
    }
    (this.#pointers[0]?.at[0].closest(".arena") ?? table.querySelector(`[data-seat="${seat}"]`)).classList.add("choosing-now");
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
    this.#arrows.replaceChildren(...this.#pointers.filter((each) => each.to).map(({ at, to }) => arrow(box(at[0]), box(to))));
    this.#labels.replaceChildren();
    const taken = [];
    for (const { label, at } of this.#pointers) {
      const tag = this.#labels.appendChild(el("span", "", label));
      const [{ x, y }, width, height] = [box(at[0]), tag.offsetWidth, tag.offsetHeight];
      let [left, top] = [Math.max(Math.min(x - 3, origin.width - width), 0), y - height - 2];
      while (taken.some((other) => Math.abs(other.top - top) < height && other.left < left + width && left < other.right)) top -= height + 1;
      taken.push({ left, right: left + width, top });
      tag.style.translate = `${left}px ${top}px`;
    }
  }
}

// A line for each player over the moves, which is also a scrubber.
import { el } from "../slamopolis/dom.js";

const MOST_POINTS = 600;
const SLACK_PX = 5;
const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const line = (seat, d) => svg("path", { class: `chart-line seat-${seat}`, "stroke-dasharray": DASHES[seat], d });

export class Chart {
  #rows = [];

  /** `write` turns a value into the legend's text. `onScrub` hears a move's number. */
  constructor(figure, names, write, onScrub) {
    this.write = write;
    this.values = names.map(() => el("b"));
    this.plot = svg("svg", { viewBox: "0 0 1000 100", preserveAspectRatio: "none", "aria-hidden": "true" });
    this.marks = svg("path", { class: "chart-marks" });
    this.cursor = el("div", "chart-cursor", el("span"));
    this.top = el("span", "chart-top");
    const key = (seat) => svg("svg", { viewBox: "0 0 22 6", "aria-hidden": "true" }, line(seat, "M0 3H22"));
    const legend = names.map((name, seat) => el("span", "", key(seat), el("span", "player-name", name), this.values[seat]));
    const area = el("div", "chart-area", this.top, this.plot, this.cursor);
    figure.append(area, el("div", "chart-legend", legend));

    const scrub = (event) => {
      const { left, width } = area.getBoundingClientRect();
      onScrub(Math.round(((event.clientX - left) / width) * this.#moves));
    };
    let downAt = 0;
    area.addEventListener("pointerdown", (event) => {
      area.setPointerCapture(event.pointerId);
      downAt = event.clientX;
    });
    area.addEventListener("pointermove", (event) => {
      // A finger that has hardly moved across may only be starting to scroll the page.
      if (!area.hasPointerCapture(event.pointerId) || Math.abs(event.clientX - downAt) < SLACK_PX) return;
      downAt = Infinity;
      scrub(event);
    });
    area.addEventListener("pointerup", scrub);
  }

  get #moves() {
    return Math.max(this.#rows.length - 1, 1);
  }

  #x = (move) => ((1000 * move) / this.#moves).toFixed(1);

  /** `rows` has each player's value after 0, 1, 2… moves, and `top` is the value at the top edge. */
  draw(rows, top) {
    this.#rows = rows;
    const stride = Math.ceil(rows.length / MOST_POINTS);
    const moves = [...rows.keys()].filter((move) => move % stride === 0 || move === rows.length - 1);
    const y = (value) => (97 - (94 * value) / top).toFixed(1);
    const steps = (seat) => `M0 ${y(rows[0][seat])}${moves.map((move) => `H${this.#x(move)}V${y(rows[move][seat])}`).join("")}`;
    this.plot.replaceChildren(this.marks, ...this.values.map((_, seat) => line(seat, steps(seat))));
    this.top.textContent = this.write(top);
  }

  mark(moves) {
    this.marks.setAttribute("d", moves.map((move) => `M${this.#x(move)} 0V100`).join(""));
  }

  show(move) {
    this.cursor.style.translate = `${Math.min((100 * move) / this.#moves, 100)}% 0`;
    this.values.forEach((value, seat) => (value.textContent = this.#rows[move] ? this.write(this.#rows[move][seat]) : ""));
  }
}

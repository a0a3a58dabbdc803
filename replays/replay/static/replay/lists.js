// The move list, and the list of one Kap's stops.
import { el } from "../slamopolis/dom.js";
import { drawCap } from "../scoring/table.js";

// Blocks off the screen are not laid out, which keeps a step quick in a list of thousands.
const BLOCK = 32;

function row(move, step, kind, ...content) {
  const link = el("a", `move ${kind}`, el("span", "move-number", move), el("span", "", ...content));
  link.href = `?step=${step}`;
  link.dataset.move = move;
  link.tabIndex = -1;
  return link;
}

export class MoveList {
  rows = [];
  #current = null;

  constructor(element, onPick) {
    this.element = element;
    element.addEventListener("click", (event) => {
      const link = event.target.closest("[data-move]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      onPick(Number(link.dataset.move));
    });
  }

  /** Draws again only the blocks from move `kept` on. */
  drawMoves(outline, kept, scene) {
    const keep = Math.floor(kept / BLOCK);
    [...this.element.children].slice(keep).forEach((block) => block.remove());
    this.rows.length = keep * BLOCK;
    for (let start = keep * BLOCK; start < outline.length; start += BLOCK) {
      const block = el("div", "move-block");
      outline.slice(start, start + BLOCK).forEach(({ step, turn, seat, kind, words }, offset) => {
        if (turn !== outline[start + offset - 1]?.turn) {
          block.append(el("div", "turn-head", drawCap(scene, seat), `Turn ${turn}: ${scene.seats[seat].name}`));
        }
        this.rows.push(block.appendChild(row(start + offset + 1, step, kind, words)));
      });
      this.element.append(block);
    }
    if (!outline.length) this.element.append(el("p", "muted", "No moves yet. They appear here as they are recorded."));
  }

  drawStops(stops, outline) {
    this.rows = stops.map((stop) => row(stop.move, stop.step, "", el("strong", "", stop.place), el("span", "muted", outline[stop.move - 1]?.words)));
    this.element.replaceChildren(...this.rows);
  }

  /** Scrolls the list alone, never the page. */
  show(index) {
    this.#current?.removeAttribute("aria-current");
    this.#current = this.rows[index];
    this.#current?.setAttribute("aria-current", "step");
    if (this.element.hidden) return;
    if (!this.#current) this.element.scrollTop = 0;
    // After a far jump the blocks nearby take their real heights only once they have been drawn.
    if (this.#centre() > this.element.clientHeight) requestAnimationFrame(() => requestAnimationFrame(() => this.#centre()));
  }

  #centre() {
    if (!this.#current) return 0;
    const [list, current] = [this.element, this.#current].map((each) => each.getBoundingClientRect());
    const off = current.top + current.height / 2 - (list.top + list.height / 2);
    this.element.scrollTop += off;
    return Math.abs(off);
  }
}

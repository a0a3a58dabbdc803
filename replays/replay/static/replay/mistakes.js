// A finished game's review: marks on the timeline and in the move list, and a card that steps from mistake to mistake.
import { count, el } from "../slamopolis/dom.js";
import { BetterTable } from "./better.js";
import { fetchJson } from "./frames.js";

const SLOWEST_MS = 5000;
const NARROW = "(max-width: 55.99rem)";
const GRADES = { slip: ["?!", "info"], mistake: ["?", "warn"], blunder: ["??", "bad"] };

const part = (id) => document.getElementById(id);

function badge(grade, words = grade[0].toUpperCase() + grade.slice(1)) {
  const sign = el("span", "", GRADES[grade][0]);
  sign.setAttribute("aria-hidden", "true");
  return el("span", `badge ${GRADES[grade][1]}`, sign, ` ${words}`);
}

export class Mistakes {
  #all = null; // until the review has come
  #chosen = []; // those of the chosen player
  #open = null; // the one whose better move is shown
  #drawn = null;
  #worded = null; // so that a screen reader hears it once
  #wanted = new URLSearchParams(location.search).get("better");

  /** `go(move)` moves the replay, and `redraw()` has it call `show` again. */
  constructor({ url, version, names, replay, loader, moveList, go, redraw }) {
    Object.assign(this, { url, version, names, replay, loader, moveList, go, redraw });
    this.table = new BetterTable(part("better-table"));
    part("whose").append(...names.map((name, seat) => new Option(name, seat)));
    part("whose").addEventListener("change", () => this.#choose());
    part("show-better").addEventListener("click", () => this.#turnTo(this.#open ? null : this.#here));
    for (const button of part("review").querySelectorAll("[data-mistake]")) {
      button.addEventListener("click", () => this.step(Number(button.dataset.mistake)));
    }
    part("marks").addEventListener("click", ({ clientX, currentTarget }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      const away = (each) => Math.abs(each.move - ((clientX - left) / width) * replay.moves);
      this.#turnTo([...this.#chosen].sort((one, other) => away(one) - away(other))[0]);
    });
    this.#load(700);
  }

  async #load(wait) {
    const answer = document.hidden ? {} : await fetchJson(this.url).catch((error) => ({ refused: error.status < 429 }));
    if (answer.refused) return part("verdict").replaceChildren("This game has no review just now.");
    if (!answer.mistakes) return setTimeout(() => this.#load(Math.min(1.2 * wait, SLOWEST_MS)), wait);
    if (answer.version !== this.version) return location.reload();
    this.#all = answer.mistakes;
    const wanted = this.#all.find((each) => each.move === this.replay.move && String(each.seat) === this.#wanted);
    if (wanted) part("whose").value = wanted.seat;
    part("whose").disabled = !this.#all.length;
    this.#choose();
    if (wanted) this.#turnTo(wanted);
  }

  #choose() {
    const seat = part("whose").value;
    this.#chosen = this.#all.filter((each) => seat === "" || each.seat === Number(seat));
    // A phone has room for the menu only while it matters.
    part("whose").parentNode.classList.toggle("narrowed", seat !== "");
    if (!this.#chosen.includes(this.#open)) this.#open = null;
    const marks = this.#chosen.map(({ move, grade }) => {
      const mark = el("span", grade, GRADES[grade][0]);
      mark.style.left = `${(100 * move) / this.replay.moves}%`;
      return mark;
    });
    part("marks").replaceChildren(...marks);
    for (const button of part("review").querySelectorAll("[data-mistake]")) button.disabled = !marks.length;
    this.markRows();
    this.redraw();
  }

  markRows() {
    for (const old of this.moveList.element.querySelectorAll(".badge")) old.remove();
    for (const { move, grade } of this.#chosen) this.moveList.rows[move - 1]?.lastChild.prepend(badge(grade));
  }

  get #here() {
    return this.#open ?? this.#chosen.find((each) => each.move === this.replay.move);
  }

  /** After the last comes the first. One move may hold a mistake of each player, so it goes by mistakes, not moves. */
  step(way) {
    const [chosen, move] = [way > 0 ? this.#chosen : [...this.#chosen].reverse(), this.replay.move];
    const next = this.#open ? chosen[chosen.indexOf(this.#open) + 1] : chosen.find((each) => way * (each.move - move) > 0);
    if (chosen.length) this.#turnTo(next ?? chosen[0]);
  }

  #turnTo(mistake) {
    this.#open = mistake;
    if (mistake) this.go(mistake.move);
    this.redraw();
    // On a phone the card and the table must share the screen.
    const { top } = part("review").getBoundingClientRect();
    if (mistake && (top < 0 || matchMedia(NARROW).matches)) part("review").scrollIntoView();
  }

  show(move) {
    if (this.#open?.move !== move) this.#open = null;
    const [here, open] = [this.#here, this.#open];
    const before = open && this.loader.frames.get(move - 1);
    part("replay").classList.toggle("showing-better", Boolean(before));
    part("better-table").hidden = !before;
    if (before && this.#drawn !== open) this.table.draw(before.scene, (this.#drawn = open));
    if (!this.#all) return;
    part("verdict").replaceChildren(...(here ? [badge(here.grade), el("span", "player-name", this.names[here.seat])] : [this.#inShort()]));
    Object.assign(part("show-better"), { hidden: !here, textContent: open ? "As played" : "Better move" });
    Object.assign(part("try-again"), { hidden: !open, href: open?.try_again ?? "" });
    part("which-mistake").textContent = open ? `${this.#chosen.indexOf(open) + 1} of ${this.#chosen.length}` : "";
    const words = open ? [`Better by ${Math.round(100 * open.loss)} wins in 100: `, el("strong", "", open.advice), ` ${open.why}`] : [];
    if (this.#worded !== open) part("better-words").replaceChildren(...words);
    this.#worded = open;
  }

  #inShort() {
    return this.#chosen.length ? `${count(this.#chosen.length, "mistake")} to learn from` : "No mistake was found.";
  }
}

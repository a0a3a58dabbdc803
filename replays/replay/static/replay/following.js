// Following one Kap: the menu of all that have flipped, and the chosen one's journey.
import { el } from "../slamopolis/dom.js";
import { describeKap } from "../scoring/table.js";
import { MoveList } from "./lists.js";
import { fetchJson } from "./frames.js";

export class Following {
  kap = null;
  stops = [];
  #options = new Map();

  constructor({ menu, list, url, names, loader, onPick, onChange }) {
    Object.assign(this, { menu, url, loader, onChange, list: new MoveList(list, onPick) });
    this.groups = names.map((name) => Object.assign(el("optgroup"), { label: `${name}’s Kaps, as they flipped` }));
    menu.append(...this.groups);
    // A Kap's id may be any text, the empty one too.
    menu.addEventListener("change", () => this.follow(menu.selectedIndex ? menu.value : null));
  }

  offer(kaps) {
    for (const kap of kaps) {
      this.#options.get(kap.id)?.remove();
      this.#options.set(kap.id, this.groups[kap.seat].appendChild(new Option(describeKap({ ...kap, statement: "" }), kap.id)));
    }
  }

  async follow(kap) {
    this.kap = kap;
    (this.#options.get(kap) ?? this.menu.options[0]).selected = true;
    const answer = kap === null ? { stops: [] } : await fetchJson(this.url, { kap }).catch((error) => ({ stops: [], error }));
    if (this.kap !== kap) return;
    this.stops = answer.stops.map((stop) => stop.move);
    this.list.drawStops(answer.stops, this.loader.outline);
    if (answer.error) {
      const words = answer.error.status === 404 ? "That Kap is not in the game as it now stands." : "The journey could not be loaded. Choose the Kap again.";
      this.list.element.append(el("p", "muted", words));
    }
    this.onChange();
  }

  show(move) {
    this.list.show(this.stops.map((stop) => stop <= move).lastIndexOf(true));
  }
}

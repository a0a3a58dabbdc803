// The list of moves, the latest first. Scrolling to its end fetches earlier ones, and each Kap in it can be corrected.
import { button, control } from "./controls.js";
import { el } from "../slamopolis/dom.js";
import { drawKap } from "./table.js";

const MOST_LINES = 30;

/** `earlier` is the button at the list's end. It gives a function to call with each new screen. */
export function moveList(list, earlier, page) {
  let fetching = null;
  const watcher = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && fetchEarlier());
  const first = () => +list.lastElementChild?.dataset.move || 1;

  function row({ move, text, kaps }) {
    const cap = (kap) => {
      const element = drawKap(kap, page.scene, "button");
      element.setAttribute("aria-label", `Correct ${element.title}`);
      return control(element, { id: `move:${move}:${kap.id}`, run: () => page.correct(kap.id, move) });
    };
    const undo = button("Back to here", { id: `back:${move}`, kind: "small quiet", run: () => page.undo(move) });
    undo.setAttribute("aria-label", `Back to here: undo everything after move ${move}`);
    const caps = !page.screen.coach && kaps.length > 0 && el("div", "kaps", kaps.map(cap));
    const item = el("li", "", el("b", "muted", move), el("div", "move-words", el("span", "", text), caps), undo);
    item.dataset.move = move;
    return item;
  }

  function showButtons() {
    const { back, coach } = page.screen;
    for (const item of list.children) {
      const hidden = !back || Boolean(coach) || item.dataset.move < back[0] || item.dataset.move > back[1];
      if (item.lastElementChild.hidden !== hidden) item.lastElementChild.hidden = hidden;
    }
    earlier.hidden = first() === 1;
    // Watching afresh reports it again if it is still in view.
    watcher.unobserve(earlier);
    watcher.observe(earlier);
  }

  async function fetchEarlier() {
    const mine = (fetching = { before: first() });
    const { answer } = await page.ask({ ask: "earlier", ...mine });
    if (fetching !== mine || !answer) return;
    list.append(...answer.lines.map(row).reverse());
    showButtons();
  }

  earlier.addEventListener("click", fetchEarlier);

  return ({ lines }) => {
    // Anything but the next moves may mean that earlier ones have changed too.
    if (lines[0]?.move !== +list.firstElementChild?.dataset.move + 1) list.replaceChildren();
    list.prepend(...lines.map(row).reverse());
    while (list.children.length > MOST_LINES) list.lastElementChild.remove();
    fetching = null;
    showButtons();
  };
}

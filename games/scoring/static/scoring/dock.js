// Draws the page around the table: the scores, the dock under the thumb, and the list of moves.
import { button } from "./controls.js";
import { el, keepingFocus } from "../slamopolis/dom.js";
import { drawCap } from "./table.js";

function heading(page, panel) {
  const seat = panel.seat ?? page.prompt?.seat;
  const mark = panel.crowned ? el("span", "crown") : seat !== undefined && !panel.paused && drawCap(page.scene, seat);
  return el(
    "div",
    "dock-head",
    mark,
    el("h2", "", panel.title),
    panel.rule && page.ruleLink(panel.rule, `Rule ${panel.rule}`),
  );
}

function bar(page, panel) {
  const { screen } = page;
  const tool = (symbol, label, id, key, run, off) =>
    button(symbol, { id, key, note: label, kind: "tool", disabled: off || panel.paused, run });
  return el(
    "div",
    "dock-bar",
    tool("↶", "Undo", "undo", "z", () => page.undo(), !screen.undo),
    tool("↷", "Redo", "redo", "x", () => page.redo(), !screen.redo),
    tool("⋯", "More", "more", "m", () => page.toggleMore()),
    panel.primary,
  );
}

/** Lists keep their place while the step is the same. */
function keepingScroll(root, same, redraw) {
  const lists = () => [...root.querySelectorAll("[data-scrolls]")];
  const places = new Map(same ? lists().map((list) => [list.dataset.scrolls, list.scrollTop]) : []);
  redraw();
  for (const list of lists()) if (places.get(list.dataset.scrolls)) list.scrollTop = places.get(list.dataset.scrolls);
}

export function drawDock(dock, page, panel, same) {
  const seat = panel.seat ?? page.prompt?.seat;
  const actions = (panel.actions ?? []).filter(Boolean);
  const body = el("div", "dock-body", panel.body ?? []);
  body.dataset.scrolls = "body";
  body.setAttribute("aria-busy", Boolean(panel.pending));
  const content = el(
    "div",
    `panel ${panel.paused ? "paused" : `seat-${seat}`}`,
    heading(page, panel),
    panel.help && el("p", "dock-help", panel.help),
    body.children.length > 0 && body,
    actions.length > 0 && el("div", "actions", actions),
    bar(page, panel),
  );
  keepingScroll(dock, same, () => keepingFocus(dock, () => dock.replaceChildren(content)));
}

/** Scrolls to the Battlestack, or to the player whose turn it is, unless all of it can be seen already. */
export function showTheAction(table) {
  const part = table.querySelector(".arena") ?? table.querySelector(".to-play") ?? table;
  const [inner, outer] = [part, table.parentElement].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) table.parentElement.scrollBy(0, inner.top - outer.top - 8);
}

export function drawScores(element, scene) {
  const score = (seat, number) =>
    el(
      "span",
      `player${scene.turn === number ? " winner" : ""}`,
      drawCap(scene, number),
      el("span", "player-name", seat.name),
      el("b", "", seat.circle),
    );
  element.replaceChildren(...scene.seats.map(score));
}

export function drawMoves(list, page, lines) {
  const { screen } = page;
  const row = ({ move, text }) => {
    const undo = button("Back to here", { id: `back:${move}`, kind: "small quiet", run: () => page.undo(move) });
    undo.setAttribute("aria-label", `Back to here: undo everything after move ${move}`);
    return el(
      "li",
      "",
      el("b", "muted", move),
      el("span", "", text),
      screen.undo && !screen.coach && move < screen.moves - (screen.undo_call ? 1 : 0) && undo,
    );
  };
  list.replaceChildren(...lines.map(row).reverse());
}

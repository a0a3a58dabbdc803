// Draws the page around the table: the scores, and the dock under the thumb.
import { button } from "./controls.js";
import { el, patchChildren } from "../slamopolis/dom.js";
import { drawCap } from "./table.js";

/** A tap on a Kap that the move can use ticks it, so correcting that one takes this button too. */
function wrongKap(page, panel) {
  const { tapped } = page.draft;
  const offered = tapped !== undefined && panel.table?.selectable && !panel.cancel && !page.screen.coach;
  return offered && button("Wrong Kap?", { id: "wrong-kap", kind: "small", run: () => page.correct(tapped) });
}

function heading(page, panel) {
  const seat = panel.seat ?? page.prompt?.seat;
  const mark = panel.crowned ? el("span", "crown") : seat !== undefined && !panel.paused && drawCap(page.scene, seat);
  return el(
    "div",
    "dock-head",
    mark,
    el("h2", "", panel.title),
    wrongKap(page, panel) || (panel.rule && page.ruleLink(panel.rule, `Rule ${panel.rule}`)),
  );
}

function bar(page, panel) {
  const { screen } = page;
  if (panel.cancel)
    return el("div", "dock-bar", button("Cancel", { id: "cancel", key: "Escape", kind: "cancel", run: panel.cancel }), panel.primary);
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

/** Lists keep their place while the step is the `same`. */
export function drawDock(dock, page, panel, same) {
  if (!same) for (const list of dock.querySelectorAll(".dock-body, .picker, .stack-choices")) list.scrollTop &&= 0;
  const seat = panel.seat ?? page.prompt?.seat;
  const actions = (panel.actions ?? []).filter(Boolean);
  const body = el("div", "dock-body", panel.body ?? []);
  body.setAttribute("aria-busy", Boolean(panel.pending));
  const content = el(
    "div",
    `panel ${panel.paused ? "paused" : `seat-${seat}`}${panel.cancel ? " correcting" : ""}`,
    heading(page, panel),
    panel.help && el("p", "dock-help", panel.help),
    body.children.length > 0 && body,
    actions.length > 0 && el("div", "actions", actions),
    bar(page, panel),
  );
  patchChildren(dock, [content]);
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
  element.classList.toggle("many", scene.seats.length > 2);
  patchChildren(element, scene.seats.map(score));
}

// The buttons that panels are made of. `id` keeps a control's focus across redraws, and `key` is its keyboard shortcut.
import { el } from "../slamopolis/dom.js";
import { drawCap, drawKap } from "./table.js";

export const FIRST_KEYS = "1234567890";
export const SECOND_KEYS = "qwertyuiop";
export const SIDE_KEYS = [FIRST_KEYS, SECOND_KEYS];

export function control(element, { id, key, pressed, disabled, run }) {
  element.type = "button";
  element.dataset.key = id;
  element.disabled = Boolean(disabled);
  if (key) element.setAttribute("aria-keyshortcuts", key);
  if (pressed !== undefined) element.setAttribute("aria-pressed", Boolean(pressed));
  element.onclick = run;
  return element;
}

export function button(label, { note, kind = "", ...rest }) {
  return control(el("button", `button ${kind}`, el("span", "", label), note && el("small", "", note)), rest);
}

export const primary = (label, options) => button(label, { ...options, id: "primary", key: "Enter", kind: "primary" });

/** A button for moves that the server has made ready. */
export function ready(page, moves, options = {}, make = button) {
  return make(moves.label, {
    note: moves.note,
    ...options,
    run: () => page.record(moves.moves, `${moves.label} (${page.name(page.prompt.seat)})`),
  });
}

export function kapButton(page, kap, { id = `kap:${kap.id}`, ...rest }) {
  const cap = drawKap(kap, page.scene);
  const tile = el("button", "tile", cap, el("span", "tile-name", kap.name));
  tile.setAttribute("aria-label", cap.title);
  return control(tile, { id, ...rest });
}

export function select(label, id, choices, value, run) {
  const menu = el(
    "select",
    "",
    choices.map(([each, text]) => new Option(text, each, false, each === value)),
  );
  menu.dataset.key = id;
  menu.onchange = ({ target }) => run(choices[target.selectedIndex][0]);
  return el("label", "choice", el("span", "", label), menu);
}

export const who = (page, seat, words = "") =>
  el("div", "who", drawCap(page.scene, seat), el("strong", "", page.name(seat)), el("span", "muted", words));
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
export const toggled = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);
export const back = (page) => button("Back", { id: "back", key: "Escape", run: () => page.open(null) });

/** The Line's Kaps, with those that pay pressed. Taking the last one away brings the suggestion back. */
export function payment(page, seat, pay, change, keys = "") {
  const tiles = page.scene.seats[seat].line.map((kap, index) =>
    kapButton(page, kap, {
      id: `pay:${kap.id}`,
      key: keys[index],
      pressed: pay.includes(kap.id),
      run: () => change(toggled(pay, kap.id)),
    }),
  );
  return el("div", "tiles", tiles);
}

/** What the server says that a move would do, or why it would refuse it. */
export function verdict(page, preview) {
  if (preview.pending) return el("p", "verdict muted", "Working it out…");
  if (preview.trouble) return el("p", "verdict notice warning", "The server cannot be reached. Trying again…");
  if (preview.refused)
    return el("p", "verdict notice error", preview.sentence, " ", page.ruleLink(preview.refused, "Read the rule"));
  return el("p", "verdict", preview.sentence);
}

export function confirm(page, label, preview, note) {
  const legal = preview?.move && !preview.refused;
  return primary(label, { note, disabled: !legal, run: () => page.record([preview.move], preview.sentence) });
}

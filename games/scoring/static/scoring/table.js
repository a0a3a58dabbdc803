/*
 * Draws a game's table. It needs table.css, and a scene from `games.engine.display.scene`.
 *
 *   drawTable(element, scene, {changed, selectable, selected, onKap, onStack} = {})
 *
 *   changed     ids of Kaps to mark as just moved: `changed_kaps(events)` in Python
 *   selectable  ids of Kaps and `stackKey(seat, number)`s to draw as buttons
 *   selected    those of them that are pressed
 *   onKap       called with a pressed Kap: {id, seat, name, attack, defense, action?, statement?}
 *   onStack     called with (seat, number) of a pressed Armorystack
 *
 * Call it again with each new scene. It owns the element's children, changes only what differs and keeps
 * the keyboard focus. The layout follows the element's width, and sizes follow its font size.
 *
 *   drawKap(kap, scene, tag = "span")  one round Kap, sized by the CSS property --kap
 *   drawCap(scene, seat)               a player's initial in their colour and shape
 */
import { count, el, keepingFocus, patch } from "../slamopolis/dom.js";

const STACK_SLOTS = 6;
const LINE_SLOTS = 10;
const PLACES = ["1st", "2nd", "3rd", "4th"];
const drawn = new WeakMap();
const drawnParts = new WeakMap();
const initials = new WeakMap();

// No Kap's id holds a NUL, so one list can name both Kaps and stacks.
export const stackKey = (seat, number) => `\0${seat}:${number}`;

/** Players who share an initial get a second letter, so that colour is not all that tells them apart. */
function initialsOf(names) {
  const letters = names.map((name) => [...name.replace(/\s/g, "").toLowerCase()]);
  const taken = [];
  // The shortest name chooses first, so that Al is "Al" and Alexandra "Ae".
  for (const [seat, [first = "?", ...rest]] of [...letters.entries()].sort(
    (one, other) => one[1].length - other[1].length,
  )) {
    const shared = letters.filter((other) => other[0] === first).length > 1;
    const choices = (shared ? [...rest, ..."abcd"] : [""]).map((second) => first.toUpperCase() + second);
    taken[seat] = choices.find((choice) => !taken.includes(choice)) ?? choices[0];
  }
  return taken;
}

function initial({ seats }, seat) {
  if (!initials.has(seats)) initials.set(seats, initialsOf(seats.map(({ name }) => name)));
  return initials.get(seats)[seat];
}

export function describeKap(kap) {
  const kind = kap.action ? "Action Kap" : "Kap";
  const name = kap.name ? `${kap.name}${kap.action ? `, ${kind}` : ""}` : `Unnamed ${kind}`;
  return `${name}, Attack ${kap.attack}, Defense ${kap.defense}${kap.statement ? `: “${kap.statement}”` : ""}`;
}

function labelled(element, label) {
  if (element.tagName !== "BUTTON") element.setAttribute("role", "img");
  element.setAttribute("aria-label", label);
  element.title = label;
  return element;
}

export function drawKap(kap, scene, tag = "span") {
  const long = kap.attack > 9 || kap.defense > 9;
  const element = el(
    tag,
    `kap seat-${kap.seat}${kap.action ? " action" : ""}${long ? " long" : ""}`,
    el("i", "", initial(scene, kap.seat), kap.action && "★"),
    el("b", "", `${kap.attack}/${kap.defense}`),
  );
  return labelled(element, `${scene.seats[kap.seat].name}’s ${describeKap(kap)}`);
}

export function drawCap(scene, seat) {
  const letters = initial(scene, seat);
  const cap = el("span", `cap seat-${seat}`, letters.length > 1 ? el("small", "two-letters", letters) : letters);
  cap.setAttribute("aria-hidden", "true");
  return cap;
}

function pressable(element, key, pen, press) {
  element.type = "button";
  element.dataset.key = key;
  element.setAttribute("aria-pressed", pen.selected.has(key));
  element.onclick = press;
  return element;
}

function kaps(pen, list, slots = 0, live = true) {
  const caps = list.map((kap) => {
    const button = live && pen.selectable.has(kap.id);
    const cap = drawKap(kap, pen.scene, button ? "button" : "span");
    cap.dataset.id = kap.id;
    if (pen.changed.has(kap.id)) cap.classList.add("changed");
    return button ? pressable(cap, kap.id, pen, () => pen.handlers.onKap?.(kap)) : cap;
  });
  while (caps.length < slots) caps.push(el("span", "kap-slot"));
  return el("span", "kaps", caps);
}

function place(pen, label, list, kind, slots = 0) {
  if (!list.length && !slots) return null;
  return el("div", `place ${kind}${list.length ? "" : " bare"}`, el("span", "place-name", label, el("b", "", list.length)), kaps(pen, list, slots));
}

function armorystack(pen, seat, stack) {
  const key = stackKey(seat, stack.number);
  const button = pen.selectable.has(key);
  const totals = `${stack.attack}/${stack.defense}`;
  const tag = button ? "button" : "div";
  const state = stack.filled ? "filled" : `${stack.kaps.length} of ${STACK_SLOTS}`;
  const label = `Armorystack ${stack.number}, ${state}, Attack ${stack.attack}, Defense ${stack.defense}`;
  const element = stack.kaps.length
    ? el(
        tag,
        `armorystack${stack.filled ? " filled" : ""}`,
        el("span", "place-name", `Stack ${stack.number}`, el("b", "", state), el("span", "stack-totals", totals)),
        kaps(pen, stack.kaps, STACK_SLOTS, !button),
      )
    : labelled(el(tag, "pile", el("b", "", stack.number), totals), label);
  if (!button) return element;
  return pressable(labelled(element, `${pen.scene.seats[seat].name}’s ${label}`), key, pen, () =>
    pen.handlers.onStack?.(seat, stack.number),
  );
}

function tally(kind, number, label) {
  return el("span", `tally ${kind}`, el("b", "", number), el("span", "", label));
}

function status(scene, seat, number) {
  if (seat.rank === 1) return el("span", "badge king", el("span", "crown"), " King of Kaps");
  if (seat.rank) return el("span", "badge", PLACES[seat.rank - 1], seat.out && ", left the game");
  if (seat.out) return el("span", "badge", "Left the game");
  return scene.turn === number && el("span", "badge turn", "Their turn");
}

function seatHead({ scene }, number) {
  const seat = scene.seats[number];
  const tube = tally("tube", seat.unslammed, "in tube");
  tube.style.setProperty("--full", `${(100 * seat.unslammed) / scene.tube_size}%`);
  return el(
    "div",
    "seat-head",
    drawCap(scene, number),
    el("span", "seat-who", el("strong", "", seat.name), status(scene, seat, number)),
    tube,
    tally("circle", seat.circle, "Winner’s Circle"),
  );
}

function seatParts(pen, number) {
  const { scene, sign } = pen;
  const { unplaced, line, armory, boards, ...head } = scene.seats[number];
  const playing = !head.out && !head.rank;
  const [open, closed] = [true, false].map((isOpen) => armory.filter((stack) => stack.kaps.length > 0 === isOpen));
  const marks = (stacks) => stacks.map((stack) => pen.marks(stackKey(number, stack.number))).join();
  const choosing = armory.some((stack) => pen.selectable.has(stackKey(number, stack.number)));
  const group = (className, list, draw) => () => list.length > 0 && el("div", className, list.map(draw));
  const stack = (each) => armorystack(pen, number, each);
  return [
    ["head", sign(head, scene.tube_size, scene.turn === number), () => seatHead(pen, number)],
    ["unplaced", sign(unplaced), () => place(pen, "Flipped, to be placed", unplaced, "unplaced")],
    ["line", sign(line, playing), () => playing && place(pen, "Enforcement Line", line, "line", LINE_SLOTS)],
    ["armory", sign(open, marks(open)), group("armory", open, stack)],
    ["piles", sign(JSON.stringify(closed), marks(closed), choosing), group(choosing ? "piles choosing" : "piles", closed, stack)],
    ["boards", sign(boards), group("cluster", boards, (board) => el("span", "board", `Bonus Battleboard +${board.points}`))],
  ];
}

function sidePart(pen, side) {
  const role = side.role === "attacker" ? "attacks" : "defends";
  return el(
    "div",
    `battle-side seat-${side.seat}`,
    el("div", "side-head", drawCap(pen.scene, side.seat), el("strong", "", pen.scene.seats[side.seat].name), role),
    place(pen, "In the stack", side.unflipped, "unflipped"),
    place(pen, "Waiting", side.waiting, "waiting"),
    place(pen, "Tied", side.tied, "tied"),
    place(pen, "Conquered", side.conquered, "conquered"),
  );
}

function seriesPart(pen) {
  const { series, battle, seats } = pen.scene;
  const note = (text) => el("span", "arena-note", text);
  const title = battle ? "Battlestack" : `Series: ${seats[series.opener].name} and ${seats[series.opponent].name}`;
  return el(
    "div",
    "arena",
    el(
      "div",
      "arena-head",
      el("strong", "", title),
      battle &&
        note(
          battle.board ? `Bonus Battleboard +${battle.board}${battle.board_used ? ", used" : ""}` : "Base Battleboard",
        ),
      battle?.point_used && note("Defender’s point used"),
      series.mercenary && note("Mercenary Rule"),
    ),
    battle
      ? el(
          "div",
          "battle-sides",
          battle.sides.map((side) => sidePart(pen, side)),
        )
      : place(pen, "Leftovers", series.leftovers, "leftovers"),
  );
}

function footPart({ scene }) {
  return el(
    "div",
    "table-foot",
    el("span", "", scene.turn === null ? (scene.by_score ? "Finished with the score alone" : "Game over") : `Turn ${scene.turn_number}`),
    scene.time_called && el("span", "badge warn", "Time has been called"),
    el("span", "", `Trash: ${count(scene.trash, "Kap")}`),
  );
}

function tableParts(pen) {
  const { scene, sign } = pen;
  const emptySeat = (number) => () => {
    const element = el("div", `table-seat seat-${number}`);
    element.dataset.seat = number;
    return element;
  };
  return [
    ["series", sign(scene.series, scene.battle), () => scene.series && seriesPart(pen)],
    ...scene.seats.map((_, number) => [number, "", emptySeat(number)]),
    ["foot", sign(scene.turn === null, scene.by_score, scene.turn_number, scene.time_called, scene.trash), () => footPart(pen)],
  ];
}

/** Each part is a name, a text that differs whenever its drawing would, and a function that draws it, if it is there. */
function drawParts(parent, parts) {
  if (!drawnParts.has(parent)) drawnParts.set(parent, new Map());
  const last = drawnParts.get(parent);
  const next = new Map();
  for (const [name, sign, draw] of parts) {
    const old = last.get(name);
    if (old?.sign === sign) next.set(name, old);
    else {
      const fresh = draw();
      next.set(name, { sign, part: fresh && old?.part ? patch(old.part, fresh) : fresh });
    }
  }
  for (const [name, { part }] of last) if (part && next.get(name)?.part !== part) part.remove();
  [...next.values()].filter(({ part }) => part).forEach(({ part }, index) => {
    if (parent.children[index] !== part) parent.insertBefore(part, parent.children[index] ?? null);
  });
  drawnParts.set(parent, next);
  return next;
}

export function drawTable(element, scene, { changed = [], selectable = [], selected = [], onKap, onStack } = {}) {
  if (!drawn.has(element)) drawn.set(element, { grid: el("div", "table-grid"), handlers: {} });
  const { grid, handlers } = drawn.get(element);
  const names = scene.seats.map((seat) => seat.name);
  const pen = {
    scene,
    handlers: Object.assign(handlers, { onKap, onStack }),
    changed: new Set(changed),
    selectable: new Set(selectable),
    selected: new Set(selected),
    marks: (key) => `${+pen.changed.has(key)}${+pen.selectable.has(key)}${+pen.selected.has(key)}`,
    sign: (...shown) => JSON.stringify([names, shown], (field, value) => (field === "id" ? value + pen.marks(value) : value)),
  };
  keepingFocus(element, () => {
    const parts = drawParts(grid, tableParts(pen));
    for (const number of names.keys()) {
      const seat = parts.get(number).part;
      seat.classList.toggle("to-play", scene.turn === number);
      drawParts(seat, seatParts(pen, number));
    }
  });
  element.classList.toggle("drawn-table", true);
  if (grid.parentNode !== element) element.replaceChildren(grid);
}

/** The ids of all the Kaps that `drawTable` shows. */
export function drawnKaps({ seats, series, battle }) {
  const places = [
    ...seats.flatMap((seat) => [seat.unplaced, seat.line, ...seat.armory.map((stack) => stack.kaps)]),
    ...(battle?.sides ?? []).flatMap((side) => [side.unflipped, side.waiting, side.tied, side.conquered]),
    series?.leftovers ?? [],
  ];
  return places.flat().map((kap) => kap.id);
}

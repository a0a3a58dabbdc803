/*
 * Draws a game's table. It needs table.css, and a scene from `games.scoring.scene.scene(table, names)`.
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

function seatPart(pen, number) {
  const { scene } = pen;
  const seat = scene.seats[number];
  const tube = tally("tube", seat.unslammed, "in tube");
  tube.style.setProperty("--full", `${(100 * seat.unslammed) / scene.tube_size}%`);
  const stacks = (open) =>
    seat.armory.filter((stack) => stack.kaps.length > 0 === open).map((stack) => armorystack(pen, number, stack));
  const group = (className, children) => children.length > 0 && el("div", className, children);
  const choosing = seat.armory.some((stack) => pen.selectable.has(stackKey(number, stack.number)));
  const playing = !seat.out && !seat.rank;
  const element = el(
    "div",
    `table-seat seat-${number}${scene.turn === number ? " to-play" : ""}`,
    el(
      "div",
      "seat-head",
      drawCap(scene, number),
      el("span", "seat-who", el("strong", "", seat.name), status(scene, seat, number)),
      tube,
      tally("circle", seat.circle, "Winner’s Circle"),
    ),
    place(pen, "Flipped, to be placed", seat.unplaced, "unplaced"),
    playing && place(pen, "Enforcement Line", seat.line, "line", LINE_SLOTS),
    group("armory", stacks(true)),
    group(choosing ? "piles choosing" : "piles", stacks(false)),
    group(
      "cluster",
      seat.boards.map((board) => el("span", "board", `Bonus Battleboard +${board.points}`)),
    ),
  );
  element.dataset.seat = number;
  return element;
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

/** Each part by name, with a text that differs whenever its drawing would. */
function parts(pen) {
  const { scene } = pen;
  const names = scene.seats.map((seat) => seat.name);
  const marks = (key) => [pen.changed, pen.selectable, pen.selected].map((set) => +set.has(key)).join("");
  const sign = (...shown) => JSON.stringify(shown, (field, value) => (field === "id" ? value + marks(value) : value));
  const stackMarks = (seat, number) => seat.armory.map((stack) => marks(stackKey(number, stack.number)));
  return [
    ...(scene.series ? [["series", sign(names, scene.series, scene.battle), () => seriesPart(pen)]] : []),
    ...scene.seats.map((seat, number) => [
      number,
      sign(names, seat, scene.tube_size, scene.turn === number, stackMarks(seat, number)),
      () => seatPart(pen, number),
    ]),
    ["foot", sign(scene.turn === null, scene.by_score, scene.turn_number, scene.time_called, scene.trash), () => footPart(pen)],
  ];
}

export function drawTable(element, scene, { changed = [], selectable = [], selected = [], onKap, onStack } = {}) {
  if (!drawn.has(element)) drawn.set(element, { grid: el("div", "table-grid"), parts: new Map(), handlers: {} });
  const last = drawn.get(element);
  const handlers = Object.assign(last.handlers, { onKap, onStack });
  const pen = {
    scene,
    handlers,
    changed: new Set(changed),
    selectable: new Set(selectable),
    selected: new Set(selected),
  };
  const next = new Map();
  keepingFocus(element, () => {
    for (const [name, sign, draw] of parts(pen)) {
      const old = last.parts.get(name);
      next.set(name, { sign, part: old?.sign === sign ? old.part : old ? patch(old.part, draw()) : draw() });
    }
    for (const [name, { part }] of last.parts) if (!next.has(name)) part.remove();
    [...next.values()].forEach(({ part }, index) => {
      if (last.grid.children[index] !== part) last.grid.insertBefore(part, last.grid.children[index] ?? null);
    });
  });
  last.parts = next;
  element.classList.add("drawn-table");
  if (last.grid.parentNode !== element) element.replaceChildren(last.grid);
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

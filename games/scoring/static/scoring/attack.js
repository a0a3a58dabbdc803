// Declaring an attack or the Mercenary Rule, and the pause between two Battlestacks.
import {
  FIRST_KEYS,
  SECOND_KEYS,
  back,
  button,
  confirm,
  control,
  kapButton,
  primary,
  ready,
  verdict,
  who,
} from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { drawKap, stackKey } from "./table.js";

const ATTACK_KEYS = "asdfgh";
const filled = (page, seats) =>
  seats.flatMap((seat) =>
    page.scene.seats[seat].armory.filter((stack) => stack.filled).map((stack) => ({ seat, stack })),
  );
const only = (options) => (options.length === 1 ? [options[0].seat, options[0].stack.number] : undefined);

/** Sends the attack as soon as both stacks are known. A side with one filled stack has nothing to choose. */
function aim(page, choice) {
  const attack = page.prompt.attacks[choice.attack];
  const own = choice.own ?? only(filled(page, [attack.attacker]));
  const other = choice.other ?? only(filled(page, attack.defenders));
  if (!own || !other) return page.open("attack", { attack: choice.attack, own, other });
  const move = {
    move: "attack",
    attacker: page.id(own[0]),
    defender: page.id(other[0]),
    attacker_stack: own[1],
    defender_stack: other[1],
    board: attack.board ?? undefined,
  };
  page.record([move], `${page.name(own[0])} attacks ${page.name(other[0])}`);
}

export function attackButtons(page) {
  const { attacks, mercenary } = page.prompt;
  const { series } = page.scene;
  const label = ({ attacker }) =>
    series ? `${page.name(attacker)} attacks ${attacker === series.opener ? "again" : "back"}` : "Attack";
  return [
    ...attacks.map((attack, index) =>
      button(label(attack), {
        id: `attack:${attack.attacker}:${attack.board ?? ""}`,
        key: ATTACK_KEYS[index],
        kind: `fight seat-${attack.attacker}`,
        note: attack.board !== null && `on the +${attack.points} board`,
        run: () => aim(page, { attack: index }),
      }),
    ),
    ...mercenary.map(({ defender }, index) =>
      button("Mercenary Rule", {
        id: `mercenary:${defender}`,
        key: index === 0 && "v",
        note: `against ${page.name(defender)}`,
        run: () => page.open("mercenary", { against: index }),
      }),
    ),
  ];
}

export function attackPanel(page) {
  const { draft } = page;
  const attack = page.prompt.attacks[draft.attack];
  const choose = (seat, number) =>
    aim(page, { ...draft, [seat === attack.attacker ? "own" : "other"]: [seat, number] });
  const chosen = [draft.own, draft.other].filter(Boolean).map((each) => stackKey(...each));
  const group = (seats, words, keys) => {
    const all = filled(page, seats);
    const tile = ({ seat, stack }, index) => {
      const head = el(
        "span",
        "place-name",
        el("b", "", `Stack ${stack.number}`),
        el("span", "stack-totals", `${stack.attack}/${stack.defense}`),
      );
      const element = el(
        "button",
        `button stack-choice seat-${seat}${stack.kaps.length ? " open" : ""}`,
        head,
        el(
          "span",
          "kaps",
          stack.kaps.map((kap) => drawKap(kap, page.scene)),
        ),
      );
      element.setAttribute(
        "aria-label",
        `${page.name(seat)}’s stack ${stack.number}, Attack ${stack.attack}, Defense ${stack.defense}`,
      );
      return control(element, {
        id: `stack:${seat}:${stack.number}`,
        key: keys[index],
        pressed: chosen.includes(stackKey(seat, stack.number)),
        run: () => choose(seat, stack.number),
      });
    };
    const tiles = all.map(tile);
    return seats.flatMap((seat) => {
      const own = tiles.filter((_, index) => all[index].seat === seat);
      const list = el("div", own.length > 6 ? "stack-choices many" : "stack-choices", own);
      return [who(page, seat, words), list];
    });
  };
  const everyone = filled(page, [attack.attacker, ...attack.defenders]);
  return {
    title: `${page.name(attack.attacker)} attacks${attack.board === null ? "" : ` on the +${attack.points} board`}`,
    seat: attack.attacker,
    rule: "4.3",
    help: draft.own
      ? "Tap the stack that defends."
      : draft.other
        ? "Tap the stack that attacks."
        : "Tap the two stacks that fight.",
    body: [group([attack.attacker], "attacks with", FIRST_KEYS), group(attack.defenders, "defends with", SECOND_KEYS)],
    primary: back(page),
    table: {
      selectable: everyone.map(({ seat, stack }) => stackKey(seat, stack.number)),
      selected: chosen,
      onStack: choose,
    },
  };
}

export function mercenaryPanel(page) {
  const { draft, prompt } = page;
  const { defender, stacks, spare } = prompt.mercenary[draft.against];
  const groups = draft.groups ?? [...stacks, spare];
  const swap = (kap) => {
    const held = groups.flat().find((each) => each.id === draft.held);
    if (!held) return page.change({ held: kap.id });
    page.change({
      held: undefined,
      groups: groups.map((group) => group.map((each) => (each === held ? kap : each === kap ? held : each))),
    });
  };
  const regrouped = groups.slice(0, -1).map((group, index) => ({ stack: index + 1, kaps: group.map((kap) => kap.id) }));
  const preview = page.preview({
    move: "mercenary",
    attacker: page.id(prompt.seat),
    defender: page.id(defender),
    stacks: regrouped,
  });
  const row = (group, index) =>
    group.length > 0 && [
      el(
        "span",
        "place-name",
        index < stacks.length ? `New stack ${preview?.move?.stacks[index].stack ?? ""}` : "Stay where they are",
      ),
      el(
        "div",
        "tiles",
        group.map((kap) => kapButton(page, kap, { pressed: kap.id === draft.held, run: () => swap(kap) })),
      ),
    ];
  return {
    title: `${page.name(defender)} must regroup`,
    seat: defender,
    rule: "8.2",
    pending: preview.pending,
    help: stacks.length
      ? `This is a suggestion. If ${page.name(defender)} chooses otherwise, tap two Kaps to swap them.`
      : "",
    body: [verdict(page, preview), stacks.length > 0 && groups.map(row)],
    actions: [back(page)],
    primary: confirm(page, "Declare", preview, "the Mercenary Rule"),
  };
}

export function seriesPanel(page, openings) {
  const { end } = page.prompt;
  const { leftovers } = page.scene.series;
  const help = end
    ? `Does either side attack again? At stake: ${count(leftovers.length, "leftover Kap")}.`
    : "Under the Mercenary Rule the fight goes on until one side has no filled stack.";
  return {
    title: "Between battles",
    rule: end ? "4.5" : "8.3",
    help,
    actions: openings,
    primary: end
      ? ready(page, end, {}, primary)
      : primary("No more attacks", { note: "not yet allowed", disabled: true }),
  };
}

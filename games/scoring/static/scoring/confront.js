// A confrontation: what each side sends and adds, and the sums that the server works out.
import { SIDE_KEYS, button, confirm, kapButton, payment, range, select, toggled, verdict, who } from "./controls.js";
import { el } from "../slamopolis/dom.js";

const SLAMMER_BUTTONS = 4;
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

/** One side as it stands: what it may send, what it has chosen, and how to change that. */
function sideOf(page, offer, index) {
  const { waiting } = page.scene.battle.sides[index];
  const fixed = page.screen.coach?.plays[offer.role];
  const play = fixed ?? page.draft[offer.role] ?? { kaps: waiting.length === 1 ? [waiting[0].id] : [] };
  const change = (changes) => page.change({ [offer.role]: { ...play, ...changes } });
  const send = (kap) => change({ kaps: offer.most === 1 ? [kap.id] : toggled(play.kaps, kap.id) });
  const { line } = page.scene.seats[offer.seat];
  const shown = [...waiting, ...line].filter((kap) => play.kaps.includes(kap.id) || kap.id === play.action);
  return { ...offer, waiting, line, fixed, play, change, send, shown, keys: SIDE_KEYS[index] };
}

function waitingKaps(page, side) {
  const { role, play, waiting, fixed } = side;
  const tiles = waiting.map((kap, index) =>
    kapButton(page, kap, {
      key: !fixed && side.keys[index],
      pressed: play.kaps.includes(kap.id),
      disabled: fixed,
      run: () => side.send(kap),
    }),
  );
  const all = button(`Send all ${waiting.length}`, {
    id: `all:${role}`,
    key: role[0],
    disabled: play.kaps.length === side.most,
    run: () => side.change({ kaps: waiting.map((kap) => kap.id) }),
  });
  return [
    el("div", "tiles", tiles, !fixed && side.most > 1 && all),
    fixed && el("span", "muted small", "The bot has chosen."),
  ];
}

function bonus(page, { role, play, change, bonus: points }) {
  const [field, label, key] = role === "attacker" ? ["board", "Board", "b"] : ["point", "Defender’s point", "n"];
  const run = () => change({ [field]: !play[field] || undefined });
  return points > 0 && button(`${label} ${signed(points)}`, { id: field, key, pressed: Boolean(play[field]), run });
}

function actionKaps(page, { play, change, line, actions }) {
  // One Kap cannot both pay and be played, so a payment is suggested afresh.
  const slammer = play.slammer && { bonus: play.slammer.bonus, pay: [] };
  const tile = (kap) =>
    kapButton(page, kap, {
      id: `action:${kap.id}`,
      pressed: play.action === kap.id,
      run: () => change({ action: play.action === kap.id ? undefined : kap.id, slammer }),
    });
  const tiles = line.filter((kap) => actions.includes(kap.id)).map(tile);
  return tiles.length > 0 && [el("span", "place-name", "Action Kap from the Line"), el("div", "tiles from-line", tiles)];
}

/** Likely amounts take one tap, and the rest share a menu. Tapping the chosen one takes it back. */
function amounts(id, label, likely, possible, chosen, use) {
  const buttons = likely.map((points) =>
    button(signed(points), {
      id: `${id}:${points}`,
      pressed: chosen === points,
      run: () => use(chosen === points ? undefined : points),
    }),
  );
  const rest = possible.filter((points) => !likely.includes(points));
  const listed = rest.map((points) => [points || undefined, points ? signed(points) : "…"]);
  const other = rest.find((points) => points === chosen);
  const menu = select(`${label}: another amount`, id, listed, other, use);
  menu.classList.toggle("chosen", Boolean(other));
  return [el("span", "place-name", label), el("div", "amounts", buttons, rest.length > 1 && menu)];
}

function grandSlammer(page, { role, play, change, slammer: most }) {
  const use = (points) => change({ slammer: points && { bonus: points, pay: [] } });
  const likely = range(1, most > SLAMMER_BUTTONS ? SLAMMER_BUTTONS - 1 : most);
  return most > 0 && amounts(`slammer:${role}`, "Grand Slammer", likely, range(0, most), play.slammer?.bonus, use);
}

/** A row for each kind of choice, so that the two sides line up. */
function choices(page, sides) {
  return [waitingKaps, bonus, actionKaps, grandSlammer].map((draw) => {
    const cells = sides.map((side) => (draw === waitingKaps || !side.fixed) && draw(page, side));
    return cells.some(Boolean) && el("div", "sides", cells.map((cell, index) => half(page, sides[index], cell)));
  });
}

function half(page, side, content) {
  const element = el("div", "side", content);
  element.setAttribute("role", "group");
  element.setAttribute("aria-label", page.name(side.seat));
  return element;
}

function sum(page, side, column) {
  const terms =
    column?.terms.map((term) => el("li", "", el("span", "", term.label), el("b", "", signed(term.points)))) ?? [];
  const total = el(
    "div",
    "total",
    el("b", "", column?.total ?? "–"),
    side.role === "attacker" ? "Attack" : "Defense",
    column?.won && el("span", "badge good", "Wins"),
  );
  const element = el(
    "div",
    `sum seat-${side.seat}${column?.won ? " won" : ""}`,
    who(page, side.seat),
    el("ul", "plain", terms),
    total,
  );
  element.dataset.role = side.role;
  return element;
}

function statement(page, sides, kap) {
  const all = page.draft.statements ?? [];
  const used = all.find((each) => each.kap === kap.id);
  const others = all.filter((each) => each !== used);
  const change = (changes) =>
    page.change({ statements: all.map((each) => (each === used ? { ...used, ...changes } : each)) });
  // What a statement does is for the table to decide. The numbers printed in it are only put within reach.
  const printed = [...new Set(kap.statement.match(/\b[1-9]\d?\b/g))].slice(0, 2).flatMap((each) => [-each, +each]);
  const decision = (side) => {
    const { role } = side;
    const use = (points) => change({ [role]: points });
    return half(page, side, [
      amounts(`${role}:${kap.id}`, "Change this total by", printed, range(-99, 99).reverse(), used[role], use),
      button("Wins outright", {
        id: `winner:${kap.id}:${role}`,
        pressed: used.winner === role,
        run: () => change({ winner: used.winner === role ? undefined : role }),
      }),
    ]);
  };
  return [
    button(`Use the statement of ${kap.name || `${kap.attack}/${kap.defense}`}`, {
      id: `statement:${kap.id}`,
      note: `“${kap.statement}”`,
      pressed: Boolean(used),
      run: () => page.change({ statements: used ? others : [...all, { kap: kap.id }] }),
    }),
    used && el("div", "sides", sides.map(decision)),
  ];
}

function paying(page, side, preview) {
  const { slammer } = side.play;
  if (!slammer || side.fixed) return null;
  const pay = preview?.move?.[side.role].slammer?.pay ?? slammer.pay;
  return [
    who(page, side.seat, "pays for the Grand Slammer with"),
    payment(page, side.seat, pay, (kaps) => side.change({ slammer: { ...slammer, pay: kaps } })),
  ];
}

export function confrontPanel(page) {
  const sides = page.prompt.confront.map((offer, index) => sideOf(page, offer, index));
  const stating = page.screen.coach ? [] : sides.flatMap((side) => side.shown).filter((kap) => kap.statement);
  const statements = (page.draft.statements ?? []).filter((each) => stating.some((kap) => kap.id === each.kap));
  const undecided = sides.filter((side) => !side.play.kaps.length);
  const move = {
    move: "confront",
    attacker: sides[0].play,
    defender: sides[1].play,
    statements: statements.length ? statements : undefined,
  };
  const preview = undecided.length ? null : page.preview(move);
  const sums = preview?.arithmetic;
  const outcome = sums && (sums.winner ? `${page.name(sums[sums.winner].seat)} wins` : "A tie");
  const free = sides.filter((side) => !side.fixed);
  return {
    title: "Confrontation",
    pending: preview?.pending,
    rule: sums?.rule ?? "6.1",
    help: undecided.length
      ? `Tap what ${undecided.map((side) => page.name(side.seat)).join(" and ")} ${undecided.length > 1 ? "send" : "sends"}. ${page.name(page.prompt.seat)} commits first.`
      : sums?.reason,
    body: [
      el(
        "div",
        "sides",
        sides.map((side) => sum(page, side, sums?.[side.role])),
      ),
      (preview?.refused || preview?.trouble) && verdict(page, preview),
      stating.map((kap) => statement(page, sides, kap)),
      sides.map((side) => paying(page, side, preview)),
      choices(page, sides),
    ],
    primary: confirm(
      page,
      outcome ?? "Confirm",
      preview,
      sums && `Confirm ${sums.attacker.total} to ${sums.defender.total}`,
    ),
    table: {
      selectable: free.flatMap((side) => side.waiting.map((kap) => kap.id)),
      selected: free.flatMap((side) => side.play.kaps),
      onKap: (kap) => sides.find((side) => side.seat === kap.seat).send(kap),
    },
  };
}

// Inside a Battlestack: its slams and its confrontations.
import {
  FIRST_KEYS,
  SECOND_KEYS,
  button,
  confirm,
  kapButton,
  payment,
  primary,
  range,
  select,
  toggled,
  verdict,
  who,
} from "./controls.js";
import { count, el } from "./dom.js";
import { throwPanel, thrownHelp } from "./slam.js";

const KEYS = [FIRST_KEYS, SECOND_KEYS];
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

export function battleSlamPanel(page) {
  const { draft, prompt, screen } = page;
  const { sides } = page.scene.battle;
  const name = page.name(prompt.seat);
  const panel = { title: `${name} slams the Battlestack`, rule: "5.1" };
  if (screen.coach && !draft.thrown) return throwPanel(page, panel, screen.coach.battle_flips);
  const flipped = draft.picks ?? [];
  const flip = (kap) => page.change({ picks: toggled(flipped, kap.id) });
  const row = (side, index) => [
    who(page, side.seat, side.unflipped.length ? "" : "has none left in the stack"),
    el(
      "div",
      "tiles",
      side.unflipped.map((kap, place) =>
        kapButton(page, kap, { key: KEYS[index][place], pressed: flipped.includes(kap.id), run: () => flip(kap) }),
      ),
    ),
  ];
  const run = () =>
    page.record(
      [{ move: "battle_slam", player: page.id(prompt.seat), flipped }],
      `${name}’s slam at the Battlestack flips ${count(flipped.length, "Kap")}`,
    );
  return {
    ...panel,
    help: screen.coach ? thrownHelp(screen.coach.battle_flips) : "Tap each Kap that landed face down, whoever owns it.",
    body: sides.map(row),
    primary: flipped.length
      ? primary(`${flipped.length} flipped`, { note: "Record the slam", run })
      : primary("Missed", { note: "Nothing flipped", run }),
    table: { selectable: sides.flatMap((side) => side.unflipped.map((kap) => kap.id)), selected: flipped, onKap: flip },
  };
}

/** One side as it stands: what it may send, what it has chosen, and how to change that. */
function sideOf(page, offer, index) {
  const { waiting } = page.scene.battle.sides[index];
  const fixed = page.screen.coach?.plays[offer.role];
  const play = fixed ?? page.draft[offer.role] ?? { kaps: waiting.length === 1 ? [waiting[0].id] : [] };
  const change = (changes) => page.change({ [offer.role]: { ...play, ...changes } });
  const send = (kap) => change({ kaps: offer.most === 1 ? [kap.id] : toggled(play.kaps, kap.id) });
  const { line } = page.scene.seats[offer.seat];
  const shown = [...waiting, ...line].filter((kap) => play.kaps.includes(kap.id) || kap.id === play.action);
  return { ...offer, waiting, line, fixed, play, change, send, shown, keys: KEYS[index] };
}

function extras(page, side) {
  const { role, play, change } = side;
  const bonus = role === "attacker" ? "board" : "point";
  const again = play.slammer && { bonus: play.slammer.bonus, pay: [] };
  const slammers = [[0, "None"], ...range(1, side.slammer).map((points) => [points, signed(points)])];
  const actions = side.line
    .filter((kap) => side.actions.includes(kap.id))
    .map((kap) =>
      kapButton(page, kap, {
        id: `action:${kap.id}`,
        pressed: play.action === kap.id,
        run: () => change({ action: play.action === kap.id ? undefined : kap.id, slammer: again }),
      }),
    );
  return [
    side.most > 1 &&
      button(`Send all ${side.most}`, {
        id: `all:${role}`,
        key: role[0],
        disabled: play.kaps.length === side.most,
        run: () => change({ kaps: side.waiting.map((kap) => kap.id) }),
      }),
    side.bonus > 0 &&
      button(`${bonus === "board" ? "Board" : "Defender’s point"} ${signed(side.bonus)}`, {
        id: bonus,
        key: bonus === "board" ? "b" : "n",
        pressed: Boolean(play[bonus]),
        run: () => change({ [bonus]: !play[bonus] || undefined }),
      }),
    actions.length > 0 &&
      el("div", "", el("span", "place-name", "Play one from the Line?"), el("div", "tiles from-line", actions)),
    side.slammer > 0 &&
      select("Grand Slammer", `slammer:${role}`, slammers, play.slammer?.bonus ?? 0, (points) =>
        change({ slammer: points ? { bonus: points, pay: [] } : undefined }),
      ),
  ];
}

function choices(page, side) {
  const tiles = side.waiting.map((kap, index) =>
    kapButton(page, kap, {
      key: !side.fixed && side.keys[index],
      pressed: side.play.kaps.includes(kap.id),
      disabled: side.fixed,
      run: () => side.send(kap),
    }),
  );
  return el(
    "div",
    "side",
    el("div", "tiles", tiles),
    side.fixed ? el("span", "muted small", "The bot has chosen.") : extras(page, side),
  );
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
  const points = range(-99, 99)
    .reverse()
    .map((each) => [each, each ? signed(each) : "No change"]);
  const winners = [["", "By the totals"], ...sides.map((side) => [side.role, page.name(side.seat)])];
  return el(
    "div",
    "statement",
    button(`Use the statement of ${kap.name || `${kap.attack}/${kap.defense}`}`, {
      id: `statement:${kap.id}`,
      note: `“${kap.statement}”`,
      pressed: Boolean(used),
      run: () => page.change({ statements: used ? others : [...all, { kap: kap.id }] }),
    }),
    used &&
      sides.map(({ role, seat }) =>
        select(`${page.name(seat)}’s total`, `${role}:${kap.id}`, points, used[role] ?? 0, (value) =>
          change({ [role]: value || undefined }),
        ),
      ),
    used &&
      select("Winner", `winner:${kap.id}`, winners, used.winner ?? "", (winner) =>
        change({ winner: winner || undefined }),
      ),
  );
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
      el(
        "div",
        "sides",
        sides.map((side) => choices(page, side)),
      ),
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

// The rest of a turn: building, buying a board, and the ways into the other panels.
import {
  FIRST_KEYS,
  SECOND_KEYS,
  back,
  button,
  confirm,
  control,
  kapButton,
  payment,
  primary,
  range,
  ready,
  select,
  toggled,
  verdict,
} from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { attackButtons } from "./attack.js";

export function openings(page) {
  const { buy } = page.prompt;
  return [...attackButtons(page), buy && button("Buy a board", { id: "buy", key: "b", run: () => page.open("buy") })];
}

export function buildInstead(page) {
  return page.prompt.build.length > 0 && button("Build", { id: "build", key: "l", run: () => page.open("build") });
}

function destination(page, place, chosen, index) {
  const { seat } = page.prompt;
  const name = place.stack === null ? "Line" : place.holds ? `Stack ${place.stack}` : "New stack";
  const move = place.stack === null ? { move: "to_line" } : { move: "to_armory", stack: place.stack };
  const slots = range(1, place.holds + place.room).map((slot) => el("i", slot <= place.holds ? "held" : ""));
  const element = el("button", `button destination seat-${seat}`, el("span", "", name), el("span", "slots", slots));
  element.setAttribute("aria-label", `${name}, with room for ${place.room}`);
  return control(element, {
    id: `place:${place.stack ?? "line"}`,
    key: FIRST_KEYS[index],
    disabled: !chosen.length || chosen.length > place.room || !chosen.every((kap) => place.takes.includes(kap)),
    run: () =>
      page.record(
        [{ ...move, player: page.id(seat), kaps: chosen }],
        `${page.name(seat)} puts ${count(chosen.length, "Kap")} in: ${name}`,
      ),
  });
}

export function buildPanel(page) {
  const { draft, prompt } = page;
  const { unplaced, line } = page.scene.seats[prompt.seat];
  // The next Kap is chosen already, so that placing it is one tap. The first tap on a Kap replaces that choice.
  const chosen = draft.chosen ?? unplaced.slice(0, 1).map((kap) => kap.id);
  const choose = (kap) => page.change({ chosen: draft.chosen ? toggled(chosen, kap.id) : [kap.id] });
  const movable = prompt.build.length ? [...unplaced, ...(unplaced.length && !draft.line ? [] : line)] : [];
  const tiles = movable.map((kap, index) =>
    kapButton(page, kap, { key: SECOND_KEYS[index], pressed: chosen.includes(kap.id), run: () => choose(kap) }),
  );
  const name = page.name(prompt.seat);
  const all = () => page.change({ chosen: unplaced.map((kap) => kap.id) });
  const spareHelp = movable.length
    ? "Kaps in the Line may move to an Armorystack: tap them, then the stack."
    : "The tube is empty, so there is no slam.";
  return {
    title: unplaced.length ? `${name} places ${count(unplaced.length, "Kap")}` : `${name}’s turn`,
    rule: "3.3",
    help: unplaced.length ? `Tap where the ticked ${chosen.length > 1 ? "Kaps go" : "Kap goes"}.` : spareHelp,
    body: [
      tiles.length > 0 && el("div", "tiles to-place", tiles),
      (unplaced.length > 0 || chosen.length > 0) &&
        el(
          "div",
          "destinations",
          prompt.build.map((place, index) => destination(page, place, chosen, index)),
        ),
    ],
    actions: [
      unplaced.length > 1 && button(`Tick all ${unplaced.length}`, { id: "all", key: "a", run: all }),
      unplaced.length > 0 &&
        line.length > 0 &&
        button("Show the Line", {
          id: "line",
          key: "l",
          pressed: Boolean(draft.line),
          run: () => page.change({ line: !draft.line, chosen: undefined }),
        }),
      prompt.slam && button("Slam again", { id: "slam", key: "j", run: () => page.open("slam") }),
      ...openings(page),
      prompt.finish &&
        button("All pass: end the game", {
          id: "finish",
          key: "k",
          run: () => page.record(prompt.finish.moves, prompt.finish.label),
        }),
    ],
    primary: prompt.end
      ? ready(page, prompt.end, {}, primary)
      : primary("End turn", { note: "once all are placed", disabled: true }),
    table: {
      selectable: prompt.build.length ? [...unplaced, ...line].map((kap) => kap.id) : [],
      selected: chosen,
      onKap: choose,
    },
  };
}

export function buyPanel(page) {
  const { draft, prompt } = page;
  const move = {
    move: "buy_board",
    player: page.id(prompt.seat),
    board: prompt.buy.id,
    points: draft.points ?? 1,
    pay: draft.pay ?? [],
  };
  const preview = page.preview(move);
  const digit = (points) =>
    button(`+${points}`, {
      id: `points:${points}`,
      key: FIRST_KEYS[points - 1],
      pressed: draft.points === points,
      run: () => page.change({ points }),
    });
  const larger = select(
    "Or more",
    "points",
    [[null, "–"], ...range(11, 99).map((points) => [points, `+${points}`])],
    draft.points,
    (points) => page.change({ points }),
  );
  return {
    title: `${page.name(prompt.seat)} buys a Bonus Battleboard`,
    rule: "7.2",
    pending: preview.pending,
    help: `It costs ${prompt.buy.cost} Attack points from the Line. The cheapest Kaps are ticked.`,
    body: [
      draft.points || preview?.refused
        ? verdict(page, preview)
        : el("p", "verdict", "How many points are printed on the board?"),
      payment(page, prompt.seat, preview?.move?.pay ?? move.pay, (pay) => page.change({ pay }), SECOND_KEYS),
      el("div", "pad", range(1, 10).map(digit)),
    ],
    actions: [back(page), larger],
    primary: confirm(page, "Buy the board", draft.points && preview),
  };
}

export function finishPanel(page) {
  return {
    title: "Nothing more can happen",
    rule: "9.1",
    help: "The tubes are empty, and no battle can be fought.",
    actions: [buildInstead(page)],
    primary: ready(page, page.prompt.finish, {}, primary),
  };
}

export function morePanel(page) {
  const { prompt } = page;
  const send = (moves) => () => page.record(moves.moves, moves.label);
  return {
    title: "More",
    body: [
      prompt &&
        el(
          "div",
          "menu",
          prompt.call_time &&
            button("Call time", {
              id: "time",
              key: "t",
              note: "This round becomes the last",
              run: send(prompt.call_time),
            }),
          !page.screen.coach &&
            button("Finish with the score alone", {
              id: "final-score",
              key: "f",
              note: "If you have fallen behind",
              run: () => {
                page.open("final_score");
                page.toggleMore();
              },
            }),
          page.screen.undo_call &&
            !page.screen.coach &&
            button("Take back the call of time", {
              id: "undo-call",
              note: "Play goes on past this round",
              run: () => page.undo(page.screen.moves - 1),
            }),
          prompt.concede.map((moves, index) =>
            button(moves.label, {
              id: `concede:${moves.moves[0].player}`,
              key: FIRST_KEYS[index],
              kind: "danger",
              run: () => {
                page.open("concede", { concede: moves });
                page.toggleMore();
              },
            }),
          ),
        ),
      !page.screen.coach && el("p", "muted small", "Wrong Kap? Tap it on the table, or in the moves below the table."),
      page.part("links"),
    ],
    primary: primary("Back", { note: "to the game", run: () => page.toggleMore() }),
  };
}

export function concedePanel(page) {
  const { label, moves } = page.draft.concede;
  const seat = page.screen.ids.indexOf(moves[0].player);
  const preview = page.preview(moves[0]);
  return {
    title: `Does ${page.name(seat)} give up?`,
    seat,
    rule: "9.3",
    pending: preview.pending,
    help: `${page.name(seat)} leaves the game and ranks below everyone who is still in it.`,
    body: [verdict(page, preview)],
    actions: [back(page)],
    primary: confirm(page, `Yes, ${label}`, preview),
  };
}

export function overPanel(page) {
  if (page.screen.closed) return { title: "Nothing to enter", help: page.screen.closed, body: [page.part("links")] };
  const kings = page.scene.seats.filter((seat) => seat.rank === 1).map((seat) => seat.name);
  return {
    title: kings.length > 1 ? `${kings.join(" and ")} share first place` : `${kings[0]} is King of Kaps`,
    crowned: true,
    rule: "9.4",
    body: [page.part("after")],
  };
}

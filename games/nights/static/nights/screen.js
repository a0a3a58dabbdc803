// On a match night the big screen turns between the draw, the tables and the standings.
import { count, el } from "../slamopolis/dom.js";
import { follow } from "../slamopolis/follow.js";
import { drawClock } from "../venue/clock.js";
import { card, drawName, showViews } from "../venue/scoreboard.js";
import { wall } from "../venue/turning.js";

const part = (id) => document.getElementById(id);
const line = (before, name, after) => el("li", "board-line", before && el("span", "", before), drawName(name), after && el("b", "", after));
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (number) => number + ({ one: "st", two: "nd", few: "rd" }[ordinals.select(number)] ?? "th");
const isOver = (table) => ["finished", "no_game"].includes(table.state);

function whereTo(table, seat) {
  if (seat.absent) return null;
  if (table.number) return `Table ${table.number}`;
  if (table.place_in_queue) return `Wait (${ordinal(table.place_in_queue)})`;
  return { finished: "Done", no_game: "No game" }[table.state] ?? "Playing";
}

function drawByName(tables) {
  const seats = tables.flatMap((table) => table.players.map((seat) => [seat.name, whereTo(table, seat)]));
  return seats.filter(([, where]) => where).sort(([one], [other]) => one.localeCompare(other)).map(([name, where]) => line(null, name, where));
}

/** A table that nobody scores live, or whose game is hidden, shows its players and its clock. */
function tableCard(table, game, received) {
  const title = table.number ? `Table ${table.number}` : table.place_in_queue ? `${ordinal(table.place_in_queue)} in the queue` : "Done";
  if (game?.status === "playing") return card(game, title);
  const seats = table.players.filter((seat) => !seat.absent).map((seat) => ({ name: seat.name, circle: seat.score ?? "", rank: seat.won ? 1 : null, unslammed: null }));
  return card({ ...game, id: table.fixture, status: isOver(table) ? "finished" : "unscored", seats, clock: table.clock, received }, title);
}

function views(night, board, received) {
  const games = new Map(board.games.map((game) => [game.id, game]));
  const place = (table) => table.number ?? (table.place_in_queue ? 1000 + table.place_in_queue : 2000);
  const played = night.tables.filter((table) => table.state !== "no_game").sort((one, other) => place(one) - place(other));
  const others = board.games.filter((game) => game.status === "playing" && !played.some((table) => table.game === game.id));
  const tables = played.map((table) => tableCard(table, games.get(table.game), received));
  const draw = { name: "Find your table", lines: played.every(isOver) ? [] : drawByName(night.tables) };
  return [
    { name: "King of Kaps", lines: night.kings.map((name) => line(el("span", "crown"), name)) },
    { name: "Here tonight", lines: night.here.map((name) => line("✓", name)) },
    { ...draw, alone: !night.begun },
    { name: "Tables", cards: [...tables, ...others.map((game) => card(game))] },
    { name: "Standings", lines: night.standings.map((row) => line(`${row.rank}`, row.name, count(row.points, "pt"))) },
  ];
}

let round = null;

function draw(night) {
  const received = Date.now();
  part("night-title").textContent = [night.heading, night.season].filter(Boolean).join(" · "); // a long name is cut, never the round
  drawClock(part("night-clock"), night.clock);
  const isNew = round !== (round = `${night.season} ${night.heading} ${night.kings.length}`);
  showViews(night.season && ((board) => views(night, board, received)), isNew);
}

follow(part("night-title").dataset.url, null, draw, { timed: true, every: wall.matches ? 1000 : 3000 });

// The room's big screen.
import { el, keepingFocus } from "../slamopolis/dom.js";
import { drawCap } from "../scoring/table.js";
import { drawClock } from "./clock.js";
import { followSilentTables, showConnection } from "./connection.js";
import { follow } from "../slamopolis/follow.js";

const part = (id) => document.getElementById(id);
const list = part("games");
const wall = matchMedia("(min-width: 50rem)");
const badge = (shown, kind, words) => shown && el("span", `badge ${kind}`, words);
let silentBadge = () => null;

function seatRow(game, seat, number) {
  const won = seat.rank === 1;
  const note = seat.out ? "left the game" : seat.unslammed !== null && `${seat.to_play ? "to play · " : ""}${seat.unslammed} in tube`;
  return el(
    "span",
    `board-seat seat-${number}${seat.to_play ? " to-play" : ""}`,
    drawCap(game, number),
    el("span", "board-name", el("strong", "", seat.name), el("small", "", won ? "King of Kaps" : note)),
    won && el("span", "crown"),
    el("b", "", seat.circle ?? `#${seat.rank}`),
  );
}

function card(game) {
  const clock = el("span");
  drawClock(clock, game.clock);
  const head = el(
    "span",
    "cluster board-state",
    el("span", "", { playing: `Turn ${game.turn}`, finished: "Final", void: "Void" }[game.status]),
    badge(game.battle, "warn", "Battlestack"),
    badge(game.time_called, "bad", "Last round"),
    badge(game.disputed, "warn", "Disputed"),
    el("span", "silent", silentBadge(game.id)),
    badge(game.simulated, "info", "Simulated"),
    clock,
  );
  const link = el("a", `card board-game ${game.status}`, head, game.seats.map((seat, number) => seatRow(game, seat, number)));
  const url = "liveOnly" in list.dataset ? game.live_url : game.url;
  if (url) link.href = url;
  link.dataset.key = game.id;
  return el("li", "", link);
}

/** Nobody scrolls a wall, so take the number of columns that lets the type be largest with every game in view. */
function fit() {
  list.style.fontSize = list.style.gridTemplateColumns = "";
  const games = [...list.children];
  if (!games.length || !wall.matches) return;
  const tallest = 4.4 + 3.3 * Math.max(...games.map((game) => game.querySelectorAll(".board-seat").length));
  const height = innerHeight - list.getBoundingClientRect().top - scrollY - 16;
  const size = (columns) => Math.min(list.clientWidth / columns / 17, height / Math.ceil(games.length / columns) / tallest);
  const columns = games.map((_, index) => index + 1).reduce((best, each) => (size(each) > size(best) ? each : best));
  list.style.fontSize = `${Math.max(size(columns), 13)}px`;
  list.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
}

function draw(board) {
  keepingFocus(list, () => list.replaceChildren(...board.games.map(card)));
  part("hides-live").hidden = !board.hides_live;
  part("no-games").hidden = board.games.length > 0;
  fit();
}

const first = JSON.parse(part("state").textContent);
showConnection("live");
part("full-screen").hidden = !document.fullscreenEnabled;
part("full-screen").addEventListener("click", () => {
  document.documentElement.requestFullscreen();
  navigator.wakeLock?.request("screen").catch(console.warn); // nobody touches a wall, so it would go to sleep
});
draw(first);
// A room has one wall and many phones, so the phones ask less often.
follow(list.dataset.url, first.version, draw, { timed: true, onStatus: showConnection, every: wall.matches ? undefined : 2000 });
followSilentTables(list.dataset.silent, (badgeOf) => {
  silentBadge = badgeOf;
  for (const card of list.querySelectorAll(".board-game"))
    card.querySelector(".silent").replaceChildren(badgeOf(card.dataset.key) ?? "");
});
addEventListener("resize", fit);

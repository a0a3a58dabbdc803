// The room's big screen.
import { el } from "../slamopolis/dom.js";
import { drawCap } from "../scoring/table.js";
import { drawClock } from "./clock.js";
import { followSilentTables, showConnection } from "./connection.js";
import { follow } from "../slamopolis/follow.js";
import { showPages, wall } from "./turning.js";

const part = (id) => document.getElementById(id);
const list = part("games");
const badge = (shown, kind, words) => shown && el("span", `badge ${kind}`, words);
let clocksDrawn = 0;
let silentBadge = () => null;

/** A name that is too long is cut before its number, which is all that tells two children apart. */
export function drawName(name) {
  const [, words, number] = name.match(/^(.*)( \(\d+\))$/) ?? [];
  return number ? el("strong", "numbered", el("span", "", words), number) : el("strong", "", name);
}

function seatRow(game, seat, number) {
  const won = seat.rank === 1;
  const note = seat.out ? "left the game" : seat.unslammed !== null && `${seat.to_play ? "to play · " : ""}${seat.unslammed} in tube`;
  return el(
    "span",
    `board-seat seat-${number}${seat.to_play ? " to-play" : ""}`,
    won ? el("span", "crown") : drawCap(game, number),
    el("span", "board-name", drawName(seat.name), el("small", "", won ? "Winner" : note)),
    el("b", "", seat.circle ?? `#${seat.rank}`),
  );
}

/** `game.received` is when its clock was read. */
export function card(game, title) {
  const clock = el("span");
  clock.dataset.id = clocksDrawn++; // patching would otherwise keep the old one, with its timer
  const since = game.clock?.running ? (Date.now() - game.received) / 1000 : 0;
  drawClock(clock, game.clock && { ...game.clock, seconds_left: game.clock.seconds_left - since });
  const head = el(
    "span",
    "cluster board-state",
    title ? el("b", "", title) : el("span", "", { playing: `Turn ${game.turn}`, finished: "Finished", void: "Void" }[game.status]),
    badge(game.battle, "warn", "Battlestack"),
    badge(game.time_called, "bad", "Last round"),
    badge(game.disputed, "warn", "Disputed"),
    el("span", "silent", silentBadge(game.id)),
    badge(game.simulated, "info", "Simulated"),
    clock,
  );
  const link = el("a", `card board-game ${game.status}${title ? " titled" : ""}`, head, game.seats.map((seat, number) => seatRow(game, seat, number)));
  const url = "liveOnly" in list.dataset ? game.live_url : game.url;
  if (url) link.href = url;
  link.dataset.key = game.id;
  return el("li", "", link);
}

const gamesAlone = (board) => [{ name: "Games", cards: board.games.map((game) => card(game)) }];
let viewsOf = gamesAlone;
let latest;

/** Lets a match night give the screen its views, made from the latest board. With nothing, it shows the games again. */
export function showViews(make, afresh) {
  viewsOf = make || gamesAlone;
  showPages(() => viewsOf(latest), afresh);
}

function draw(board) {
  const afresh = !latest;
  latest = { games: board.games.map((game) => ({ ...game, received: Date.now() })) };
  part("hides-live").hidden = !board.hides_live;
  showPages(() => viewsOf(latest), afresh);
}

const first = JSON.parse(part("state").textContent);
showConnection("live");
part("full-screen").hidden = !document.fullscreenEnabled;
part("full-screen").addEventListener("click", () => {
  document.documentElement.requestFullscreen();
  navigator.wakeLock?.request("screen").catch(console.warn); // nobody touches a wall, so it would go to sleep
});
draw(first);
follow(list.dataset.url, first.version, draw, { timed: true, onStatus: showConnection, every: wall.matches ? undefined : 2000 });
followSilentTables(list.dataset.silent, (badgeOf) => {
  silentBadge = badgeOf;
  showPages(() => viewsOf(latest));
});

/** Without reloading, which would leave full screen. */
async function redrawCode() {
  const response = await fetch(location.pathname);
  if (!response.ok) throw new Error(`The scoreboard answered ${response.status}`);
  const code = new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".board-head figure");
  document.querySelector(".board-head figure")?.remove();
  if (code) document.querySelector(".board-head").append(code);
}

// Only a screen on the laptop itself is still in touch after a change of network.
if (["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
  let addresses = 0;
  follow("/address/", null, () => addresses++ && redrawCode(), { every: 5000 });
}

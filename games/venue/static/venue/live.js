// A spectator's view of one game.
import { el } from "../slamopolis/dom.js";
import { drawTable } from "../scoring/table.js";
import { drawClock } from "./clock.js";
import { followSilentTables, showConnection } from "./connection.js";
import { follow } from "../slamopolis/follow.js";

const part = (id) => document.getElementById(id);
const first = JSON.parse(part("state").textContent);
const namesIn = ({ scene }) => JSON.stringify(scene.seats.map(({ name }) => name));

function draw({ status, moves, clock, play }) {
  // The page's heading, with its names, result and badges, is the server's to draw.
  if (status !== first.status || namesIn(play) !== namesIn(first.play)) return location.reload();
  drawTable(part("table"), play.scene, { changed: play.changed });
  drawClock(part("time"), clock);
  const [news, ...earlier] = [...play.latest].reverse();
  part("count").textContent = moves ? `Move ${moves.toLocaleString("en-GB")}` : "";
  part("news").textContent = news ?? "Waiting for the first slam.";
  part("earlier").hidden = !earlier.length;
  const list = part("earlier").querySelector("ol");
  list.start = moves - 1;
  list.replaceChildren(...earlier.map((words) => el("li", "", words)));
}

draw(first);
const playing = first.status === "playing";
if (playing) showConnection("live");
const { silent, game } = part("live").dataset;
followSilentTables(playing && silent, (badgeOf) => part("silent").replaceChildren(badgeOf(game) ?? ""));
const onStatus = (status) => showConnection(status, !playing);
follow(part("live").dataset.url, first.version, draw, playing ? { timed: true, onStatus } : { every: 5000, onStatus });

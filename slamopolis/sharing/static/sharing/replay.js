// An embedded replay: the replay page's table and controls, fed from beside its own address.
import { wireControls } from "../replay/controls.js";
import { FrameLoader } from "../replay/frames.js";
import { drawTable } from "../scoring/table.js";

const part = (id) => document.getElementById(id);
const opening = JSON.parse(part("opening").textContent);
const loader = new FrameLoader({ frames: "frames/", outline: "outline/" }, opening, { frames: draw, outline: outlined, trouble });
const replay = {
  move: opening.frame.move,
  moves: opening.moves,
  get loaded() {
    return loader.frames.has(this.move);
  },
  go(move) {
    this.move = Math.min(Math.max(move, 0), this.moves);
    draw();
    loader.want(this.move);
  },
  landmarks(kind) {
    const starts = (each, index) => (kind === "turn" ? each.turn !== loader.outline[index - 1]?.turn : each.kind === kind);
    return loader.outline.flatMap((each, index) => (starts(each, index) ? [index + 1] : []));
  },
};

function draw() {
  const { move, moves } = replay;
  const frame = loader.frames.get(move);
  const position = move ? `Move ${move} of ${moves}` : "The start";
  part("replay").ariaBusy = !frame;
  part("position").textContent = position;
  Object.assign(part("slider"), { max: moves, value: move, ariaValueText: position });
  part("words").textContent = (frame ?? loader.outline[move - 1])?.words ?? "";
  if (frame) drawTable(part("table"), frame.scene, { changed: frame.changed });
}

function outlined(answer) {
  // The result may have changed, and the server draws that.
  if (answer.ruled) return location.reload();
  replay.moves = loader.moves;
  replay.go(replay.move);
}

function trouble(error) {
  const words = !error ? "" : error.status < 429 ? "No longer shared" : "Offline: trying again";
  Object.assign(part("trouble"), { hidden: !error, textContent: words });
}

wireControls(part("replay"), replay);
replay.go(replay.move);

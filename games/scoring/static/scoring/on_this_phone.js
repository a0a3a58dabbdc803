// Lists the games that this phone keeps. It needs no account, so it serves someone whose link has been revoked.
import { count, el } from "../slamopolis/dom.js";
import { saveFile, startEngine } from "./engine.js";
import { keptGames, keptParts, storedQueue } from "./kept.js";

let engine;

async function save(game, button) {
  button.disabled = true;
  try {
    const call = await (engine ??= startEngine());
    await call("open", { kept: await keptParts(game), writes: storedQueue(game).items.map(({ write }) => write) });
    const { answer, refusal } = await call("export");
    if (refusal) throw new Error(refusal.message);
    saveFile(`${game}.json`, answer);
  } catch (error) {
    engine = null;
    document.getElementById("fault").replaceChildren(el("p", "notice error", "The file could not be made. ", error.message));
  }
  button.disabled = false;
}

function card({ game, title, url, unsent }) {
  const open = Object.assign(el("a", "button primary", "Open the table"), { href: url });
  const file = el("button", "button", "Save as a record file");
  file.addEventListener("click", () => save(game, file));
  const state = el("p", "", unsent ? `${count(unsent, "move")} not sent` : "All its moves are saved.");
  return el("li", "card stack", el("h2", "", title), state, el("div", "cluster", open, unsent > 0 && file));
}

const games = keptGames().sort((one, other) => other.opened - one.opened);
document.getElementById("games").append(...games.map(card));
document.getElementById("none").hidden = games.length > 0;

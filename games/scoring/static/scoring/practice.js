// The practice table. It runs in this browser once the engine has started, and only the latest game is kept.
import { ask, browserStore } from "./connection.js";
import { el } from "../slamopolis/dom.js";
import { keepPage, startEngine } from "./engine.js";
import { onScreen, page, start } from "./entry.js";
import { offerHints } from "./hints.js";
import { storedQueue } from "./kept.js";
import { throughServer } from "./through_server.js";

const root = document.querySelector("#entry");
// A position from a review is kept apart from the latest game, and only a reload goes on with it.
const retry = "retry" in root.dataset;
const NAME = retry ? "slamopolis:retry" : "slamopolis:practice";
const game = retry ? location.pathname + location.search : location.search;
const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
const saved = retry && arrived ? null : browserStore.get(NAME);
const chosen = new URL(root.dataset.session, location).searchParams;
const table = Object.fromEntries([...chosen].map(([name, value]) => [name, Number(value)]));
let call = null;

const starting = startEngine().then((started) => {
  call = started;
  root.dataset.local = "";
  if (!retry) keepPage(root).catch(console.warn);
}, console.warn);

async function askTable(body) {
  if (!call) return ask(root.dataset.session, body);
  try {
    return await call("practise", { ...table, ask: body });
  } catch (error) {
    console.warn(error);
    call = null;
    return askTable(body);
  }
}

async function goOn(memo) {
  const look = { ask: "look", version: 0, memo };
  const result = await askTable(look);
  page.screen = (result.trouble ? await starting.then(() => askTable(look)) : result).answer ?? page.screen;
}

offerHints(page, onScreen);
if (retry) {
  const back = Object.assign(el("a", "", "Back to the review"), { href: root.querySelector(".entry-top a").href });
  onScreen(() => document.getElementById("hint").append(" ", back));
}
onScreen(({ memo }) => browserStore.set(NAME, { game, memo }));
Promise.resolve(saved?.game === game && saved.memo && goOn(saved.memo)).then(() =>
  start(throughServer({ ask: askTable, search: async () => [], queue: storedQueue(null), calm: "Simulated" })),
);

// The practice table. It runs in this browser once the engine has started, and only the latest game is kept.
import { ask, browserStore } from "./connection.js";
import { keepPage, startEngine } from "./engine.js";
import { onScreen, page, start } from "./entry.js";
import { storedQueue } from "./kept.js";
import { throughServer } from "./through_server.js";

const NAME = "slamopolis:practice";
const root = document.querySelector("#entry");
const game = location.search;
const saved = browserStore.get(NAME);
const chosen = new URL(root.dataset.session, location).searchParams;
const table = Object.fromEntries([...chosen].map(([name, value]) => [name, Number(value)]));
let call = null;

const starting = startEngine().then((started) => {
  call = started;
  root.dataset.local = "";
  keepPage(root).catch(console.warn);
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

onScreen(({ memo }) => browserStore.set(NAME, { game, memo }));
Promise.resolve(saved?.game === game && saved.memo && goOn(saved.memo)).then(() =>
  start(throughServer({ ask: askTable, search: async () => [], queue: storedQueue(null), calm: "Simulated" })),
);

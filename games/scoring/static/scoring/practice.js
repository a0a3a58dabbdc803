// The practice table. Its moves live in this browser alone, and only the latest game is kept.
import { onScreen, start } from "./entry.js";
import { browserStore } from "./connection.js";

const NAME = "slamopolis:practice";
const game = location.search;
const saved = browserStore.get(NAME);

onScreen(({ memo }) => browserStore.set(NAME, { game, memo }));
start(saved?.game === game && saved.memo);

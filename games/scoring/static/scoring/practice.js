// The practice table. Its moves live in this browser alone, and only the latest game is kept.
import { onScreen, start } from "./entry.js";
import { kept } from "./link.js";

const NAME = "slamopolis:practice";
const game = location.search;
const saved = kept.get(NAME);

onScreen(({ memo }) => kept.set(NAME, { game, memo }));
start(saved?.game === game && saved.memo);

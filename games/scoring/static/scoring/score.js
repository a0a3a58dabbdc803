// The entry page of a stored game, which also follows what other devices record.
import { follow } from "../slamopolis/follow.js";
import { guardAgainstReloads } from "./reloads.js";
import { catchUp, checkOffers, onScreen, showStatus, start } from "./entry.js";

const CHECK_EVERY_MS = 4000;

const root = document.querySelector("#entry");
const following = follow(root.dataset.follow, 0, catchUp, { onStatus: showStatus });
onScreen(({ version }) => following.seen(version));
// Neither a corrected Kap nor a revoked link changes the game's version, and anyone may follow a public game.
const check = () => document.hidden || checkOffers();
setInterval(check, CHECK_EVERY_MS);
document.addEventListener("visibilitychange", check);
guardAgainstReloads(root);
start();

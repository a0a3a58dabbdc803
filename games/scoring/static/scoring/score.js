// The entry page of a stored game, which also follows what other devices record.
import { follow } from "../venue/follow.js";
import { guardAgainstReloads } from "./cut_off.js";
import { catchUp, onScreen, showStatus, start } from "./entry.js";

const root = document.querySelector("#entry");
const following = follow(root.dataset.follow, 0, catchUp, { onStatus: showStatus });
onScreen(({ version }) => following.seen(version));
guardAgainstReloads(root);
start();

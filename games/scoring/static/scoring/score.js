// The entry page of a stored game, which also follows what other devices record.
import { follow } from "../venue/follow.js";
import { catchUp, onScreen, showStatus, start } from "./entry.js";

const following = follow(document.querySelector("#entry").dataset.follow, 0, catchUp, { onStatus: showStatus });
onScreen(({ version }) => following.seen(version));
start();

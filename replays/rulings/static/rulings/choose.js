// Pressing a Kap on the table opens the form for its values.
import { drawTable, drawnKaps } from "../scoring/table.js";
import { changed, element, scene } from "../disputes/drawings.js";

function correct(kap) {
  const url = new URL(document.getElementById("kap-page").href);
  url.searchParams.set("kap", kap.id);
  location.assign(url);
}

if (element) drawTable(element, scene, { changed, selectable: drawnKaps(scene), onKap: correct });

const current = document.querySelector(".move-list [aria-current=true]");
if (current) {
  const list = current.closest("ol");
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
}

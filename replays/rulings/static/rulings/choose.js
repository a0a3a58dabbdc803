// Pressing a Kap on the table opens the form for its values.
import { drawTable } from "../scoring/table.js";
import { changed, element, kapsIn, scene } from "./pressable.js";

function correct(kap) {
  const url = new URL(document.getElementById("kap-page").href);
  url.searchParams.set("kap", kap.id);
  location.assign(url);
}

if (element) drawTable(element, scene, { changed, selectable: kapsIn(scene), onKap: correct });

const current = document.querySelector(".move-list [aria-current=true]");
if (current) {
  const list = current.closest("ol");
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
}

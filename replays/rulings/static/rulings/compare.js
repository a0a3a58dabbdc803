// Steps both tables together through the rows on the page, and loads the page anew to go beyond them.
import { drawTable } from "../scoring/table.js";

const stepping = JSON.parse(document.getElementById("stepping").textContent);
const rows = [...document.querySelectorAll(".pairs a")];
const buttons = [...document.querySelectorAll("[data-go]")];
let at;

/** A row of this page, or the step id of one beyond it, or null. */
function target(go) {
  const [way, unit] = go.split(" ");
  const ahead = way === "later" ? rows.slice(at + 1) : rows.slice(0, at).reverse();
  return ahead.find((row) => unit === "move" || row.dataset.how) ?? stepping[way][unit];
}

function show(index) {
  at = index;
  const row = rows[at];
  for (const side of ["recorded", "ruled"]) {
    const { scene, changed } = stepping[side][at];
    drawTable(document.querySelector(`[data-table=${side}]`), scene, { changed });
    document.querySelector(`[data-words=${side}]`).textContent = row.querySelector(`[data-side=${side}]`).textContent;
  }
  for (const each of rows) each.setAttribute("aria-current", each === row);
  for (const button of buttons) button.disabled = !target(button.dataset.go);
  document.getElementById("where").textContent = row.querySelector(".how")?.textContent ?? "The same move in both";
}

function move(to) {
  if (typeof to === "string") {
    const url = new URL(rows[at].href);
    url.searchParams.set("step", to);
    url.hash = "where";
    location.assign(url);
  } else if (to) {
    show(rows.indexOf(to));
    history.replaceState(null, "", to.href);
  }
}

for (const button of buttons) button.addEventListener("click", () => move(target(button.dataset.go)));
for (const row of rows) {
  row.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(row);
    document.querySelector(".sides").scrollIntoView();
  });
}
document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "earlier", ArrowRight: "later" }[event.key];
  if (!way || event.altKey || event.metaKey || event.target.matches("select")) return;
  event.preventDefault();
  move(target(`${way} ${event.shiftKey ? "difference" : "move"}`));
});

show(stepping.at);

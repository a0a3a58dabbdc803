// Fills a tube from the catalogue. Each Kap in it is a `count-<id>` field of the form.
import { count, el } from "../slamopolis/dom.js";

const SHOWN = 60;
const part = (id) => document.getElementById(id);
const form = part("tube");
const most = Number(form.dataset.most);
const fields = new Map();
const tallies = new Map();

const face = (kap) => [el("span", `disc ${kap.kind}`, `${kap.attack}/${kap.defense}`), el("span", "kap-words", kap.name)];
const held = (id) => fields.get(id)?.valueAsNumber || 0;

function button(label, press, ...children) {
  const element = el("button", "button", ...children);
  element.type = "button";
  element.setAttribute("aria-label", label);
  element.addEventListener("click", press);
  return element;
}

function recount() {
  const total = [...fields.keys()].reduce((sum, id) => sum + held(id), 0);
  part("total").textContent = `${count(total, "Kap")}${total > most ? `: ${most} at most` : ""}`;
  part("held-note").hidden = fields.size > 0;
  for (const [id, tally] of tallies) tally.textContent = held(id) ? `×${held(id)}` : "";
}

/** A row stays at 0 until the tube is saved, so that a slip of the thumb is one tap to mend. */
function add(kap, more) {
  if (!fields.has(kap.id)) {
    const field = Object.assign(el("input"), { type: "number", name: `count-${kap.id}`, min: 0, max: most });
    field.setAttribute("aria-label", `How many of ${kap.name}`);
    field.addEventListener("input", recount);
    fields.set(kap.id, field);
    const step = (sign, by, word) => button(`One ${word} ${kap.name}`, () => add(kap, by), sign);
    part("held").append(el("li", "", face(kap), step("−", -1, "fewer"), field, step("+", 1, "more")));
  }
  fields.get(kap.id).value = Math.max(held(kap.id) + more, 0);
  recount();
}

function tile(kap) {
  tallies.set(kap.id, el("b"));
  return button(`Add ${kap.name}, ${kap.attack}/${kap.defense}`, () => add(kap, 1), face(kap), tallies.get(kap.id));
}

async function find() {
  const q = part("find").value;
  const response = await fetch(`${form.dataset.kaps}?${new URLSearchParams({ q, limit: SHOWN })}`).catch(() => null);
  if (!response?.ok) return void (part("found-note").textContent = "The catalogue cannot be reached. Search again.");
  const { results, next } = await response.json();
  if (q !== part("find").value) return;
  tallies.clear();
  part("found").replaceChildren(...results.map(tile));
  const nothing = q ? "No Kap matches." : "";
  part("found-note").textContent = next ? `These are the first ${SHOWN}. Search for the others.` : results.length ? "" : nothing;
  recount();
}

for (const kap of JSON.parse(part("contents").textContent)) add(kap, kap.count);
part("find").addEventListener("input", find);
part("find").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  part("found").firstElementChild?.click();
});
recount();
find();

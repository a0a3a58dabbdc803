// Fills the new-game form by taps, and offers each known player their tubes.
const seats = document.getElementById("seats");
const size = document.getElementById("id_tube_size");
const regulars = [...seats.querySelectorAll(".regulars button")];
const rows = [...seats.querySelectorAll(".seat-row")].map((row) => ({
  name: row.querySelector("[type=text]"),
  toss: row.querySelector("[type=radio]"),
  select: row.querySelector("select"),
  note: row.querySelector(".help"),
  chosen: row.querySelector("select").dataset.chosen,
  tubes: [],
}));
const typed = (row) => row.name.value.trim();
const rowOf = (name) => rows.find((row) => typed(row) === name);
const chosenTube = (row) => row.tubes.find((tube) => tube.id === row.select.value);
const firstNamed = () => rows.find(typed) ?? rows[0];
let tossMarked = !firstNamed().toss.checked;

function drawTubes(row) {
  const options = row.tubes.map((tube) => new Option(`Tube: ${tube.name} (${tube.size} Kaps)`, tube.id));
  row.select.replaceChildren(...options, ...(options.length ? [new Option("No registered tube", "none")] : []));
  row.select.hidden = !options.length;
  row.select.value = row.chosen || (row.tubes.find((tube) => tube.size === size.valueAsNumber)?.id ?? "none");
  const tube = chosenTube(row);
  const differs = tube && tube.size !== size.valueAsNumber;
  const warning = differs ? `This tube has ${tube.size} Kaps, but the game is set to ${size.value}.` : "";
  if (row.tubes.length) row.note.textContent = warning;
}

function choseTube(row) {
  row.chosen = row.select.value;
  const held = chosenTube(row)?.size;
  if (held >= Number(size.min)) size.value = held;
  rows.forEach(drawTubes);
}

async function lookUp(row) {
  const name = typed(row);
  for (const button of regulars) button.setAttribute("aria-pressed", Boolean(rowOf(button.textContent)));
  row.tubes = [];
  row.note.textContent = "";
  drawTubes(row);
  if (!name) return;
  // Without an answer the form still works: the server then takes each player's usual tube.
  const response = await fetch(`${seats.dataset.lookUp}?${new URLSearchParams({ name })}`).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer || name !== typed(row)) return;
  document.getElementById("known-players").replaceChildren(...answer.like.map((each) => new Option(each)));
  row.note.textContent = answer.known ? "" : "A new player, who will be added to the league.";
  row.tubes = answer.tubes;
  drawTubes(row);
}

function renamed(row) {
  row.chosen = "";
  if (!tossMarked) firstNamed().toss.checked = true;
  lookUp(row);
}

for (const button of regulars) {
  button.addEventListener("click", () => {
    const seated = rowOf(button.textContent);
    const row = seated ?? rowOf("");
    if (!row) return;
    row.name.value = seated ? "" : button.textContent;
    renamed(row);
  });
}
for (const row of rows) {
  row.name.addEventListener("input", () => renamed(row));
  row.toss.addEventListener("click", () => (tossMarked = true));
  row.select.addEventListener("change", () => choseTube(row));
  lookUp(row);
}
size.addEventListener("input", () => rows.forEach(drawTubes));

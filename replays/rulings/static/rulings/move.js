// Ties a move's form to the drawn table: pressing a Kap or a stack fills in the form, and the form marks the table.
import { drawTable, stackKey } from "../scoring/table.js";
import { element, scene } from "../disputes/drawings.js";

const form = document.getElementById("move-form");
const all = (selector, within = form) => [...within.querySelectorAll(selector)];
const boxes = all("input.kap-choices");
const fields = all("[data-kap]");
const stackFields = all("[data-stack-of]");
const idOf = (control) => decodeURIComponent((control.dataset.kap ?? control.value).slice(1));
const seatOf = (stackField) => form.elements[stackField.dataset.stackOf].selectedIndex;
const moved = (field) => field.value !== (field.dataset.usual ?? "");

function onKap({ id }) {
  const box = boxes.find((each) => idOf(each) === id);
  if (box) return box.click();
  const field = fields.find((each) => idOf(each) === id);
  field.closest("details")?.setAttribute("open", "");
  field.focus();
}

function onStack(seat, number) {
  stackFields.find((field) => seatOf(field) === seat).value = number;
  draw();
}

function draw() {
  const stacks = stackFields.map(seatOf).flatMap((seat) => scene.seats[seat].armory.map((stack) => stackKey(seat, stack.number)));
  const selected = [
    ...[...boxes.filter((box) => box.checked), ...fields.filter(moved)].map(idOf),
    ...stackFields.map((field) => stackKey(seatOf(field), field.value)),
  ];
  drawTable(element, scene, { selectable: [...[...boxes, ...fields].map(idOf), ...stacks], selected, onKap, onStack });
}

// Not on "change", which a number field sends on losing the focus: redrawing then would swallow the press on the table.
form.addEventListener("input", ({ target }) => {
  if ("all" in target.dataset && target.value) for (const field of all("[data-kap]", target.closest("details"))) field.value = target.value;
  draw();
});

// A long game has more Kaps than a request may have fields, so only those that move are sent.
form.addEventListener("formdata", ({ formData }) => {
  for (const field of all("[data-usual]")) if (!moved(field)) formData.delete(field.name);
});

const adder = form.querySelector("[data-add-row]");
const spare = () => form.querySelector("[data-spare][hidden]");
if (adder) {
  adder.hidden = !spare();
  adder.addEventListener("click", () => {
    const row = spare();
    row.hidden = false;
    row.elements[0].focus();
    adder.hidden = !spare();
  });
}

draw();

// Draws each <div data-drawing="…">, which names a json_script made by `drawing.drawing`.
import { drawTable } from "../scoring/table.js";

for (const element of document.querySelectorAll("[data-drawing]")) {
  const { scene, changed } = JSON.parse(document.getElementById(element.dataset.drawing).textContent);
  drawTable(element, scene, { changed });
}

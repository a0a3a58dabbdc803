// Draws the table of disputes/drawing.html. A page that makes it pressable draws it again.
import { drawTable } from "../scoring/table.js";

export const element = document.querySelector("[data-drawing]");
export const { scene, changed } = JSON.parse(document.getElementById("drawing")?.textContent ?? "{}");
if (element) drawTable(element, scene, { changed });

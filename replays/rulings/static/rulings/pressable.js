export const { scene, changed } = JSON.parse(document.getElementById("drawing")?.textContent ?? "{}");
export const element = document.querySelector("[data-drawing]");

/** The ids of all the Kaps that are drawn. */
export function kapsIn(part) {
  if (!part || typeof part !== "object") return [];
  return "id" in part && "defense" in part ? [part.id] : Object.values(part).flatMap(kapsIn);
}

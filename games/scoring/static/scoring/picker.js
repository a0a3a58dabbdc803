// Naming a Kap: from a list, by its points, or in full.
// A `chooser` has the owner's `seat`, the `picks` so far, `add(kap)`, and `takeBack(index)` if it takes several.
import { FIRST_KEYS, button, kapButton, primary } from "./controls.js";
import { afterPaint, el } from "../slamopolis/dom.js";

const IN_SIGHT = 24;
const drawnInFull = new WeakSet();

const sameKap = (one, other) => ["name", "attack", "defense"].every((field) => one[field] === other[field]);
export const face = (seat, kap) => ({ ...kap, seat, action: kap.kind === "action" });

/** A pick as a move holds it. */
export const recorded = ({ name, attack, defense, kind, statement }, id) => ({
  id,
  name,
  attack,
  defense,
  kind: kind === "action" ? kind : undefined,
  statement: statement || undefined,
});

function tile(page, chooser, offer) {
  const taken = chooser.picks.filter((kap) => sameKap(kap, offer)).length;
  const spare = (offer.left ?? Infinity) - taken;
  const last = chooser.picks.map((kap) => sameKap(kap, offer)).lastIndexOf(true);
  const run = () => (spare > 0 ? chooser.add(offer) : chooser.takeBack(last));
  const element = kapButton(page, face(chooser.seat, offer), {
    id: `offer:${offer.attack}/${offer.defense}:${offer.name}`,
    pressed: taken > 0,
    run,
  });
  if (offer.left > 1) element.append(el("span", "tile-left", `×${spare}`));
  if (offer.photo)
    element.prepend(Object.assign(el("img", "tile-photo"), { src: offer.photo, alt: "", loading: "lazy" }));
  return element;
}

/** "53", "5/3" and "5 3" all mean Attack 5 and Defense 3. */
function pointsIn(text) {
  const found = text.match(/^(\d)(\d)$/) ?? text.match(/^(\d{1,2})[ /](\d{1,2})$/);
  return found && { name: "", attack: +found[1], defense: +found[2] };
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function matching(offers, search) {
  const text = plain(search.trim());
  const points = pointsIn(text);
  const fits = (offer) =>
    points ? offer.attack === points.attack && offer.defense === points.defense : `${offer.attack}` === text;
  return offers.filter((offer) => fits(offer) || plain(offer.name).includes(text));
}

/** `beside` goes next to the search box. */
export function picker(page, chooser, offers, beside) {
  const { draft } = page;
  const byPoints = [...offers].sort((one, other) => one.attack - other.attack || one.defense - other.defense);
  const found = matching(byPoints, draft.search ?? "");
  // The catalogue is asked too, for a Kap from outside the tube or beyond the part of it that is listed.
  const further = page.searched(draft.search?.trim()).filter((far) => !offers.some((near) => sameKap(near, far)));
  const tiles = (kaps) => kaps.map((offer) => tile(page, chooser, offer));
  const note = (words) => el("p", "muted small", words);
  // The rows that are out of sight wait until the move has been shown.
  const later = found.length > IN_SIGHT && !drawnInFull.has(draft);
  if (later) afterPaint(() => drawnInFull.add(draft) && page.redrawSoon());
  const grid = el(
    "div",
    "picker tiles",
    tiles(later ? found.slice(0, IN_SIGHT) : found),
    further.length > 0 && offers[0].left > 0 && note("Not in this player’s tube. It is recorded, and flagged for the referee:"),
    tiles(further),
    !found.length && !further.length && note("No such Kap here. Add it as another Kap."),
  );
  // It keeps its height while it is searched, so that the box stays under the thumb.
  if (draft.height) grid.style.minHeight = `${draft.height}px`;
  const search = Object.assign(el("input", "search"), {
    type: "search",
    value: draft.search ?? "",
    placeholder: "Name, or 53 for 5/3",
    autocomplete: "off",
    maxLength: 200,
  });
  search.dataset.key = "search";
  search.setAttribute("aria-label", "Find a Kap by name or points");
  search.oninput = ({ target }) => page.change({ search: target.value, height: target.parentNode.nextSibling.offsetHeight });
  search.onkeydown = (event) => {
    const text = draft.search?.trim();
    if (event.key !== "Enter" || !text) return;
    event.preventDefault();
    const free = (offer) => chooser.picks.filter((kap) => sameKap(kap, offer)).length < (offer.left ?? Infinity);
    const kap = found.find(free) ?? further[0] ?? pointsIn(text);
    if (kap) chooser.add(kap);
  };
  return [el("div", "search-row", search, beside), grid];
}

/** `asking` is the question for the first of the two taps, and `beside` goes with the pad's other buttons. */
export function pad(page, chooser, asking, beside) {
  const { draft } = page;
  const press = (digit) => {
    if (draft.attack !== undefined) {
      draft.pad = false;
      return chooser.add({ name: "", attack: draft.attack, defense: digit, kind: draft.action ? "action" : undefined });
    }
    page.change({ attack: digit });
  };
  const begun = draft.attack !== undefined;
  return [
    el(
      "div",
      "pad-head",
      el("strong", "", begun ? `Attack ${draft.attack}. Now its Defense:` : asking),
      begun &&
        button("Clear", {
          id: "clear",
          key: "Escape",
          kind: "small quiet",
          run: () => page.change({ attack: undefined }),
        }),
    ),
    el(
      "div",
      begun ? "pad second" : "pad",
      [...FIRST_KEYS].map((digit) => button(digit, { id: `digit:${digit}`, key: digit, run: () => press(+digit) })),
    ),
    el(
      "div",
      "actions",
      button("★ Action Kap", {
        id: "action-kap",
        key: "*",
        pressed: Boolean(draft.action),
        run: () => page.change({ action: !draft.action }),
      }),
      button("Name, or 10 and up…", {
        id: "details",
        key: "n",
        run: () => page.change({ details: { attack: draft.attack ?? "", action: draft.action } }, "field:attack"),
      }),
      beside,
    ),
  ];
}

export function detailsPanel(page, chooser, title) {
  const { details } = page.draft;
  const field = (name, label, attributes) => {
    const input = Object.assign(el("input"), { value: details[name] ?? "", autocomplete: "off", ...attributes });
    const tick = input.type === "checkbox";
    input.dataset.key = `field:${name}`;
    input.oninput = ({ target }) => (details[name] = tick ? target.checked : target.value);
    return tick ? el("label", "check", input, label) : el("label", "field", label, input);
  };
  const points = { type: "number", min: 0, max: 99, required: true, inputMode: "numeric" };
  const form = el(
    "form",
    "details",
    field("attack", "Attack", points),
    field("defense", "Defense", points),
    field("name", "Name, if you know it", { maxLength: 200 }),
    field("action", "It is an Action Kap", { type: "checkbox", checked: Boolean(details.action) }),
    field("statement", "An Action Kap’s printed statement, if any", { maxLength: 2000 }),
  );
  const run = () => {
    if (!document.querySelector("#dock .details").reportValidity()) return;
    const statement = details.statement?.trim();
    page.draft.pad = false;
    const kind = details.action || statement ? "action" : undefined;
    chooser.add({
      name: details.name?.trim() ?? "",
      attack: +details.attack,
      defense: +details.defense,
      kind,
      statement,
    });
  };
  return {
    title,
    help: "Only its points are needed. It can be named later.",
    body: [form],
    actions: [button("Back", { id: "back", key: "Escape", run: () => page.change({ details: undefined }) })],
    primary: primary("Add this Kap", { run }),
  };
}

// A Basestack slam: which Kaps flipped, from the picker or by their points.
import { FIRST_KEYS, button, control, kapButton, primary, ready } from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { drawKap } from "./table.js";
import { buildInstead, openings } from "./turn.js";

const sameKap = (one, other) => ["name", "attack", "defense"].every((field) => one[field] === other[field]);
const face = (page, kap) => ({ ...kap, seat: page.prompt.seat, action: kap.kind === "action" });
const picks = (page) => (page.draft.picks ??= []);

function add(page, kap) {
  if (picks(page).length < page.prompt.slam.size) picks(page).push(kap);
  else page.tell("warning", `The Basestack holds only ${count(page.prompt.slam.size, "Kap")}.`);
  Object.assign(page.draft, { attack: undefined, action: false, details: undefined, search: "" });
  page.redraw();
}

function takeBack(page, index) {
  picks(page).splice(index, 1);
  page.redraw();
}

function tray(page) {
  const last = picks(page).length - 1;
  const caps = picks(page).map((kap, index) => {
    const cap = drawKap(face(page, kap), page.scene, "button");
    cap.setAttribute("aria-label", `Take back ${cap.title}`);
    return control(cap, { id: `pick:${index}`, key: index === last && "Backspace", run: () => takeBack(page, index) });
  });
  while (caps.length < page.prompt.slam.size) caps.push(el("span", "kap-slot"));
  return el("div", "tray", caps);
}

function tile(page, offer) {
  const taken = picks(page).filter((kap) => sameKap(kap, offer)).length;
  const spare = (offer.left ?? Infinity) - taken;
  const run = () =>
    spare > 0
      ? add(page, offer)
      : takeBack(
          page,
          picks(page).findLastIndex((kap) => sameKap(kap, offer)),
        );
  const element = kapButton(page, face(page, offer), {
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

const swap = (page, label) => button(label, { id: "pad", key: "+", run: () => page.change({ pad: !page.draft.pad }) });

function picker(page, offers) {
  const { draft } = page;
  const byPoints = [...offers].sort((one, other) => one.attack - other.attack || one.defense - other.defense);
  const grid = el("div", "tiles picker");
  grid.dataset.scrolls = "picker";
  const found = () => matching(byPoints, draft.search ?? "");
  // The catalogue is asked too, for a Kap from outside the tube or beyond the part of it that is listed.
  const further = () =>
    page.searched(draft.search?.trim(), fill).filter((far) => !offers.some((near) => sameKap(near, far)));
  const fill = () => {
    const outside = further().map((offer) => tile(page, offer));
    const warning =
      outside.length > 0 &&
      offers[0].left &&
      el("p", "muted small", "Not in this player’s tube. It is recorded, and flagged for the referee:");
    grid.replaceChildren(...[...found().map((offer) => tile(page, offer)), warning, ...outside].filter(Boolean));
    if (!grid.children.length) grid.append(el("p", "muted small", "No such Kap here. Add it as another Kap."));
  };
  const search = Object.assign(el("input", "search"), {
    type: "search",
    value: draft.search ?? "",
    placeholder: "Name, or 53 for 5/3",
    autocomplete: "off",
    maxLength: 200,
  });
  search.dataset.key = "search";
  search.setAttribute("aria-label", "Find a Kap by name or points");
  search.addEventListener("input", () => {
    draft.search = search.value;
    // It keeps its height while it is searched, so that the box stays under the thumb.
    grid.style.minHeight = `${grid.offsetHeight}px`;
    fill();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !search.value.trim()) return;
    event.preventDefault();
    const free = (offer) => picks(page).filter((kap) => sameKap(kap, offer)).length < (offer.left ?? Infinity);
    const kap = found().find(free) ?? further()[0] ?? pointsIn(search.value.trim());
    if (kap) add(page, kap);
  });
  fill();
  return [el("div", "search-row", search, swap(page, "Another Kap…")), grid];
}

function pad(page, listed) {
  const { draft } = page;
  const press = (digit) => {
    if (draft.attack !== undefined) {
      draft.pad = false;
      return add(page, { name: "", attack: draft.attack, defense: digit, kind: draft.action ? "action" : undefined });
    }
    page.change({ attack: digit });
  };
  const begun = draft.attack !== undefined;
  return [
    el(
      "div",
      "pad-head",
      el(
        "strong",
        "",
        begun
          ? `Attack ${draft.attack}. Now its Defense:`
          : picks(page).length
            ? "Another Kap’s Attack:"
            : "A flipped Kap’s Attack:",
      ),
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
      listed && swap(page, "The list"),
    ),
  ];
}

function detailsPanel(page) {
  const { details } = page.draft;
  const field = (name, label, attributes) => {
    const input = Object.assign(el("input"), { value: details[name] ?? "", autocomplete: "off", ...attributes });
    const tick = input.type === "checkbox";
    input.dataset.key = `field:${name}`;
    input.addEventListener("input", () => (details[name] = tick ? input.checked : input.value));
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
    if (!form.reportValidity()) return;
    const statement = details.statement?.trim();
    page.draft.pad = false;
    const kind = details.action || statement ? "action" : undefined;
    add(page, {
      name: details.name?.trim() ?? "",
      attack: +details.attack,
      defense: +details.defense,
      kind,
      statement,
    });
  };
  return {
    title: "A Kap that flipped",
    help: "Only its points are needed. It can be named later.",
    body: [form],
    actions: [button("Back", { id: "back", key: "Escape", run: () => page.change({ details: undefined }) })],
    primary: primary("Add this Kap", { run }),
  };
}

function send(page) {
  const { slam, seat } = page.prompt;
  const flipped = picks(page).map(({ name, attack, defense, kind, statement }, index) => ({
    id: slam.ids[index],
    name,
    attack,
    defense,
    kind: kind === "action" ? kind : undefined,
    statement: statement || undefined,
  }));
  const listed = flipped.map((kap) => kap.name || `${kap.attack}/${kap.defense}`).join(", ");
  page.record([{ move: "slam", player: page.id(seat), flipped }], `${page.name(seat)}’s slam flips ${listed}`);
}

/** At the practice table the slam is thrown first, and then entered as a real one would be. */
export function throwPanel(page, panel, fall) {
  const run = () => page.change({ thrown: true, picks: [...fall] });
  return { ...panel, help: "", body: [], primary: primary("Throw the Slammer", { note: "simulated", run }) };
}

export const thrownHelp = (fall) =>
  `Simulated slam: ${fall.length ? `${count(fall.length, "Kap")} flipped, and ${fall.length > 1 ? "are" : "is"} tapped for you` : "nothing flipped"}.`;

export function slamPanel(page) {
  const { draft, prompt, screen } = page;
  const { slam } = prompt;
  if (draft.details) return detailsPanel(page);
  const offers = page.offers(prompt.seat);
  const flipped = picks(page).length;
  const others = [
    ...openings(page),
    ...(slam.extra ? [buildInstead(page), prompt.end && ready(page, prompt.end, { id: "end", key: "c" })] : []),
  ];
  const panel = {
    title: `${page.name(prompt.seat)} ${slam.extra ? "may slam again" : "to slam"}`,
    rule: slam.extra ? "2.2" : "2.1",
    actions: others,
  };
  if (screen.coach && !draft.thrown) return throwPanel(page, panel, screen.coach.flips);
  const byPad = draft.pad || offers?.length === 0;
  const stay = slam.miss_and_stay && ready(page, slam.miss_and_stay, { id: "stay", key: "k" });
  // They stay in place once a Kap is picked, so that the picker does not move under the thumb.
  const actions = [...(screen.coach ? [] : others), stay].filter(Boolean);
  const disabled = byPad && draft.attack !== undefined;
  for (const action of actions) action.disabled = disabled || flipped > 0;
  return {
    ...panel,
    help: screen.coach
      ? thrownHelp(screen.coach.flips)
      : flipped
        ? "Wrong one? Tap it in this row to take it back."
        : `${byPad ? "Enter" : "Tap"} each Kap that landed face down.`,
    body: [
      tray(page),
      byPad
        ? pad(page, offers?.length > 0)
        : offers
          ? picker(page, offers)
          : el("p", "picker muted", "Fetching the Kaps…"),
    ],
    actions,
    primary: flipped
      ? primary(`${flipped} flipped`, { note: "Record the slam", disabled, run: () => send(page) })
      : ready(page, slam.miss, { disabled }, primary),
  };
}

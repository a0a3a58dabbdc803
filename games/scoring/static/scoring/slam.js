// A Basestack slam: which Kaps flipped, from the picker or by their points.
import { button, control, primary, ready } from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { detailsPanel, face, pad, picker, recorded } from "./picker.js";
import { drawKap } from "./table.js";
import { buildInstead, openings } from "./turn.js";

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
    const cap = drawKap(face(page.prompt.seat, kap), page.scene, "button");
    cap.setAttribute("aria-label", `Take back ${cap.title}`);
    return control(cap, { id: `pick:${index}`, key: index === last && "Backspace", run: () => takeBack(page, index) });
  });
  while (caps.length < page.prompt.slam.size) caps.push(el("span", "kap-slot"));
  return el("div", "tray", caps);
}

const swap = (page, label) => button(label, { id: "pad", key: "+", run: () => page.change({ pad: !page.draft.pad }) });

function send(page) {
  const { slam, seat } = page.prompt;
  const flipped = picks(page).map((kap, index) => recorded(kap, slam.ids[index]));
  const listed = flipped.map((kap) => kap.name || `${kap.attack}/${kap.defense}`).join(", ");
  page.record([{ move: "slam", player: page.id(seat), flipped }], `${page.name(seat)}’s slam flips ${listed}`);
}

/** At the practice table the slam is thrown first, and then entered as a real one would be. */
export function throwPanel(page, panel, fall) {
  const run = () => page.change({ thrown: true, picks: [...fall] });
  return { ...panel, help: "", body: [], primary: primary("Slam!", { note: "a simulated throw", run }) };
}

export const thrownHelp = (fall) =>
  `Simulated slam: ${fall.length ? `${count(fall.length, "Kap")} flipped, and ${fall.length > 1 ? "are" : "is"} tapped for you` : "nothing flipped"}.`;

export function slamPanel(page) {
  const { draft, prompt, screen } = page;
  const { slam } = prompt;
  const chooser = {
    seat: prompt.seat,
    picks: picks(page),
    add: (kap) => add(page, kap),
    takeBack: (index) => takeBack(page, index),
  };
  if (draft.details) return detailsPanel(page, chooser, "A Kap that flipped");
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
        ? pad(page, chooser, `${flipped ? "Another" : "A flipped"} Kap’s Attack:`, offers?.length > 0 && swap(page, "The list"))
        : offers
          ? picker(page, chooser, offers, swap(page, "Another Kap…"))
          : el("p", "picker muted", "Fetching the Kaps…"),
    ],
    actions,
    primary: flipped
      ? primary(`${flipped} flipped`, { note: "Record the slam", disabled, run: () => send(page) })
      : ready(page, slam.miss, { disabled }, primary),
  };
}

// A slam at the Battlestack.
import { SIDE_KEYS, kapButton, primary, toggled, who } from "./controls.js";
import { count, el } from "../slamopolis/dom.js";
import { throwPanel, thrownHelp } from "./slam.js";

export function battleSlamPanel(page) {
  const { draft, prompt, screen } = page;
  const { sides } = page.scene.battle;
  const name = page.name(prompt.seat);
  const panel = { title: `${name} slams the Battlestack`, rule: "5.1" };
  if (screen.coach && !draft.thrown) return throwPanel(page, panel, screen.coach.battle_flips);
  const flipped = draft.picks ?? [];
  const flip = (kap) => page.change({ picks: toggled(flipped, kap.id) });
  const row = (side, index) => [
    who(page, side.seat, side.unflipped.length ? "" : "has none left in the stack"),
    el(
      "div",
      "tiles",
      side.unflipped.map((kap, place) =>
        kapButton(page, kap, { key: SIDE_KEYS[index][place], pressed: flipped.includes(kap.id), run: () => flip(kap) }),
      ),
    ),
  ];
  const run = () =>
    page.record(
      [{ move: "battle_slam", player: page.id(prompt.seat), flipped }],
      `${name}’s slam at the Battlestack flips ${count(flipped.length, "Kap")}`,
    );
  return {
    ...panel,
    help: screen.coach ? thrownHelp(screen.coach.battle_flips) : "Tap each Kap that landed face down, whoever owns it.",
    body: sides.map(row),
    primary: flipped.length
      ? primary(`${flipped.length} flipped`, { note: "Record the slam", run })
      : primary("Missed", { note: "Nothing flipped", run }),
    table: { selectable: sides.flatMap((side) => side.unflipped.map((kap) => kap.id)), selected: flipped, onKap: flip },
  };
}

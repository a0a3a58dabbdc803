// Finishing with the score alone. It has its own pad, as a phone's keyboard would cover the button that confirms.
import { FIRST_KEYS, button, confirm, control, primary, verdict } from "./controls.js";
import { el } from "../slamopolis/dom.js";
import { drawCap } from "./table.js";

const MOST_DIGITS = 4;

export function finalScorePanel(page) {
  const { seats } = page.scene;
  const { scores = seats.map(() => ""), seat = 0, fresh } = page.draft;
  const enter = (digits) => page.change({ scores: scores.map((each, at) => (at === seat ? digits : each)), fresh: false });
  const choose = (at) => page.change({ seat: at, fresh: true });
  const type = (digit) => enter(`${+`${fresh ? "" : scores[seat]}${digit}`}`.slice(0, MOST_DIGITS));
  const player = ({ name }, at) =>
    control(el("button", "button final-score", drawCap(page.scene, at), el("small", "", name), el("b", "", scores[at] || "–")), {
      id: `score:${at}`,
      pressed: at === seat,
      run: () => choose(at),
    });
  const next = scores.findIndex((each, at) => !each && at !== seat);
  const move = { move: "final_score", scores: Object.fromEntries(scores.map((each, at) => [page.id(at), +each])) };
  const preview = scores.every(Boolean) && page.preview(move);
  return {
    title: "Finish with the score alone",
    seat,
    rule: "9.6",
    pending: preview.pending,
    help: `Count each Winner’s Circle at the end.`,
    body: [
      el("div", "final-scores", seats.map(player)),
      preview ? verdict(page, preview) : el("p", "verdict muted", "The moves so far are kept. To change a score, tap it."),
      el("div", "pad", [...FIRST_KEYS].map((digit) => button(digit, { id: `digit:${digit}`, key: digit, run: () => type(digit) }))),
    ],
    cancel: () => page.open(null),
    primary:
      next < 0
        ? confirm(page, "Finish", preview, "with this score")
        : primary("Next", { note: page.name(next), disabled: !scores[seat], run: () => choose(next) }),
  };
}

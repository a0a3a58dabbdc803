// The practice table's Hint button, which shows the analyst's move in place of the tip.
import { button } from "./controls.js";
import { el } from "../slamopolis/dom.js";
import { drawKap } from "./table.js";

export function offerHints(page, onScreen) {
  const tip = document.getElementById("hint");
  const answer = el("div", "suggestion");
  answer.setAttribute("role", "status");
  const asker = button("Hint", { id: "hint", kind: "small", run: ask });
  const coach = el("div", "coach");
  tip.replaceWith(coach);
  coach.append(tip, answer, asker);
  let question = null;

  function show(...parts) {
    answer.replaceChildren(...parts.filter(Boolean));
    coach.classList.toggle("asked", parts.length > 0);
  }

  async function ask() {
    const mine = (question = {});
    show(el("p", "", "The analyst is thinking…"));
    const { answer: found, refusal } = await page.ask({ ask: "hint" });
    if (question !== mine) return;
    if (!found) return show(el("p", "", refusal?.message ?? "There is no connection. Try again in a moment."));
    const run = () => {
      page.record(found.moves, "The hint");
      document.getElementById("dock").focus({ preventScroll: true });
    };
    const play = found.moves.length > 0 && button("Play it", { id: "play-hint", kind: "small", run });
    const kaps = found.kaps.map((kap) => drawKap(kap, page.scene));
    show(el("p", "", el("strong", "", "Hint: "), found.text), play && el("div", "kaps", kaps, play));
  }

  onScreen((screen) => {
    question = null;
    asker.hidden = !screen.prompt;
    show();
  });
}

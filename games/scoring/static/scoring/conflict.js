// Two lines of moves that part, side by side, for the scorekeeper to choose between.
import { button, primary } from "./controls.js";
import { el } from "../slamopolis/dom.js";

const CHOICES = { ours: "Keep this phone’s", theirs: "Keep the saved ones", both: "Keep both" };

function line(title, after, sentences) {
  const list = el("ol", "", sentences.map((words) => el("li", "", words)));
  list.start = after + 1;
  const section = el("section", "", el("h3", "", title), sentences.length ? list : el("p", "muted", "No more moves."));
  section.tabIndex = 0;
  section.setAttribute("aria-label", title);
  return section;
}

export function conflictPanel({ after, ours, theirs, ruled, choices, why_not_ours: whyNot }, choose) {
  const cause = ruled ? "A referee has ruled meanwhile." : "The saved game is not the same as this phone’s.";
  return {
    title: "Which moves are right?",
    paused: true,
    body: [
      el("p", "small", `${whyNot || cause} The moves that you do not keep can still be read in the game’s history.`),
      el("div", "two-lines", line("On this phone", after, ours), line("Saved", after, theirs)),
    ],
    actions: choices.map((choice) => CHOICES[choice] && button(CHOICES[choice], { id: `keep:${choice}`, run: () => choose(choice) })),
    primary: primary("Ask referee", { run: () => choose("referee") }),
  };
}

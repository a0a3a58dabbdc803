// A confrontation's arithmetic, each term with the rule behind it.
import { el } from "../slamopolis/dom.js";
import { drawCap } from "../scoring/table.js";

function ruleLink(rule, rulesUrl) {
  const link = el("a", "rule-link", `Rule ${rule}`);
  link.href = `${rulesUrl}#rule-${rule}`;
  return link;
}

function column(side, scene, rulesUrl) {
  const term = (each, index) => el("li", "", el("span", "", each.label), ruleLink(each.rule, rulesUrl), el("b", "", index && each.points >= 0 ? `+${each.points}` : each.points));
  return el(
    "div",
    `sum seat-${side.seat}${side.won ? " won" : ""}`,
    el("div", "side-head", drawCap(scene, side.seat), el("strong", "", scene.seats[side.seat].name), side.role === "attacker" ? "attacks" : "defends"),
    el("ul", "plain", side.terms.map(term)),
    el("div", "sum-total", el("span", "", "Total ", side.won && el("span", "badge good", "Wins")), el("b", "", side.total)),
  );
}

export function drawSums(element, { sums, scene }, rulesUrl) {
  element.hidden = !sums;
  if (!sums) return;
  const columns = [sums.attacker, sums.defender].map((side) => column(side, scene, rulesUrl));
  element.replaceChildren(...columns, el("p", "", `${sums.reason} `, ruleLink(sums.rule, rulesUrl)));
}

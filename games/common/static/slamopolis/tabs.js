// A row of tabs keeps to one line: those that are seldom wanted, and those that do not fit, go under "More".
// The current tab always stays in sight. Without this script the row scrolls sideways.
for (const row of document.querySelectorAll(".tabs, .masthead-tabs")) {
  const tabs = [...row.children];
  const more = document.createElement("details");
  const [summary, menu] = ["summary", "div"].map((tag) => more.appendChild(document.createElement(tag)));
  more.className = "more-tabs";
  summary.textContent = "More";
  row.classList.add("fitted");
  row.append(more);

  const movable = tabs.filter((tab) => tab.getAttribute("aria-current") !== "page");
  const rare = movable.filter((tab) => "rare" in tab.dataset);
  function fold(folded) {
    more.before(...tabs.filter((tab) => !folded.includes(tab)));
    menu.append(...tabs.filter((tab) => folded.includes(tab)));
    more.hidden = !folded.length;
  }

  let width = null;
  function fit() {
    if (width === row.clientWidth) return;
    width = row.clientWidth;
    more.open = false;
    const folded = [...rare];
    const kept = movable.filter((tab) => !rare.includes(tab));
    for (fold(folded); kept.length && row.scrollWidth > width; fold(folded)) folded.push(kept.pop());
  }
  fit();
  addEventListener("resize", fit);
  addEventListener("click", ({ target }) => more.contains(target) || (more.open = false));
  more.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    more.open = false;
    summary.focus();
  });
}

// A browser cannot point at a wrong field while it is folded away.
addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

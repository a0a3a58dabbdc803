// Opens the definitions in a browser that has no popovers, such as Safari before 17.
if (!("popover" in HTMLElement.prototype))
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[popovertarget]");
    if (!button && target.closest(".term")) return;
    const wanted = button?.getAttribute("popovertarget");
    for (const term of document.querySelectorAll(".term"))
      term.classList.toggle("open", term.id === wanted && !term.classList.contains("open"));
  });

document.getElementById("print").addEventListener("click", () => window.print());
// Paper has everything, and a link to an entry needs the list open.
const unfold = () => document.querySelectorAll("details.fold").forEach((part) => (part.open = true));
addEventListener("beforeprint", unfold);
addEventListener("hashchange", unfold);
if (location.hash) unfold();

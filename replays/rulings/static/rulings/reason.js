// Keeps a reason that is typed but not confirmed through reloads and further edits, for as long as the tab is open.
const field = document.querySelector("textarea[name=reason]");
const { reason: name, suggested } = document.querySelector("[data-reason]").dataset;
const keep = () => sessionStorage.setItem(name, field.value);

// A ruling that is refused comes back with its reason filled in.
if (field.defaultValue) keep();
field.value ||= sessionStorage.getItem(name) ?? suggested;
field.addEventListener("input", keep);
document.addEventListener("submit", ({ target, submitter }) => {
  if (target === field.form || submitter?.value === "discard") sessionStorage.removeItem(name);
});

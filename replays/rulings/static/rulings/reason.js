// Keeps a reason that is typed but not confirmed through reloads and further edits, for as long as the tab is open.
const field = document.querySelector("textarea[name=reason]");
const name = document.querySelector("[data-reason]").dataset.reason;
const keep = () => sessionStorage.setItem(name, field.value);

// A ruling that is refused comes back with its reason filled in.
if (field.defaultValue) keep();
field.value ||= sessionStorage.getItem(name) ?? "";
field.addEventListener("input", keep);
document.addEventListener("submit", ({ target, submitter }) => {
  if (target === field.form || submitter?.value === "discard") sessionStorage.removeItem(name);
});

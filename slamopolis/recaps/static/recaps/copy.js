// The clipboard API is offered only over HTTPS, and a hall's laptop has none. The older command works on both.
for (const button of document.querySelectorAll("[data-copy]")) {
  const words = button.textContent;
  button.addEventListener("click", () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    if (!document.execCommand("copy")) return;
    button.focus();
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = words), 1500);
  });
}

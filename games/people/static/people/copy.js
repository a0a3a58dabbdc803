// Browsers offer the clipboard only over HTTPS and at localhost. Elsewhere one tap selects the text.
const button = document.querySelector("#copy");
button.hidden = !navigator.clipboard;
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.querySelector("#secret").textContent);
  button.textContent = "Copied";
});

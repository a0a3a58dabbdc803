// Offers the names that match what is typed. Without an answer the form still takes a whole name.
for (const box of document.querySelectorAll("input[data-players]")) {
  box.addEventListener("input", async () => {
    const search = box.value.trim();
    const response = await fetch(`${box.dataset.players}?${new URLSearchParams({ search, limit: 20 })}`).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (answer?.results && search === box.value.trim()) box.list.replaceChildren(...answer.results.map(({ name }) => new Option(name)));
  });
}

// Offers the names that match what is typed. Without an answer the form still takes a whole name.
for (const box of document.querySelectorAll("input[data-players]")) {
  const offer = async () => {
    const search = box.value.trim();
    const response = await fetch(`${box.dataset.players}?${new URLSearchParams({ search, limit: 20 })}`).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (answer?.results && search === box.value.trim()) box.list.replaceChildren(...answer.results.map(({ name }) => new Option(name)));
  };
  for (const event of ["focus", "input"]) box.addEventListener(event, offer); // a refused form comes back with its text
}

// A browser answers a reload only from the server, or from a service worker, which plain HTTP does not allow. So while
// the server is out of reach, a reload is headed off. What a browser does take from its cache is a tab that it had put
// to sleep, or a page gone back to. For those, the tab's address is for now that of a cached page with no game in it.

export function guardAgainstReloads(root) {
  const { session, waiting, waitingScript } = root.dataset;
  const table = location.pathname;
  let connected = true;
  for (const url of [waiting, waitingScript]) fetch(url, { cache: "no-cache" }).then((got) => got.text(), console.warn);

  root.addEventListener("connection", ({ detail }) => {
    if (detail === connected) return;
    connected = detail;
    // Not in history.state, which does not outlast the browser's error page.
    sessionStorage.setItem("slamopolis:waiting", JSON.stringify({ table, session }));
    history.replaceState(null, "", connected ? table : waiting);
  });
  addEventListener("beforeunload", (event) => connected || event.preventDefault());
  addEventListener("keydown", (event) => {
    const reloading = event.key === "F5" || (event.key === "r" && (event.ctrlKey || event.metaKey));
    if (reloading && !connected) event.preventDefault();
  });
}

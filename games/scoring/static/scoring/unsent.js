// On every other page: says so if a table was left with moves unsent. It imports nothing unless one was.

async function remind() {
  if (!Object.keys(localStorage).some((name) => name.startsWith("slamopolis:queue:"))) return;
  const { el } = await import("../slamopolis/dom.js");
  const link = Object.assign(el("a", "", "See them"), { href: document.getElementById("unsent-script").dataset.list });
  document.getElementById("main").prepend(el("p", "notice warning", "This phone has moves that are not sent yet. ", link));
}

remind().catch(console.warn);

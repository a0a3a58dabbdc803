// Stands in for the entry page until the server answers. Only the tab that was scoring knows which game that was.
import { el } from "../slamopolis/dom.js";
import { unsentTo } from "./connection.js";

const AGAIN_MS = 1000;
const PATIENCE_MS = 4000;
const { table = "/", session } = JSON.parse(sessionStorage.getItem("slamopolis:waiting")) ?? {};

async function goBack() {
  const asking = { method: "HEAD", cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(table, asking).catch(() => null);
  if (response && response.status < 500) return location.replace(table);
  const unsent = unsentTo(session).map(({ label }) => el("p", "notice warning", el("strong", "", "Not saved yet: "), label));
  const list = document.getElementById("unsent");
  if (list.children.length !== unsent.length) list.replaceChildren(...unsent);
  setTimeout(goBack, AGAIN_MS);
}

goBack();

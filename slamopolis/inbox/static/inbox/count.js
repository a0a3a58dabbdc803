// Keeps the number beside the header's Inbox link up to date, and the inbox page itself.
import { timeout } from "../slamopolis/dom.js";

const EVERY_MS = 30_000;
const ON_THE_INBOX_MS = 5000;
const FRESH_MS = 10_000;
const KEPT = "slamopolis:inbox";
const link = document.getElementById("inbox-link");
const shownVersion = link.dataset.version; // only on the inbox page

const show = (count) => Object.assign(link.querySelector(".count"), { textContent: count, hidden: !count });

async function refresh() {
  if (document.hidden) return;
  const response = await fetch(link.dataset.count, { signal: timeout(ON_THE_INBOX_MS) });
  if (!response.ok) return;
  const { version, count } = await response.json();
  show(count);
  if (shownVersion && shownVersion !== version) location.reload();
  sessionStorage.setItem(KEPT, JSON.stringify({ count, at: Date.now() }));
}

// With no connection the last number stays.
const look = () => refresh().catch(() => {});
setInterval(look, shownVersion ? ON_THE_INBOX_MS : EVERY_MS);
document.addEventListener("visibilitychange", look);

// Someone who goes from page to page is not counted afresh for each, unless they have sent a form.
async function recall() {
  document.addEventListener("submit", () => sessionStorage.removeItem(KEPT));
  const kept = JSON.parse(sessionStorage.getItem(KEPT));
  if (kept) show(kept.count);
  if (shownVersion || !kept || Math.abs(Date.now() - kept.at) > FRESH_MS) look();
}

recall().catch(look); // a browser may forbid storage

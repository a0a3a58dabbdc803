// Keeps Tonight up to date, and sends its buttons without leaving the page, so that a long roll keeps its place.
import { follow } from "../slamopolis/follow.js";
import { drawClock } from "../venue/clock.js";

const EVERY_MS = 1500;
const root = document.getElementById("tonight");
const connection = document.getElementById("connection");
const notices = (page) => page.querySelectorAll("main > .notice[role=status]:not(#connection)");

const alike = (one, other) => one.nodeName === other.nodeName && one.id === other.id && one.type === other.type;

/** Changes `old` in place, so that a tap, the focus, what is typed and what is unfolded all survive the news. */
function morph(old, fresh) {
  if (!old.attributes) return void (old.data === fresh.data || (old.data = fresh.data));
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  let next = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    let same = next;
    while (node.id && same && !alike(same, node)) same = same.nextSibling;
    if (!same || !alike(same, node)) {
      old.insertBefore(node, next);
      continue;
    }
    while (next !== same) next = drop(next);
    morph(same, node);
    next = same.nextSibling;
  }
  while (next) next = drop(next);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function drawClocks() {
  for (const clock of root.querySelectorAll("[data-clock]")) drawClock(clock, JSON.parse(clock.dataset.clock));
}

async function show(request, withNotices) {
  const response = await request;
  if (response.status >= 500) throw new Error(`Tonight answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("tonight")) return location.reload();
  morph(root, page.getElementById("tonight"));
  drawClocks();
  if (withNotices) notices(document).forEach((notice) => notice.remove());
  const said = [...notices(page)];
  connection.before(...said);
  said.find((notice) => !notice.matches(".success"))?.scrollIntoView({ block: "nearest" });
}

// One request at a time, so that an older page never replaces a newer one.
let last = Promise.resolve();
const inTurn = (work) => (last = last.catch(() => {}).then(work));

const news = follow(root.dataset.follow, root.dataset.version, () => inTurn(() => show(fetch(location.pathname))), {
  every: EVERY_MS,
  timed: true,
  onStatus(status) {
    if (status === "gone") location.reload();
    connection.hidden = status !== "offline";
  },
});

let pressed;
root.addEventListener("click", (event) => (pressed = event.target.closest("button"))); // `submitter` needs iOS 15.4
root.addEventListener("submit", (event) => {
  const form = event.target;
  const url = form.getAttribute("action");
  if (url !== document.getElementById("act").getAttribute("action")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  if (pressed?.form === form && pressed.name) body.append(pressed.name, pressed.value);
  inTurn(async () => {
    await show(fetch(url, { method: "POST", body }), true);
    if (form.id === "newcomer" && !document.querySelector("main > .notice.error")) form.reset();
    news.seen(root.dataset.version);
    connection.hidden = true;
  }).catch(() => {
    connection.hidden = false;
    connection.scrollIntoView({ block: "nearest" });
  });
});
drawClocks();

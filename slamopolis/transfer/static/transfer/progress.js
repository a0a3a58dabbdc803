// Moves the bar while the worker has the import, and loads the page again when it is through.
const EVERY = 500;
const STILL_AFTER = 30_000;

const bar = document.querySelector("progress[data-source]");
const waiting = document.querySelector("#waiting");
const usual = waiting.textContent;
let movedAt = Date.now();

function say(text) {
  if (waiting.textContent !== text) waiting.textContent = text;
}

async function look() {
  try {
    const response = await fetch(bar.dataset.source);
    if ([401, 403, 404].includes(response.status)) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const job = await response.json();
    if (job.state !== bar.dataset.state) return location.reload();
    if (job.progress !== bar.value) movedAt = Date.now();
    bar.value = job.progress;
    const still = Date.now() - movedAt > STILL_AFTER;
    say(still ? "This is taking a while. Another import may be ahead of it, or the worker may not be running." : usual);
  } catch {
    say("The server cannot be reached. The import goes on when it is back.");
  }
  setTimeout(look, EVERY);
}

look();

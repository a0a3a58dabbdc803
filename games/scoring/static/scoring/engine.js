// Starts the Python engine in a worker, and keeps the page for reloading with no connection where the browser allows.
import { isoTime } from "./connection.js";

const WORKER = new URL("worker.js", import.meta.url);

/** Null where the server has no engine to give. */
export const engineParts = JSON.parse(document.getElementById("engine").textContent);

/** Gives `call(name, fields)`, whose answers come in order. Both throw if the engine fails. */
export async function startEngine() {
  if (!engineParts || !window.WebAssembly) throw new Error("There is no engine to start.");
  const worker = new Worker(WORKER, { type: "module" });
  const waiting = [];
  let failure = null;
  const fail = (reason) => {
    failure = new Error(`The engine has stopped: ${reason}`);
    worker.terminate();
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  worker.onmessage = ({ data }) => (data.error ? fail(data.error) : waiting.shift().resolve(JSON.parse(data.text)));
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message);
  };
  const post = (message) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      worker.postMessage(message);
    });
  await post(engineParts.files);
  return (call, fields) => post(JSON.stringify({ call, now: isoTime(), ...fields }));
}

/** Browsers allow a service worker only over HTTPS. `root.dataset.kept` says that it has everything. */
export async function keepPage(root) {
  if (!(await navigator.serviceWorker?.register(engineParts.serviceWorker))) return;
  const { release, files, offlinePage } = engineParts;
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const linked = [...document.querySelectorAll("link[href], img[src]")].map((each) => each.href ?? each.src);
  const scripts = [WORKER.href, ...["on_this_phone.js", "kept.js"].map((name) => new URL(name, import.meta.url).href)];
  const statics = [...new Set([...loaded, ...linked, ...scripts])].filter((url) => url.includes("/static/"));
  navigator.serviceWorker.onmessage = () => (root.dataset.kept = "");
  const { active } = await navigator.serviceWorker.ready;
  active.postMessage({ release, engine: Object.values(files), rest: [...statics, offlinePage, location.href] });
}

export function saveFile(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = name;
  link.click();
}

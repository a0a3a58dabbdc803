// Lets the entry page and the practice table open with no connection. The server's own answer always comes first.

const PATIENCE_MS = 4000;
const OFFLINE_PAGE = "/on-this-phone/";

// After a page has come from the cache, so do its scripts: each would otherwise wait for the network in its turn.
let offline = false;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

const cached = (url) => caches.match(url, { ignoreVary: true });

/** An older release's files go only once all of this one's are here. */
async function keep({ release, engine, rest }, client) {
  const cache = await caches.open(release);
  const add = async (url) => {
    const response = await fetch(url, { redirect: "error" });
    if (!response.ok) throw new Error(`${url} was answered with ${response.status}.`);
    await cache.put(url, response);
  };
  await Promise.all(engine.map(async (url) => (await cache.match(url, { ignoreVary: true })) ?? add(url)));
  await Promise.all(rest.map(add));
  for (const name of await caches.keys()) if (name !== release) await caches.delete(name);
  client.postMessage("kept");
}

async function forget(url) {
  for (const name of await caches.keys()) await (await caches.open(name)).delete(url, { ignoreVary: true });
}

addEventListener("message", (event) => {
  const { data, source } = event;
  event.waitUntil((data.forget ? forget(data.forget) : keep(data, source)).catch(console.warn));
});

async function openPage(request) {
  const asking = fetch(request);
  const kept = await cached(request.url);
  offline = false;
  if (!kept) return asking.catch(async () => (await cached(OFFLINE_PAGE)) ?? Response.error());
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([asking.catch(() => null), late]);
  offline = !response || response.status >= 500;
  if (offline) return kept;
  if (!response.ok) await forget(request.url); // it is no longer this person's to see
  return response;
}

async function openFile(request, cacheFirst) {
  return (cacheFirst && (await cached(request.url))) || fetch(request).catch(async () => (await cached(request.url)) ?? Response.error());
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(openPage(request));
  else if (pathname.startsWith("/engine/")) event.respondWith(openFile(request, true));
  else if (pathname.startsWith("/static/")) event.respondWith(openFile(request, offline));
});

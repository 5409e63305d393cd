// Keeps the site's files, so that it works with no network. A new version takes over once the old one's tabs are closed.
declare const self: ServiceWorkerGlobalScope;
declare const FILES: string[];
declare const VERSION: string;

/** One host may have several copies of the site. */
const FAMILY = `tura ${self.registration.scope} `;
const CACHE = FAMILY + VERSION;

async function keepFiles(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...FILES].map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOldFiles(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** A server may have redirected `saved.html` to `saved`, and a browser refuses such a response for a page. */
async function respond(request: Request): Promise<Response> {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true });
  return kept ? new Response(kept.body, kept) : fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldFiles()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};

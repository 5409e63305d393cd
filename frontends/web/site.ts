// Bundles the page, and puts it in target/web with the module that `build` has made.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

import { buildSync, type BuildOptions } from "esbuild";

const SITE = "../../target/web";
const ASSETS = "../../src/render/page/assets";

function bundle(entryPoints: Record<string, string>, define: BuildOptions["define"] = {}): void {
  const loader: BuildOptions["loader"] = { ".pgn": "text", ".epd": "text" };
  buildSync({ entryPoints, define, loader, outdir: SITE, bundle: true, minify: true, format: "iife", target: "es2022" });
}

rmSync(SITE, { recursive: true, force: true });
mkdirSync(SITE, { recursive: true });
for (const name of ["index.html", "saved.html", "icon.svg"]) copyFileSync(`page/${name}`, `${SITE}/${name}`);
copyFileSync("../../target/wasm/bound/tura_bg.wasm", `${SITE}/tura.wasm`);
// These are the scripts of the pages that tura writes, and share their names as those do.
writeFileSync(`${SITE}/board.js`, ["board.js", "moving.js"].map((name) => readFileSync(`${ASSETS}/${name}`, "utf8")).join(""));
bundle({ main: "page/main.ts", saved: "page/saved.ts", worker: "workers/worker.ts", style: "page/style.css" });

const files = readdirSync(SITE).sort();
const hash = files.reduce((all, name) => all.update(readFileSync(`${SITE}/${name}`)), createHash("sha256"));
bundle({ offline: "workers/offline.ts" }, { FILES: JSON.stringify(files), VERSION: JSON.stringify(hash.digest("hex")) });
console.log("The site is in target/web.");

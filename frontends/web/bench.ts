// Times the page in Chromium beside the program on one thread: `npx tsx bench.ts TURA GAMES.pgn`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { basename } from "node:path";
import { createInterface } from "node:readline";

import { Site, startBrowser, Visitor } from "./tests/visitor.ts";

const ROUNDS = 5;

const [program, games] = process.argv.slice(2);
assert(games, "usage: bench.ts TURA GAMES.pgn");
/** Each is given the file's name, and ends with a value that the two must agree on. */
const LINES: ((file: string) => string)[] = [
  // Without a person, `open` builds its index only for the second search.
  (file) => `open ${file}; find mate; find mate; count(matches)`,
  () => "find smothered_mate; count(matches)",
  () => "find count(attacks(Q) & attacks(q)) > 12; count(matches)",
  () => "find ply == 40 and mate_in(2); count(matches)",
  (file) => `new; merge ${file} where count(Q) > 2 plies 2; count(moves)`,
];

/** It runs in the page, since the driver is slow to see an answer. From the Enter key until the line's value is shown. */
const STOPWATCH = `({ time: new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(".entry:last-child:not(.seen) .value")) return;
    watcher.disconnect();
    resolve(performance.now() - timeStamp);
  });
  watcher.observe(document.getElementById("transcript"), { childList: true, subtree: true });
}, { once: true, capture: true })) })`;

function median(times: number[]): number {
  return times.sort((one, other) => one - other)[Math.floor(times.length / 2)];
}

async function timed<T>(times: number[], work: () => Promise<T>): Promise<T> {
  const began = performance.now();
  const result = await work();
  times.push(performance.now() - began);
  return result;
}

const site = await Site.serve();
const starts: number[] = [];
for (let round = 0; round < ROUNDS; round++) {
  const browser = await startBrowser("chromium");
  const page = await browser.newPage();
  await timed(starts, () => page.goto(site.address).then(() => page.waitForSelector("body.ready")));
  await browser.close();
}
console.log(`The first prompt, in a new browser: ${median(starts).toFixed(0)} ms\n`);

const native = spawn(program, ["--threads", "1", "-i", "--json"], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface(native.stdout)[Symbol.asyncIterator]();
const browser = await startBrowser("chromium");
const visitor = await Visitor.arrive(browser.defaultBrowserContext(), site.address);
await visitor.addGames(games);
console.log("| Line | Program | Page | Ratio |\n| --- | --- | --- | --- |");
for (const line of LINES) {
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    native.stdin.write(`${line(JSON.stringify(games))}\n`);
    const reply = await timed(times[0], () => replies.next());
    await visitor.type(line(JSON.stringify(basename(games))));
    const stopwatch = await visitor.page.evaluateHandle(STOPWATCH);
    await visitor.after(() => visitor.page.keyboard.press("Enter"));
    times[1].push(await stopwatch.evaluate((started) => (started as { time: Promise<number> }).time));
    const { values } = JSON.parse(reply.value as string) as { values: unknown[] };
    assert.equal(await visitor.text(".entry:last-child .value"), String(values.at(-1)));
  }
  const [own, page] = times.map(median);
  console.log(`| \`${line("F").replace(/; count.*/, "")}\` | ${own.toFixed(0)} ms | ${page.toFixed(0)} ms | ${(page / own).toFixed(2)} |`);
}
native.stdin.end();
await browser.close();
site.close();

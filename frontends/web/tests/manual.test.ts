// The manual's examples, through the WebAssembly module. tests/binary/transcripts.rs says how they are written.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as tura from "../../../target/wasm/bound/tura.js";
import type { Grid, Scene, Shown } from "../protocol.ts";
import { PROJECT } from "./visitor.ts";

/** A terminal's rank, or its row of files, with any caption. */
const BOARD_ROW = /^(?: [1-8] .{23}| {4}[ah] {2}[bg] {2})/;
/** A pipe is not told these. */
const FOR_A_PERSON = /^Variations were passed over|million a second$/;

let shown: Shown[] = [];
Object.assign(globalThis, {
  turaHost: { show: (json: string) => shown.push(JSON.parse(json) as Shown), isDue: () => false, panicked: assert.fail },
});
tura.initSync({ module: readFileSync(join(PROJECT, "target/web/tura.wasm")) });

function putFolder(folder: string, ...prefixes: string[]): void {
  for (const name of readdirSync(folder)) {
    for (const prefix of prefixes) tura.put_file(prefix + name, readFileSync(join(folder, name)));
  }
}

function freshFiles(): void {
  for (const [name] of JSON.parse(tura.list_files()) as [string][]) tura.remove_file(name);
  putFolder(join(PROJECT, "docs/examples"), "", "docs/examples/");
  if (process.env.TURA_SYZYGY) putFolder(process.env.TURA_SYZYGY, "syzygy/");
}

/** Each input, with what the manual says that it prints. */
function examples(block: string, isTerminal: boolean): [prompt: string, input: string, printed: string[]][] {
  const found: [string, string, string[]][] = [];
  for (const line of block.trimEnd().split("\n")) {
    const [, prompt, input] = (isTerminal ? /^(.*(?:white|black)> )(.*)$/ : /^(> )(.*)$/).exec(line) ?? [];
    const last = found[found.length - 1];
    if (prompt) found.push([prompt, input, []]);
    else if (!isTerminal && last[2].length === 0 && /^\.( |$)/.test(line)) last[1] += `\n${line.slice(2)}`;
    else last[2].push(line);
  }
  return found;
}

function linesOf(output: Shown, isTerminal: boolean): string[] {
  if (output.kind === "error" || output.kind === "warning") return output.report.replace("--> input:", isTerminal ? "$&" : "--> -e:").split("\n");
  if (!("text" in output) || (output.kind === "note" && !isTerminal)) return [];
  // A terminal writes a set beside the board.
  return output.kind === "value" && isTerminal && output.squares.length > 0 ? [] : output.text.split("\n");
}

/** A pipe and a terminal lay a table out in their own ways, so each row need only have its cells, in their order. */
function checkTable({ columns }: Grid, printed: string[], isTerminal: boolean): string[] {
  // For a game with no players, a person is shown its name in their place.
  const own = columns.filter(({ name, is_share }) => isTerminal || !(is_share || (columns[0].name === "#" && /White|Event/.test(name))));
  const rest = [...printed];
  for (const row of columns[0].cells.keys()) {
    const cells = own.map(({ cells }) => cells[row]).filter((cell) => cell !== "" && cell !== "-");
    const pattern = new RegExp(cells.map((cell) => cell.replace(/[^\p{L}\d ]/gu, ".")).join(".*"), "u");
    const place = rest.findIndex((line) => pattern.test(line));
    assert(place >= 0, `no line has ${cells.join(" | ")}`);
    rest.splice(place, 1);
  }
  return rest;
}

function check(shell: tura.Shell, [prompt, input, printed]: [string, string, string[]], isTerminal: boolean): void {
  if (isTerminal) assert.equal((JSON.parse(shell.scene()) as Scene).prompt, prompt);
  shown = [];
  shell.run(input, false);
  const ranks = printed.filter((line) => BOARD_ROW.test(line)).slice(-9, -1);
  if (ranks.length === 8 && !shown.some(({ kind }) => kind === "table")) {
    const men = ranks.flatMap((line) => [...line.slice(3, 27).replace(/[^KQRBNPkqrbnp]/g, "")]);
    assert.deepEqual((JSON.parse(shell.scene()) as Scene).board.men.match(/(?<=\d)./g)?.sort() ?? [], men.sort());
  }
  const words = (lines: string[]): string => lines.join(" ").split(/\s+/).join(" ").trim();
  const said = shown.flatMap((output) => linesOf(output, isTerminal)).filter((line) => isTerminal || !FOR_A_PERSON.test(line));
  const wanted = printed.filter((line) => !BOARD_ROW.test(line) && !line.startsWith("[exit status"));
  const tables = shown.filter((output) => output.kind === "table");
  if (tables.length === 0) return assert.equal(words(said), words(wanted));
  const rest = words(tables.reduce((lines, table) => checkTable(table, lines, isTerminal), wanted));
  for (const line of said) assert(rest.includes(words([line])), `nothing says ${line}`);
}

for (const page of ["README.md", ...readdirSync(join(PROJECT, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)]) {
  const fenced = [...readFileSync(join(PROJECT, page), "utf8").matchAll(/^```(tura|terminal)( syzygy)?\n(.*?)^```/gms)];
  const blocks = fenced.filter(([, , needsTables]) => !needsTables || process.env.TURA_SYZYGY);
  if (blocks.length === 0) continue;
  test(page, async (context) => {
    freshFiles();
    const terminal = new tura.Shell();
    for (const [, kind, , block] of blocks) {
      const shell = kind === "terminal" ? terminal : new tura.Shell();
      for (const example of examples(block, kind === "terminal")) {
        await context.test(example[1], () => check(shell, example, kind === "terminal"));
      }
    }
  });
}

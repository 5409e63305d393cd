// What has been run, and what it gave.
import type { Fault, Grid, Reading, Shown } from "../protocol.ts";
import { button, element } from "./dom.ts";
import { coloured } from "./editor.ts";
import { Table } from "./table.ts";

const MOST_ENTRIES = 200;
const MOST_CHARACTERS = 1_000_000;
/** Of what is kept for the next visit. */
const KEPT_ENTRIES = 40;
const KEPT_OUTPUTS = 100;
const KEPT_ROWS = 200;
const KEPT_CHARACTERS = 20_000;

export type Output = Shown | { kind: "file"; name: string } | { kind: "link"; address: string };

export interface Entry {
  prompt: string;
  input: Reading["pieces"];
  outputs: Output[];
}

interface Actions {
  run: (line: string) => void;
  /** For a row of a table, which stays in sight. */
  choose: (line: string) => void;
  fileLinks: (name: string) => Node;
}

function cut(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}\n… and ${text.length - most} more characters` : text;
}

function firstRows(grid: Grid): Partial<Grid> {
  if (grid.columns[0].cells.length <= KEPT_ROWS) return {};
  const columns = grid.columns.map((column) => ({
    ...column, cells: column.cells.slice(0, KEPT_ROWS), numbers: column.numbers?.slice(0, KEPT_ROWS) ?? null,
  }));
  return { columns, lines: grid.lines.slice(0, KEPT_ROWS), footer: `${grid.footer} The first ${KEPT_ROWS} were kept; run it again for all.` };
}

function shortened(output: Output): Output {
  if (output.kind === "table") return { ...output, ...firstRows(output) };
  return "text" in output ? { ...output, text: cut(output.text, KEPT_CHARACTERS) } : output;
}

export class Transcript {
  private box = byId("transcript");
  private entries: { entry: Entry; section: HTMLElement; tables: Table[] }[] = [];
  private keys: string[] = [];
  /** Whether new output is scrolled to. */
  private isFollowing = true;

  /** How many letters of a table fit across it. */
  private room = Infinity;

  constructor(private actions: Actions) {
    // In letters, for the borders and a scroll bar.
    const MARGIN = 3;
    new ResizeObserver(([{ contentRect }]) => {
      this.room = (10 * contentRect.width) / byId("ten-letters").getBoundingClientRect().width - MARGIN;
      for (const table of this.tables) table.fit(this.room);
      this.scroll();
    }).observe(this.box);
  }

  private get tables(): Table[] {
    return this.entries.flatMap(({ tables }) => tables);
  }

  restore(entries: Entry[]): void {
    for (const { prompt, input, outputs } of entries) {
      this.begin(prompt, input, true);
      this.add(outputs);
    }
  }

  get kept(): Entry[] {
    return this.entries.slice(-KEPT_ENTRIES).map(({ entry }) => ({ ...entry, outputs: entry.outputs.slice(-KEPT_OUTPUTS) }));
  }

  clear(): void {
    for (const { section } of this.entries.splice(0)) section.remove();
  }

  begin(prompt: string, input: Reading["pieces"], isFollowing: boolean): void {
    const section = element("section", { className: "entry" });
    if (input.length > 0) {
      const line = element("pre", { className: "input" }, element("span", { className: "label" }, prompt));
      for (const piece of coloured(input)) line.append(piece);
      section.append(line);
    }
    this.entries.push({ entry: { prompt, input, outputs: [] }, section, tables: [] });
    if (this.entries.length > MOST_ENTRIES) this.entries.shift()?.section.remove();
    this.box.append(section);
    this.isFollowing = isFollowing;
    this.scroll();
  }

  add(outputs: Output[]): void {
    if (this.entries.length === 0) this.begin("", [], true);
    const { entry, section, tables } = this.entries[this.entries.length - 1];
    for (const output of outputs) {
      entry.outputs.push(shortened(output));
      if (output.kind === "table") {
        const table = new Table(output, this.actions.choose);
        table.follow(this.keys);
        table.fit(this.room);
        tables.push(table);
        section.append(table.element);
      } else if (output.kind !== "view") {
        section.append(this.nodeOf(output));
      }
    }
    // A row that was chosen has given a new table.
    this.isFollowing ||= outputs.some(({ kind }) => kind === "table" || kind === "error");
    this.scroll();
  }

  follow(keys: string[]): void {
    this.keys = keys;
    for (const table of this.tables) table.follow(keys);
  }

  /** Gives the keys to the latest table, if the latest entry has one. */
  focusTable(): void {
    this.entries.at(-1)?.section.querySelector("table")?.focus({ preventScroll: true });
  }

  scroll(): void {
    if (this.isFollowing) this.box.scrollTop = this.box.scrollHeight;
  }

  private nodeOf(output: Exclude<Output, { kind: "table" | "view" }>): Node {
    switch (output.kind) {
      case "text":
      case "note":
      case "value":
        return element("pre", { className: output.kind }, cut(output.text, MOST_CHARACTERS));
      case "board":
        // tura has made it, and it holds nobody's text.
        return element("div", { className: "picture", innerHTML: output.svg });
      case "warning":
      case "error":
        return this.faultOf(output);
      case "file":
        return element("p", { className: "file" }, this.actions.fileLinks(output.name));
      case "link":
        return element("p", { className: "file" }, element("a", { href: output.address }, output.address));
    }
  }

  private faultOf({ kind, report, retry }: Fault & { kind: string }): Node {
    const [first, ...rest] = report.split("\n");
    const fault = element("div", { className: `fault ${kind}` }, element("b", {}, first));
    // The underlined text must not wrap, and the help should.
    const excerpt = rest.filter((line) => /^ *(-->|\d* \|)/.test(line));
    fault.append(element("pre", { className: "excerpt" }, excerpt.join("\n")), element("pre", {}, rest.slice(excerpt.length).join("\n")));
    if (retry !== null) fault.append(button(retry, () => this.actions.run(retry), { className: "line", title: "Run this instead" }));
    return fault;
  }
}

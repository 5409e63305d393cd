// A table that sorts, and has elements only for the rows in sight.
import type { Column, Grid } from "../protocol.ts";
import { button, element } from "./dom.ts";

/** In pixels. */
const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 36 : 28;
const SHOWN_ROWS = 12;
const SPARE_ROWS = 12;
/** In letters. */
const WIDEST = 44;
const READABLE = 15;
const NARROWEST = 11;
const BAR_WIDTH = 9;

const collator = new Intl.Collator(undefined, { numeric: true });
let tables = 0;

function widthOf({ name, cells, full }: Column): number {
  const longest = cells.reduce((most, cell) => Math.max(most, cell.length), 0);
  return Math.max(Math.min(longest, WIDEST) + (full === null ? 0 : BAR_WIDTH), Math.min(name.length, WIDEST) + 1) + 2;
}

/** Those of a column of text are the places of its cells in the alphabet. What is missing has none. */
function sortKeys({ cells, numbers }: Column): (number | null)[] {
  if (numbers) return numbers;
  const places = new Map([...new Set(cells)].sort(collator.compare).map((cell, place) => [cell, place]));
  return cells.map((cell) => (cell === "" ? null : (places.get(cell) as number)));
}

function cellOf({ cells, numbers, full }: Column, row: number): HTMLElement {
  const cell = element("td", { className: numbers ? "number" : "" }, cells[row]);
  if (cells[row].length > NARROWEST) cell.title = cells[row];
  if (full !== null) {
    const bar = element("span", { className: "bar" });
    bar.style.setProperty("--share", String((numbers?.[row] ?? 0) / (full || 1)));
    cell.append(bar);
  }
  return cell;
}

export class Table {
  readonly element: HTMLElement;
  private table = element("table", { tabIndex: 0, role: "grid" });
  private body = element("tbody");
  private box = element("div", { className: "rows", ariaLive: "off", tabIndex: -1 }, this.table);
  private name = `table-${++tables}`;
  /** The rows, as they are sorted. */
  private order: number[];
  private widths: number[];
  private isLive = false;
  /** The row that the keys are at. */
  private current?: number;
  private first = -1;

  constructor(private grid: Grid, private run: (line: string) => void) {
    const { title, columns, footer } = grid;
    this.order = [...columns[0].cells.keys()];
    this.widths = columns.map(widthOf);
    const headings = columns.map((column) => {
      const heading = element("th", { scope: "col", className: column.numbers && column.full === null ? "number" : "" });
      heading.append(button(column.name, () => this.sort(column, heading), { title: `Sort by ${column.name}`, tabIndex: -1 }));
      return heading;
    });
    this.table.append(element("thead", {}, element("tr", { ariaRowIndex: "1" }, ...headings)), this.body);
    this.table.ariaLabel = title || columns.map(({ name }) => name).join(", ");
    this.table.ariaRowCount = String(this.order.length + 1);
    this.table.style.setProperty("--row", `${ROW_HEIGHT}px`);
    this.table.onkeydown = (event) => this.onKey(event);
    this.box.style.setProperty("--most", `${(SHOWN_ROWS + 1.5) * ROW_HEIGHT}px`);
    this.box.onscroll = () => this.draw(false);
    this.box.hidden = this.order.length === 0;
    this.element = element("figure", { className: "table" }, this.box, element("figcaption", {}, footer));
    if (title) this.element.prepend(element("h3", {}, title));
    this.draw(true);
  }

  /**
   * Cuts the widest columns of text, so that the table need not scroll sideways. A list of matches first loses its
   * events and dates, as on a terminal. The room is in letters.
   */
  fit(room: number): void {
    const { columns } = this.grid;
    const sum = (widths: number[]): number => widths.reduce((all, width) => all + width);
    const cutTo = (most: number, isNarrow: boolean): number[] =>
      this.widths.map((width, index) => (isNarrow && [3, 4].includes(index) ? 0 : columns[index].numbers ? width : Math.min(width, most)));
    const isNarrow = columns[0].name === "#" && sum(cutTo(READABLE, false)) > room;
    let most = Math.max(...this.widths);
    while (most > NARROWEST && sum(cutTo(most, isNarrow)) > room) most--;
    const widths = cutTo(most, isNarrow);
    this.table.querySelectorAll("th").forEach((heading, index) => (heading.style.width = `${widths[index]}ch`));
    this.table.style.width = `${sum(widths)}ch`;
    this.table.classList.toggle("narrow", isNarrow);
  }

  /** Its rows can be chosen while its key is among these. */
  follow(keys: string[]): void {
    this.isLive = keys.includes(this.grid.key);
    this.element.classList.toggle("live", this.isLive);
  }

  private sort(column: Column, heading: HTMLElement): void {
    const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : column.numbers !== null && column.name !== "#";
    for (const other of this.table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = isDescending ? "descending" : "ascending";
    const [keys, sign] = [sortKeys(column), isDescending ? -1 : 1];
    this.order.sort((one, other) => {
      const [left, right] = [keys[one], keys[other]];
      return left === null || right === null ? Number(left === null) - Number(right === null) : sign * (left - right);
    });
    this.box.scrollTop = 0;
    this.draw(true);
  }

  private draw(isStale: boolean): void {
    const top = Math.floor(this.box.scrollTop / ROW_HEIGHT / SPARE_ROWS) * SPARE_ROWS;
    const first = Math.max(0, top - SPARE_ROWS);
    if (first === this.first && !isStale) return;
    this.first = first;
    const rows = this.order.slice(first, first + SHOWN_ROWS + 3 * SPARE_ROWS);
    const gap = (count: number): HTMLElement => {
      const filler = element("tr", { ariaHidden: "true" });
      filler.style.height = `${count * ROW_HEIGHT}px`;
      return filler;
    };
    const lines = rows.map((row, index) => this.rowOf(row, first + index));
    this.body.replaceChildren(gap(first), ...lines, gap(this.order.length - first - rows.length));
  }

  private rowOf(row: number, place: number): HTMLElement {
    const line = element("tr", { id: `${this.name}-${row}`, ariaRowIndex: String(place + 2), ariaSelected: String(row === this.current) });
    line.append(...this.grid.columns.map((column) => cellOf(column, row)));
    line.classList.toggle("choice", Boolean(this.grid.lines[row]));
    line.onclick = () => {
      this.moveTo(place);
      this.choose();
    };
    return line;
  }

  private choose(): void {
    const line = this.grid.lines[this.current ?? -1];
    if (line && this.isLive) this.run(line);
  }

  private moveTo(wanted: number): void {
    const place = Math.max(0, Math.min(wanted, this.order.length - 1));
    this.current = this.order[place];
    const lowest = (place + 2) * ROW_HEIGHT - this.box.clientHeight;
    this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, lowest), place * ROW_HEIGHT);
    this.draw(true);
    this.table.setAttribute("aria-activedescendant", `${this.name}-${this.current}`);
  }

  private onKey(event: KeyboardEvent): void {
    const headings = [...this.table.querySelectorAll("button")];
    const sideways = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
    if (Math.abs(sideways) === 1) {
      event.preventDefault();
      return (headings[headings.indexOf(event.target as HTMLButtonElement) + sideways] ?? this.table).focus();
    }
    if (event.target !== this.table && event.key !== "ArrowDown") return;
    this.table.focus({ preventScroll: true });
    const place = this.order.indexOf(this.current ?? -1);
    const places: Record<string, number | undefined> = {
      ArrowDown: place + 1, ArrowUp: place - 1, PageDown: place + SHOWN_ROWS, PageUp: place - SHOWN_ROWS, Home: 0, End: Infinity,
    };
    const wanted = places[event.key];
    if (wanted !== undefined) this.moveTo(wanted);
    else if (event.key === "Enter") this.choose();
    else return;
    event.preventDefault();
  }
}

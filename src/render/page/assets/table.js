// Sorting and finding. The table is whole without this.
"use strict";

const table = /** @type {HTMLTableElement} */ (document.querySelector("table"));
const finder = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const headings = [...table.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });
const narrow = matchMedia("screen and (max-width: 60rem)");

/** @param {HTMLTableCellElement} heading */
function cellsUnder(heading) {
  const column = heading.cellIndex;
  return rows.map((row) => row.cells[column]);
}

/**
 * NaN if it is no number.
 * @param {string} text
 */
function numberIn(text) {
  return Number(text.replace("½", ".5"));
}

/** @param {HTMLTableCellElement} heading */
function holdsNumbers(heading) {
  return cellsUnder(heading).every((cell) => !Number.isNaN(numberIn(cell.textContent)));
}

/**
 * Numbers have the highest first, and places and text the lowest. Empty cells come last.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
  const isNumeric = holdsNumbers(heading);
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumeric && !heading.matches(".place");
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";
  /** @type {(one: string, other: string) => number} */
  const compare = isNumeric ? (one, other) => numberIn(one) - numberIn(other) : collator.compare;
  const keyed = cellsUnder(heading).map((cell, index) => ({ text: cell.textContent, row: rows[index] }));
  keyed.sort((one, other) =>
    Number(!one.text) - Number(!other.text) || (isDescending ? -1 : 1) * compare(one.text, other.text));
  table.tBodies[0].replaceChildren();
  for (const { row } of keyed) table.tBodies[0].append(row);
}

/**
 * Without capitals or accents.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function filterRows() {
  const words = plain(finder.value).split(/\s+/);
  for (const row of rows) {
    const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
}

/** On a phone the points follow the name, since the rest may be out of sight. */
function placePoints() {
  const [name, points] = [".name", ".points"].map((kind) => headings.find((heading) => heading.matches(kind)));
  if (!name || !points) return;
  const [from, after] = [points.cellIndex, (narrow.matches ? name : headings[headings.indexOf(points) - 1]).cellIndex];
  for (const { cells } of table.rows) cells[after].after(cells[from]);
}

for (const heading of headings) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.onclick = () => sortBy(heading);
  const cells = [heading, ...cellsUnder(heading)];
  if (holdsNumbers(heading)) heading.classList.add("number");
  if (heading.className) for (const cell of cells) cell.className = heading.className;
}
finder.hidden = false;
finder.oninput = filterRows;
narrow.onchange = placePoints;
placePoints();

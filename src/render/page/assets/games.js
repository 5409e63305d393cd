// An <article> is a game's first position, and each <a> in it the position after a move. They have:
//   data-set     the squares that change
//   data-after   the number of the position before, unless that is the one written just before
//   data-check   the square of a king in check
//   data-draw    arrows and coloured squares
//   data-facts   words to show by the board
//   data-games   in a merged tree, how many games have the move, and their score
/* global byId, changesIn, drawBoard */
"use strict";

/**
 * @typedef {object} GameNode
 * @property {HTMLElement} element
 * @property {GameNode} [parent]
 * @property {GameNode[]} children
 * @property {number} ply
 * @property {boolean} isMain
 */

const articles = [...document.querySelectorAll("article")];
const list = /** @type {HTMLSelectElement} */ (byId("list"));
const text = byId("text");

/** @type {GameNode[]} Of the game that is shown, with the start first. */
let nodes = [];
/** @type {GameNode} */
let current;
/** Which of the next moves is chosen. */
let branch = 0;
/** @type {string | null} The side that the reader has put at the bottom. */
let chosenSide = null;
const isHiddenAtFirst = byId("hide").ariaPressed === "true";
let isHidden = isHiddenAtFirst;
/** @type {number | undefined} */
let addressTimer;

/** @param {HTMLElement} article */
function readTree(article) {
  /** @type {GameNode[]} */
  const tree = [{ element: article, ply: 0, isMain: true, children: [] }];
  for (const element of article.querySelectorAll("a")) {
    const parent = tree[Number(element.dataset.after ?? tree.length - 1)];
    const isMain = parent.isMain && parent.children.length === 0;
    const node = { element, parent, ply: parent.ply + 1, isMain, children: [] };
    parent.children.push(node);
    tree.push(node);
  }
  return tree;
}

/** From the start to the current position. */
function path() {
  const latestFirst = [];
  for (let /** @type {GameNode | undefined} */ node = current; node; node = node.parent) latestFirst.push(node);
  return latestFirst.reverse();
}

/** @param {HTMLElement} move */
function nameOf(move) {
  return `${move.dataset.number ?? ""} ${move.textContent}`.trim();
}

function isFlipped() {
  return chosenSide ? chosenSide === "black" : "flipped" in nodes[0].element.dataset;
}

function choices() {
  return current.children.length > 1 && !isHidden ? current.children : [];
}

function showBoard() {
  const changes = path().map(({ element }) => [...changesIn(element.dataset.set ?? "")]);
  const { check, draw } = current.element.dataset;
  drawBoard({
    men: new Map(changes.flat()),
    isFlipped: isFlipped(),
    moved: current.parent ? changes[current.ply].map(([square]) => square) : [],
    check,
    drawings: draw && !isHidden ? draw.split(" ") : [],
  });
}

function showBranches() {
  const buttons = choices().map((child, index) => {
    const button = document.createElement("button");
    button.textContent = nameOf(child.element);
    const { games } = child.element.dataset;
    if (games) button.appendChild(document.createElement("small")).textContent = games;
    button.classList.toggle("chosen", index === branch);
    button.onclick = () => go(child);
    return button;
  });
  byId("branches").replaceChildren(...buttons);
  buttons[branch]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** The graph is kept out of what scrolls. */
function showGraph() {
  const graph = isHidden ? null : nodes[0].element.querySelector(".graph");
  byId("chart").replaceChildren(...(graph ? [graph.cloneNode(true)] : []));
  byId("chart").querySelector(".cursor")?.setAttribute("d", current.isMain ? `M${current.ply} 0v100` : "");
}

/** In a merged tree, the folds that the current move is in are open, and no others. */
function unfold() {
  for (const fold of nodes[0].element.querySelectorAll("details[open]")) fold.removeAttribute("open");
  for (const { element } of path()) element.closest("details")?.setAttribute("open", "");
}

/** What is written after the current move, or at the start, as far as the next move of its line. */
function remarks() {
  const elements = [];
  let next = current.parent ? current.element.nextElementSibling : current.element.querySelector(".moves > *");
  for (; next && !next.matches("a"); next = next.nextElementSibling) elements.push(next);
  return elements;
}

/** Hides whatever follows the current move's own comments. */
function veil() {
  for (const element of nodes[0].element.querySelectorAll(".unseen")) element.classList.remove("unseen");
  if (!isHidden) return;
  const said = remarks();
  const end = said.findIndex((element) => element.matches(".variation, .aside, details, .result"));
  /** @type {Element | null | undefined} */
  let last = said.slice(0, end < 0 ? undefined : end).at(-1) ?? (current.parent && current.element);
  if (!last) nodes[0].element.querySelector(".moves > *")?.classList.add("unseen");
  for (; last && !last.matches(".moves"); last = last.parentElement) last.nextElementSibling?.classList.add("unseen");
}

/** Scrolls as little as will show the move, its remarks and a little more, or else as much of those as fits. */
function reveal() {
  const MARGIN = 4;
  if (!current.parent) text.scrollTo(0, 0);
  const fold = current.element.closest("summary")?.parentElement;
  const wanted = current.parent
    ? [current.element, ...(fold ? [fold] : remarks())]
    : remarks().filter((element) => element.matches("p"));
  if (wanted.length === 0) return;
  const frame = text.getBoundingClientRect();
  const boxes = wanted.map((element) => element.getBoundingClientRect());
  const bottom = Math.max(...boxes.map((box) => box.bottom)) + (current.parent ? frame.height / 5 : MARGIN);
  text.scrollBy(0, Math.min(Math.max(bottom - frame.bottom, 0), boxes[0].top - MARGIN - frame.top));
}

/** A browser refuses this in a frame with no address, and for a while if it is asked too often. */
function writeAddress() {
  const place = new URLSearchParams({ game: `${list.selectedIndex + 1}`, move: `${nodes.indexOf(current)}` });
  if (chosenSide) place.set("side", chosenSide);
  if (isHidden !== isHiddenAtFirst) place.set("moves", isHidden ? "hidden" : "shown");
  const address = `#${place}`;
  clearTimeout(addressTimer);
  if (location.protocol === "about:" || location.hash === address) return;
  addressTimer = setTimeout(writeAddress, 1000);
  try {
    history.replaceState(null, "", address);
  } catch {
    // The timer tries again.
  }
}

function readAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const index = Number(place.get("game")) - 1;
  chosenSide = place.get("side");
  isHidden = place.has("moves") ? place.get("moves") === "hidden" : isHiddenAtFirst;
  showGame(articles[index] ? index : 0, Number(place.get("move") ?? NaN));
}

/** @param {GameNode | undefined} node */
function go(node, chosenBranch = 0) {
  if (!node) return;
  current?.element.removeAttribute("aria-current");
  current = node;
  branch = chosenBranch;
  node.element.setAttribute("aria-current", "true");
  const words = [node.parent && nameOf(node.element), node.element.dataset.facts];
  byId("status").textContent = byId("status").title = words.filter(Boolean).join(" · ");
  byId("hide").ariaPressed = String(isHidden);
  showBoard();
  showGraph();
  showBranches();
  unfold();
  veil();
  reveal();
  writeAddress();
}

/** @param {number} index */
function showGame(index, nodeNumber = NaN) {
  const article = articles[index];
  if (!article) return;
  nodes[0]?.element.classList.remove("shown");
  article.classList.add("shown");
  list.selectedIndex = index;
  nodes = readTree(article);
  const match = nodes[Number(article.dataset.shown)];
  match.element.classList.add("match");
  go(nodes[nodeNumber] ?? match);
}

/**
 * With no choice ahead, the choice is among the alternatives to this move.
 * @param {number} step
 */
function changeBranch(step) {
  const all = choices().length > 0 ? choices() : (current.parent?.children ?? [current]);
  const turned = (/** @type {number} */ index) => (index + step + all.length) % all.length;
  if (all === current.children) go(current, turned(branch));
  else go(all[turned(all.indexOf(current))]);
}

function endOfLine() {
  let node = current.children[branch];
  while (node?.children.length) node = node.children[0];
  return node;
}

/** @param {number} pages */
function scrollPages(pages) {
  text.scrollBy(0, pages * 0.85 * text.clientHeight);
}

/** By the ids of their buttons. */
const actions = {
  start: () => go(nodes[0]),
  back: () => go(current.parent, current.parent?.children.indexOf(current)),
  forward: () => go(current.children[branch]),
  end: () => go(endOfLine()),
  flip() {
    chosenSide = isFlipped() ? "white" : "black";
    go(current, branch);
  },
  hide() {
    isHidden = !isHidden;
    go(current);
  },
  earlier: () => showGame(list.selectedIndex - 1),
  later: () => showGame(list.selectedIndex + 1),
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const keys = {
  Home: actions.start,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.end,
  ArrowUp: () => changeBranch(-1),
  ArrowDown: () => changeBranch(1),
  PageUp: () => scrollPages(-1),
  PageDown: () => scrollPages(1),
  " ": (event) => scrollPages(event.shiftKey ? -1 : 1),
  f: actions.flip,
  h: actions.hide,
  p: actions.earlier,
  n: actions.later,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  const isForControl = event.key === " " && target.matches("button, select, summary");
  if (!keys[event.key] || isForControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (target === list) text.focus();
  keys[event.key](event);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  const graph = /** @type {SVGSVGElement | null} */ (target.closest(".graph"));
  if (graph) {
    const [box, plies] = [graph.getBoundingClientRect(), graph.viewBox.baseVal];
    const ply = Math.round(plies.x + ((event.clientX - box.left) / box.width) * plies.width);
    go(nodes.find((node) => node.isMain && node.ply === ply));
  } else if (target.matches("a")) {
    // Or it would shut its fold.
    event.preventDefault();
    go(nodes.find((node) => node.element === target));
  }
  // So that Space scrolls, and does not press the button again.
  if (event.detail > 0 && target.closest("button")) text.focus();
}

/** Where a game has several matches, each is named by its move. */
function fillList() {
  const counts = new Map();
  for (const { dataset } of articles) counts.set(dataset.name, (counts.get(dataset.name) ?? 0) + 1);
  articles.forEach((article, index) => {
    const { name, shown } = article.dataset;
    const move = counts.get(name) > 1 && article.querySelectorAll("a")[Number(shown) - 1];
    list.append(new Option(`${index + 1}. ${move ? `At ${nameOf(move)}: ` : ""}${name}`));
  });
}

if (articles.length === 0) {
  document.body.textContent = "There are no games.";
} else {
  fillList();
  byId("games").hidden = articles.length === 1;
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  list.onchange = () => {
    showGame(list.selectedIndex);
    text.focus();
  };
  document.onkeydown = onKey;
  document.onclick = onClick;
  window.onhashchange = readAddress;
  readAddress();
}

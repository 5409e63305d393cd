// An <article> is a game's first position, and each <a> in it the position after a move. They have:
//   data-set     the squares that change, each with its new piece or a dot: "e2.e4P"
//   data-after   the number of the position before, unless that is the one written just before
//   data-check   the square of a king in check
//   data-draw    arrows and coloured squares: "green:e2e4 red:e5e5"
//   data-facts   words to show under the board
"use strict";

const FILES = "abcdefgh";
const byId = (id) => document.getElementById(id);
const articles = [...document.querySelectorAll("article")];
const list = document.querySelector("select");

let nodes; // Of the game that is shown, with the start first.
let current;
let branch; // Which of the next moves is chosen.
let isFlipped;

function readTree(article) {
  const tree = [{ element: article, ply: 0, isMain: true, children: [] }];
  for (const element of article.querySelectorAll(".moves a")) {
    const parent = tree[element.dataset.after ?? tree.length - 1];
    const isMain = parent.isMain && parent.children.length === 0;
    const node = { element, parent, ply: parent.ply + 1, isMain, children: [] };
    parent.children.push(node);
    tree.push(node);
  }
  return tree;
}

function changesAt(node) {
  const changes = node.element.dataset.set.match(/.../g) ?? [];
  return new Map(changes.map((change) => [change.slice(0, 2), change[2]]));
}

function piecesAt(node) {
  const latestFirst = [];
  for (let step = node; step; step = step.parent) latestFirst.push(step);
  return new Map(latestFirst.reverse().flatMap((step) => [...changesAt(step)]));
}

function nameOf({ element }) {
  return `${element.dataset.number ?? ""} ${element.textContent}`.trim();
}

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

function cornerOf(square) {
  const file = FILES.indexOf(square[0]);
  const rank = square[1] - 1;
  return isFlipped ? [700 - 100 * file, 100 * rank] : [100 * file, 700 - 100 * rank];
}

function* squareShapes(square, piece, isMoved) {
  const [x, y] = cornerOf(square);
  const classes = [(x + y) % 200 === 0 ? "light" : "dark"];
  if (isMoved) classes.push("moved");
  if (square === current.element.dataset.check) classes.push("checked");
  yield shape("rect", { x, y, width: 100, height: 100, class: classes.join(" ") });
  if (x === 0) yield shape("text", { x: 4, y: y + 21 }, square[1]);
  if (y === 700) yield shape("text", { x: x + 83, y: 793 }, square[0]);
  if (piece !== ".") yield shape("use", { x, y, href: `#piece-${piece}` });
}

function drawingShape(drawing) {
  const [ink, squares] = drawing.split(":");
  const [x, y] = cornerOf(squares.slice(0, 2)).map((edge) => edge + 50);
  const [toX, toY] = cornerOf(squares.slice(2)).map((edge) => edge + 50);
  const length = Math.hypot(toX - x, toY - y);
  if (length === 0) return shape("circle", { cx: x, cy: y, r: 45, class: `ring ${ink}` });
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return shape("path", {
    d: `M25-8H${length - 48}v-16l40 24l-40 24v-16H25z`,
    transform: `translate(${x} ${y}) rotate(${angle})`,
    class: `arrow ${ink}`,
  });
}

function drawBoard() {
  const pieces = piecesAt(current);
  const moved = current.parent ? changesAt(current) : new Map();
  const squares = [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank));
  const drawings = current.element.dataset.draw?.split(" ") ?? [];
  byId("drawn").replaceChildren(
    ...squares.flatMap((square) => [...squareShapes(square, pieces.get(square) ?? ".", moved.has(square))]),
    ...drawings.map(drawingShape),
  );
  const men = [...pieces].filter(([, piece]) => piece !== ".").map(([square, piece]) => piece + square);
  byId("board").setAttribute("aria-label", men.sort().join(" "));
}

function drawBranches() {
  const choices = current.children.length > 1 ? current.children : [];
  const buttons = choices.map((child, index) => {
    const button = document.createElement("button");
    button.textContent = nameOf(child);
    button.classList.toggle("chosen", index === branch);
    button.onclick = () => go(child);
    return button;
  });
  byId("branches").replaceChildren(...buttons);
}

function go(node, chosenBranch = 0) {
  if (!node) return;
  current?.element.removeAttribute("aria-current");
  current = node;
  branch = chosenBranch;
  node.element.setAttribute("aria-current", "true");
  const words = [node.parent && nameOf(node), node.element.dataset.facts];
  byId("status").textContent = words.filter(Boolean).join(" · ");
  nodes[0].element.querySelector(".cursor")?.setAttribute("d", node.isMain ? `M${node.ply} 0v100` : "");
  drawBoard();
  drawBranches();
  if (node.parent) node.element.scrollIntoView({ block: "nearest" });
  else document.querySelector("main").scrollTo(0, 0);
}

function showGame(index) {
  const article = articles[index];
  if (!article) return;
  nodes?.[0].element.classList.remove("shown");
  article.classList.add("shown");
  list.selectedIndex = index;
  nodes = readTree(article);
  isFlipped = "flipped" in article.dataset;
  go(nodes[article.dataset.shown]);
}

// With no choice ahead, the choice is among the alternatives to this move.
function changeBranch(step) {
  const turned = (index, all) => (index + step + all.length) % all.length;
  const siblings = current.parent?.children ?? [current];
  if (current.children.length > 1) go(current, turned(branch, current.children));
  else go(siblings[turned(siblings.indexOf(current), siblings)]);
}

function endOfLine() {
  let node = current.children[branch];
  while (node?.children.length) node = node.children[0];
  return node;
}

function flip() {
  isFlipped = !isFlipped;
  drawBoard();
}

// By the ids of their buttons.
const actions = {
  start: () => go(nodes[0]),
  back: () => go(current.parent, current.parent?.children.indexOf(current)),
  forward: () => go(current.children[branch]),
  end: () => go(endOfLine()),
  flip,
  earlier: () => showGame(list.selectedIndex - 1),
  later: () => showGame(list.selectedIndex + 1),
};

const keys = {
  Home: actions.start,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.end,
  ArrowUp: () => changeBranch(-1),
  ArrowDown: () => changeBranch(1),
  f: actions.flip,
  p: actions.earlier,
  n: actions.later,
};

function onKey(event) {
  const isForList = event.target === list && ["ArrowUp", "ArrowDown"].includes(event.key);
  if (!keys[event.key] || isForList || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
}

function onClick(event) {
  const graph = event.target.closest(".graph");
  if (graph) {
    const { left, width } = graph.getBoundingClientRect();
    const ply = Math.round(((event.clientX - left) / width) * graph.viewBox.baseVal.width);
    go(nodes.find((node) => node.isMain && node.ply === ply));
  } else {
    go(nodes.find((node) => node.parent && node.element === event.target));
  }
}

if (articles.length === 0) {
  document.body.textContent = "There are no games.";
} else {
  list.append(...articles.map(({ dataset }, index) => new Option(`${index + 1}. ${dataset.name}`)));
  document.querySelector("nav").hidden = articles.length === 1;
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  list.onchange = () => showGame(list.selectedIndex);
  document.onkeydown = onKey;
  document.querySelector("main").onclick = onClick;
  showGame(0);
}

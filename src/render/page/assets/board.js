// Draws the board. Squares are named as "e4", and men by their letters in a FEN.
/* exported byId, changesIn, cornerOf, drawBoard, shape, squareAt */
"use strict";

/**
 * @typedef {object} Scene
 * @property {Map<string, string>} men By their squares. A dot is none.
 * @property {boolean} isFlipped
 * @property {string[]} moved
 * @property {string | null} [check] The square of a king in check.
 * @property {string[]} drawings Arrows and rings, as "green:e2e4" and "red:e5e5".
 */

const FILES = "abcdefgh";
const SQUARES = [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank));

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text Squares, each with its new man or a dot: "e2.e4P".
 * @returns {Map<string, string>}
 */
function changesIn(text) {
  return new Map((text.match(/.../g) ?? []).map((change) => [change.slice(0, 2), change[2]]));
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

/**
 * @param {string} square
 * @param {boolean} isFlipped
 */
function cornerOf(square, isFlipped) {
  const file = FILES.indexOf(square[0]);
  const rank = Number(square[1]) - 1;
  return isFlipped ? [700 - 100 * file, 100 * rank] : [100 * file, 700 - 100 * rank];
}

/**
 * @param {number[]} point In the board's own units, of which a square has 100.
 * @param {boolean} isFlipped
 */
function squareAt(point, isFlipped) {
  const isAround = (/** @type {number} */ edge, /** @type {number} */ axis) =>
    edge <= point[axis] && point[axis] < edge + 100;
  return SQUARES.find((square) => cornerOf(square, isFlipped).every(isAround));
}

/**
 * @param {string} square
 * @param {Scene} scene
 */
function* squareShapes(square, { men, isFlipped, moved, check }) {
  const [x, y] = cornerOf(square, isFlipped);
  const ground = shape("rect", { x, y, width: 100, height: 100, "data-square": square });
  ground.classList.add((x + y) % 200 === 0 ? "light" : "dark");
  ground.classList.toggle("moved", moved.includes(square));
  ground.classList.toggle("checked", square === check);
  yield ground;
  if (x === 0) yield shape("text", { x: 4, y: y + 21 }, square[1]);
  if (y === 700) yield shape("text", { x: x + 83, y: 793 }, square[0]);
  const man = men.get(square) ?? ".";
  if (man !== ".") yield shape("use", { x, y, href: `#piece-${man}`, "data-on": square });
}

/**
 * @param {string} drawing
 * @param {boolean} isFlipped
 */
function drawingShape(drawing, isFlipped) {
  const [ink, squares] = drawing.split(":");
  const [x, y] = cornerOf(squares.slice(0, 2), isFlipped).map((edge) => edge + 50);
  const [toX, toY] = cornerOf(squares.slice(2), isFlipped).map((edge) => edge + 50);
  const length = Math.hypot(toX - x, toY - y);
  if (length === 0) return shape("circle", { cx: x, cy: y, r: 45, class: `ring ${ink}` });
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return shape("path", {
    d: `M25-8H${length - 48}v-16l40 24l-40 24v-16H25z`,
    transform: `translate(${x} ${y}) rotate(${angle})`,
    class: `arrow ${ink}`,
  });
}

/** @param {Scene} scene */
function drawBoard(scene) {
  byId("drawn").replaceChildren(
    ...SQUARES.flatMap((square) => [...squareShapes(square, scene)]),
    ...scene.drawings.map((drawing) => drawingShape(drawing, scene.isFlipped)),
  );
  const men = [...scene.men].filter(([, man]) => man !== ".").map(([square, man]) => man + square);
  byId("board").setAttribute("aria-label", men.sort().join(" "));
}

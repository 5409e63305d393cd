// Lets a person move the men of the board, by dragging or by two taps.
/* global byId, cornerOf, shape, squareAt */
/* exported allowMoving */
"use strict";

/**
 * @typedef {[squares: string, name: string, changes: string]} Choice
 * @typedef {object} Rules
 * @property {() => Choice[]} legal None while no move is wanted.
 * @property {() => boolean} isFlipped
 * @property {() => void} draw Draws the board anew, and then calls `mark`.
 * @property {(choice: Choice) => void} play
 */

/** @param {PointerEvent} event */
function pointOf(event) {
  const box = byId("board").getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height].map((part) => 800 * part);
}

/** @param {Rules} rules */
function allowMoving({ legal, isFlipped, draw, play }) {
  const board = byId("board");
  /** @type {string | undefined} The square of the man that has been picked up. */
  let chosen;
  /** @type {{wasChosen: boolean} | undefined} */
  let drag;

  /** @param {string | undefined} from */
  const choicesFrom = (from) => legal().filter(([squares]) => squares.slice(0, 2) === from);
  /** @param {string | undefined} to */
  const choicesTo = (to) => choicesFrom(chosen).filter(([squares]) => squares.slice(2, 4) === to);

  function mark() {
    board.querySelector(`[data-square="${chosen}"]`)?.classList.add("chosen");
    for (const target of new Set(choicesFrom(chosen).map(([squares]) => squares.slice(2, 4)))) {
      const [cx, cy] = cornerOf(target, isFlipped()).map((edge) => edge + 50);
      byId("drawn").append(shape("circle", { cx, cy, r: 16, class: "target" }));
    }
  }

  function putDown() {
    [chosen, drag] = [undefined, undefined];
    byId("promotion").hidden = true;
  }

  /** @param {Choice} choice */
  function make(choice) {
    putDown();
    play(choice);
  }

  /** @param {Choice[]} choices They differ in their fifth letter, which is the new man. */
  function askPromotion(choices) {
    const buttons = choices.map((choice) => {
      const button = document.createElement("button");
      const picture = button.appendChild(shape("svg", { viewBox: "0 0 100 100" }));
      picture.append(shape("use", { href: `#piece-${choice[0][4]}` }));
      button.ariaLabel = choice[1].replace(/[+#]$/, "");
      button.onclick = () => make(choice);
      return button;
    });
    byId("promotion").replaceChildren(...buttons);
    byId("promotion").hidden = false;
  }

  /** @param {PointerEvent} event */
  function onPress(event) {
    if (legal().length === 0 || !event.isPrimary || event.button !== 0) return;
    const square = squareAt(pointOf(event), isFlipped());
    if (choicesTo(square).length > 0) {
      drag = { wasChosen: false };
    } else {
      const canMove = choicesFrom(square).length > 0;
      drag = canMove ? { wasChosen: chosen === square } : undefined;
      chosen = canMove ? square : undefined;
      draw();
    }
    board.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function onDrag(event) {
    const man = drag && event.isPrimary && board.querySelector(`[data-on="${chosen}"]`);
    if (!man) return;
    const [x, y] = pointOf(event);
    man.setAttribute("x", `${x - 50}`);
    man.setAttribute("y", `${y - 50}`);
    man.classList.add("dragged");
    byId("drawn").append(man);
  }

  /** @param {PointerEvent} event */
  function onRelease(event) {
    if (!drag || !event.isPrimary) return;
    const square = event.type === "pointerup" ? squareAt(pointOf(event), isFlipped()) : undefined;
    const { wasChosen } = drag;
    drag = undefined;
    const choices = choicesTo(square);
    if (choices.length === 1) return make(choices[0]);
    if (choices.length > 1) return askPromotion(choices);
    if (square !== chosen || wasChosen) chosen = undefined;
    draw();
  }

  // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  board.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  board.onpointerdown = onPress;
  board.onpointermove = onDrag;
  board.onpointerup = board.onpointercancel = onRelease;
  return { mark, putDown };
}

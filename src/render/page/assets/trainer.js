// Has a person find the moves. `trainer.rs` says what the data means.
/* global byId, changesIn, cornerOf, drawBoard, shape, squareAt */
"use strict";

/**
 * @typedef {[squares: string, name: string, changes: string]} Choice
 * @typedef {object} Step
 * @property {string} men
 * @property {string | null} check
 * @property {string} name
 * @property {string} moved
 * @property {string} note
 * @property {number | null} reply
 * @property {Question | null} question
 * @typedef {object} Question
 * @property {Choice[]} legal
 * @property {[name: string, step: number][]} right
 * @property {string[]} also
 * @property {string[]} lesser
 * @property {Record<string, string>} refuted
 * @typedef {{steps: Step[], side: string, task: string, before: string, source: string}} Exercise
 * @typedef {object} Progress
 * @property {number[]} queue The exercises that are still to come, with the present one first.
 * @property {Record<number, boolean>} firstTries Whether each that has been tried was right.
 * @property {boolean} isMissed Whether the present one has been, this time round.
 */

const PAUSE = 600;
/** @type {Exercise[]} */
const exercises = JSON.parse(byId("exercises").textContent);
const storageKey = `tura-trainer-${byId("exercises").dataset.key}`;

let progress = storedProgress() ?? freshProgress();
/** @type {Exercise} */
let exercise;
/** @type {Step} */
let step;
/** @type {"asking" | "waiting" | "solved"} */
let phase = "solved";
/** @type {Step[]} Since the exercise began. */
let played = [];
/** @type {string | undefined} The square of the man that has been picked up. */
let chosen;
/** @type {string[]} */
let hints = [];
/** @type {{wasChosen: boolean} | undefined} */
let drag;
/** @type {number | undefined} */
let timer;

/** @returns {Progress} */
function freshProgress() {
  return { queue: [...exercises.keys()], firstTries: {}, isMissed: false };
}

/**
 * A browser may refuse storage, and then the score lasts as long as the page.
 * @returns {Progress | null}
 */
function storedProgress() {
  try {
    return JSON.parse(localStorage.getItem(storageKey) ?? "null");
  } catch {
    return null;
  }
}

function keepProgress() {
  const tries = Object.values(progress.firstTries);
  const score = `${tries.filter(Boolean).length} of ${tries.length} at the first try`;
  const left = `${progress.queue.length} to go`;
  byId("score").textContent = tries.length > 0 ? `${score} · ${left}` : left;
  byId("restart").hidden = tries.length === 0;
  byId("done").setAttribute("value", `${1 - progress.queue.length / exercises.length}`);
  try {
    localStorage.setItem(storageKey, JSON.stringify(progress));
  } catch {
    // As above.
  }
}

function miss() {
  progress.firstTries[progress.queue[0]] ??= false;
  progress.isMissed = true;
  keepProgress();
}

/**
 * @param {string} verdict
 * @param {"" | "right" | "wrong"} kind
 */
function say(verdict, kind = "", note = "") {
  byId("verdict").textContent = verdict;
  byId("verdict").className = kind;
  byId("note").textContent = note;
}

function isFlipped() {
  return exercise.side === "Black";
}

/** @param {string | undefined} from */
function choicesFrom(from) {
  const legal = phase === "asking" ? (step.question?.legal ?? []) : [];
  return legal.filter(([squares]) => squares.slice(0, 2) === from);
}

/** @param {string} [tried] The changes of a move that is shown, and will be taken back. */
function show(tried) {
  const changes = changesIn(tried ?? "");
  drawBoard({
    men: new Map([...changesIn(step.men), ...changes]),
    isFlipped: isFlipped(),
    moved: tried ? [...changes.keys()] : (step.moved.match(/../g) ?? []),
    check: tried ? null : step.check,
    drawings: tried ? [] : hints,
  });
  document.querySelector(`[data-square="${chosen}"]`)?.classList.add("chosen");
  for (const target of new Set(choicesFrom(chosen).map(([squares]) => squares.slice(2, 4)))) {
    const [cx, cy] = cornerOf(target, isFlipped()).map((edge) => edge + 50);
    byId("drawn").append(shape("circle", { cx, cy, r: 16, class: "target" }));
  }
  for (const id of ["hint", "answer"]) byId(id).toggleAttribute("disabled", phase === "solved");
  byId("next").textContent = phase !== "solved" ? "Skip" : progress.queue.length > 0 ? "Next" : "Start again";
  byId("next").classList.toggle("next", phase === "solved");
  const line = [exercise.before, ...played.map(({ name }) => name)].filter(Boolean).join(" ");
  byId("played").textContent = line.replace(/ \d+\.\.\. /g, " ");
}

/** @param {() => void} action */
function afterPause(action) {
  phase = "waiting";
  timer = setTimeout(action, PAUSE);
}

/** @param {number} index */
function enter(index) {
  step = exercise.steps[index];
  [chosen, drag, hints] = [undefined, undefined, []];
  byId("promotion").hidden = true;
  played.push(step);
  const { reply } = step;
  if (reply !== null) afterPause(() => enter(reply));
  else if (step.question) phase = "asking";
  else finish();
  show();
}

function begin() {
  clearTimeout(timer);
  played = [];
  if (progress.queue.length === 0) return showEnd();
  exercise = exercises[progress.queue[0]];
  const again = progress.queue[0] in progress.firstTries ? ", again" : "";
  byId("turn").textContent = `No. ${progress.queue[0] + 1}${again}: ${exercise.side} to move`;
  byId("task").textContent = exercise.task;
  byId("source").textContent = "";
  keepProgress();
  say("", "", Object.keys(progress.firstTries).length === 0 ? "Drag a man, or tap it and then its new square." : "");
  enter(0);
}

/** For one who comes back to a page that is finished. */
function showEnd() {
  exercise = { ...exercises[0], before: "" };
  [step] = exercise.steps;
  byId("turn").textContent = "All are solved.";
  keepProgress();
  show();
}

/** A miss comes round again after a few others. The comments have waited, since they may tell what comes next. */
function finish() {
  const OTHERS = 5;
  const [index] = progress.queue.splice(0, 1);
  progress.firstTries[index] ??= true;
  if (progress.isMissed) progress.queue.splice(OTHERS, 0, index);
  const ending = progress.isMissed ? "It will come round again." : progress.queue.length > 0 ? "Solved." : "That was the last one.";
  progress.isMissed = false;
  phase = "solved";
  byId("verdict").append(` ${ending}`);
  const noted = played.filter(({ note }) => note);
  byId("note").textContent = noted.map(({ name, note }) => `${name}: ${note}`).join("\n");
  byId("source").textContent = exercise.source;
  keepProgress();
}

/**
 * @param {number} index
 * @param {string} verdict The move's name follows it.
 * @param {"" | "right"} kind
 */
function advance(index, verdict, kind) {
  say(`${verdict} ${exercise.steps[index].name}.`, kind);
  enter(index);
}

/** @param {Choice} choice */
function judge([, name, changes]) {
  const { right, also, lesser, refuted } = /** @type {Question} */ (step.question);
  const found = right.find(([answer]) => answer === name);
  if (found) return advance(found[1], "Right:", "right");
  if (also.includes(name)) {
    say(`${name} is right too.`, "right");
    afterPause(() => advance(right[0][1], `${name} is right too. This line goes on with`, "right"));
  } else {
    if (lesser.includes(name)) {
      say(`${name} is in the notes too, but there is a better move.`);
    } else {
      miss();
      say(`Not ${name}. Try again.`, "wrong", refuted[name]);
    }
    afterPause(() => {
      phase = "asking";
      show();
    });
  }
  chosen = undefined;
  show(changes);
}

/** @param {Choice[]} choices They differ in their fifth letter, which is the new man. */
function askPromotion(choices) {
  const buttons = choices.map((choice) => {
    const button = document.createElement("button");
    const picture = button.appendChild(shape("svg", { viewBox: "0 0 100 100" }));
    picture.append(shape("use", { href: `#piece-${choice[0][4]}` }));
    button.ariaLabel = choice[1].replace(/[+#]$/, "");
    button.onclick = () => judge(choice);
    return button;
  });
  byId("promotion").replaceChildren(...buttons);
  byId("promotion").hidden = false;
}

/**
 * Whether the chosen man can go there.
 * @param {string | undefined} square
 */
function dropOn(square) {
  const choices = choicesFrom(chosen).filter(([squares]) => squares.slice(2, 4) === square);
  if (choices.length === 1) judge(choices[0]);
  else if (choices.length > 1) askPromotion(choices);
  return choices.length > 0;
}

/** @param {PointerEvent} event */
function pointOf(event) {
  const box = byId("board").getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height].map((part) => 800 * part);
}

/** @param {PointerEvent} event */
function onPress(event) {
  if (phase !== "asking" || !event.isPrimary || event.button !== 0) return;
  const square = squareAt(pointOf(event), isFlipped());
  if (choicesFrom(chosen).some(([squares]) => squares.slice(2, 4) === square)) {
    drag = { wasChosen: false };
  } else {
    const man = changesIn(step.men).get(square ?? "");
    const isOwn = man !== undefined && (man === man.toLowerCase()) === isFlipped();
    drag = isOwn ? { wasChosen: chosen === square } : undefined;
    chosen = isOwn ? square : undefined;
    show();
  }
  byId("board").setPointerCapture(event.pointerId);
}

/** @param {PointerEvent} event */
function onDrag(event) {
  const man = drag && event.isPrimary && document.querySelector(`[data-on="${chosen}"]`);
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
  if (dropOn(square)) return;
  if (square !== chosen || wasChosen) chosen = undefined;
  show();
}

/** By the ids of their buttons. */
const actions = {
  hint() {
    if (phase !== "asking" || !step.question) return;
    const from = exercise.steps[step.question.right[0][1]].moved.slice(0, 2);
    hints = [`blue:${from}${from}`];
    miss();
    say(`Move the man on ${from}.`);
    show();
  },
  answer() {
    if (phase !== "asking" || !step.question) return;
    miss();
    advance(step.question.right[0][1], "The move is", "");
  },
  next() {
    if (phase !== "solved") progress.queue.push(...progress.queue.splice(0, 1));
    if (progress.queue.length === 0) progress = freshProgress();
    progress.isMissed = false;
    begin();
  },
  restart() {
    if (!confirm("Forget the score, and start again?")) return;
    progress = freshProgress();
    begin();
  },
};

/** @type {Record<string, () => void>} */
const keys = { h: actions.hint, a: actions.answer, n: actions.next };

if (exercises.length === 0) {
  document.body.textContent = "There is nothing to solve.";
} else {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  document.onkeydown = (event) => {
    if (!event.altKey && !event.ctrlKey && !event.metaKey) keys[event.key]?.();
  };
  // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  byId("board").addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  byId("board").onpointerdown = onPress;
  byId("board").onpointermove = onDrag;
  byId("board").onpointerup = byId("board").onpointercancel = onRelease;
  begin();
}

// Has a person find the moves. `trainer.rs` says what the data means.
/* global allowMoving, byId, changesIn, drawBoard */
"use strict";

/**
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
/** @type {string[]} */
let hints = [];
/** @type {number | undefined} */
let timer;

const hand = allowMoving({
  legal: () => (phase === "asking" ? (step.question?.legal ?? []) : []),
  isFlipped,
  draw: show,
  play: judge,
});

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
  hand.mark();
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
  hints = [];
  hand.putDown();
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
  show(changes);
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
  begin();
}

// Joins the parts of the page to the session, and keeps what they hold.
import type { Key, Outcome, Reading, Shown, StoredFile } from "../protocol.ts";
import { button, element } from "./dom.ts";
import { Editor } from "./editor.ts";
import * as files from "./files.ts";
import { linkTo, offerLink } from "./links.ts";
import { Prompt } from "./prompt.ts";
import { Session } from "./session.ts";
import * as store from "./store.ts";
import { Study } from "./study.ts";
import { Transcript } from "./transcript.ts";

interface Manner {
  isScript?: boolean;
  /** Whether the transcript scrolls to it. */
  isFollowing?: boolean;
  /** Whether a panel that hides the transcript stays open. */
  keepsPanel?: boolean;
}

/** New files that are no larger have their games listed. */
const LISTED_BYTES = 20e6;
/** Where the panels take the transcript's place. It is in style.css too. */
const isCramped = matchMedia("(max-width: 52rem), (max-height: 32rem)");
const isTouched = matchMedia("(pointer: coarse)");
const otherTabs = new BroadcastChannel(store.STORE_NAME);

/** Whether the visitor has done anything here. Until then another tab may go on undisturbed. */
let hasActed = false;
/** Whether another tab has changed what is kept, or it could not be read. Nothing is then written over it. */
let isOutdated = false;
let hasStorageFailed = false;
let isDrilling = false;
let pending = 0;

const session = new Session({ shapes, show, progress, settle });
const transcript = new Transcript({
  run: (line) => void run(line),
  // What is said of unsaved edits must be seen.
  choose: (line) => void run(line, { isFollowing: byId("label").textContent.includes("[unsaved]") }).then(() => transcript.focusTable()),
  fileLinks: (name) => files.links(name, session.files),
});
const study = new Study({
  run: (line) => void run(line, { keepsPanel: true }),
  press,
  goTo: (number) => void session.change("goTo", [number], act),
  leave: () => prompt.editor.area.focus(),
});
const prompt = new Prompt(session, {
  run: (line) => void run(line),
  press,
  remember: (kept) => void keep(kept),
  addGames: (text) => void addFiles([{ name: "pasted.pgn", blob: new Blob([text]) }]),
});
const script = new Editor(byId("script"), session, true, listFaults);

function complain(report: string, kind: "error" | "warning" = "error"): void {
  transcript.add([{ kind, report, retry: null, place: null }]);
}

async function keep(kept: store.Kept, changed?: StoredFile[], removed?: string[]): Promise<void> {
  if (isOutdated) return;
  try {
    await store.save(kept, changed, removed);
    if (hasActed) otherTabs.postMessage("changed");
  } catch (cause) {
    if (!hasStorageFailed || changed?.length) {
      complain(`warning: the browser will not keep this for your next visit, so download what you need: ${(cause as Error).message}`, "warning");
    }
    hasStorageFailed = true;
  }
}

function act(): void {
  hasActed = true;
  study.light([]);
}

function shapes(svg: string): void {
  byId("shape-box").innerHTML = svg;
}

function show(shown: Shown[]): void {
  for (const output of shown) {
    if (output.kind === "value" || output.kind === "board") study.light(output.squares.map((square) => [square, undefined]));
    if (output.kind === "table") study.light(output.heat);
    if (output.kind === "view") view();
  }
  transcript.add(shown);
}

function view(): void {
  transcript.add([{ kind: "note", text: "The arrow keys step, n and p go through the matches, f flips, h hides, and q returns." }]);
  if (isCramped.matches) openPanel("game");
  byId("study").focus();
}

function progress(work?: { words?: string; share?: number }): void {
  document.body.classList.toggle("busy", work !== undefined);
  byId("words").textContent = work?.words ?? "working";
  if (work?.share === undefined) byId("share").removeAttribute("value");
  else byId("share").setAttribute("value", String(work.share));
}

async function settle({ scene, snapshot, changed, removed }: Outcome): Promise<void> {
  isDrilling = scene.is_drilling;
  study.show(scene);
  transcript.follow(scene.keys);
  byId("label").textContent = scene.prompt;
  prompt.editor.area.ariaLabel = `Prompt, ${scene.prompt.replace(">", "")}`;
  if (changed.length + removed.length > 0 || !document.body.classList.contains("ready")) {
    files.list(session.files, { use: (name) => void useFile(name), remove: removeFile });
  }
  // The control that had the keys may have gone.
  const focused = document.activeElement;
  if (!isTouched.matches && (focused === document.body || focused?.closest("[hidden]"))) prompt.editor.area.focus();
  transcript.scroll();
  await keep(hasActed ? { snapshot, transcript: transcript.kept, wasDrilling: isDrilling } : {}, changed, removed);
}

function press(key: Key): void {
  void session.change("press", [key], act);
}

/** A screen reader waits until the transcript is no longer busy. */
async function busily(work: () => Promise<unknown>): Promise<void> {
  byId("transcript").ariaBusy = String(++pending > 0);
  try {
    await work();
  } finally {
    byId("transcript").ariaBusy = String(--pending > 0);
  }
}

function run(text: string, manner: Manner = {}): Promise<void> {
  return busily(() => runAndHandOver(text, manner));
}

async function runAndHandOver(text: string, { isScript = false, isFollowing = true, keepsPanel = false }: Manner): Promise<void> {
  if (isCramped.matches && !keepsPanel) openPanel("");
  let pieces: Reading["pieces"] = [[text, null]];
  void session.ask("read", [text, isScript]).then((reading) => (pieces = reading?.pieces ?? pieces));
  const outcome = await session.change("run", [text, isScript], () => {
    act();
    if (!isScript && !isDrilling) prompt.add(text);
    transcript.begin(isScript ? "script\n" : byId("label").textContent, pieces, isFollowing);
  });
  if (!outcome || outcome.changed.length === 0) return;
  const names = files.handOver(outcome.changed);
  const many = `${outcome.changed.length} files were written. They are under Files.`;
  transcript.add(names?.map((name) => ({ kind: "file", name })) ?? [{ kind: "note", text: many }]);
  await keep({ transcript: transcript.kept });
}

async function addFiles(added: StoredFile[]): Promise<void> {
  const edited = added.map(({ name }) => name).filter((name) => session.files.get(name)?.isWritten);
  if (added.length === 0 || (edited.length > 0 && !confirm(`Replace what you have saved here as ${edited.join(", ")}?`))) return;
  if (isCramped.matches) openPanel("");
  const refusal = files.refusal(added, session.files);
  if (refusal) {
    transcript.begin("", [], true);
    return complain(refusal);
  }
  const outcome = await session.change("addFiles", [added], () => {
    act();
    transcript.begin("", [], true);
  });
  const names = outcome?.changed.map(({ name }) => name) ?? [];
  if (names.length === 0) return;
  transcript.add([{ kind: "note", text: `Added ${names.length > 5 ? `${names.length} files` : names.join(", ")}.` }]);
  await busily(async () => {
    if (!(await use(names)) && !names.some(namesScript)) complain(noUseFor(names[0]), "warning");
  });
}

function namesScript(name: string): boolean {
  return /\.tura$/i.test(name);
}

function noUseFor(name: string): string {
  return `warning: by its name, ${name} holds no games, problems, script, book or tablebase that tura reads\n  = help: if it is PGN, say \`open\` and its name`;
}

/** Gives whether there was a use for any. */
async function use(names: string[]): Promise<boolean> {
  const line = await session.ask("lineForFiles", [names]);
  if (line === undefined) return false;
  if (isDrilling) await run("quit");
  const before = study.scene?.keys.at(1);
  await run(line);
  const bytes = names.reduce((sum, name) => sum + (session.files.get(name)?.blob.size ?? 0), 0);
  if (bytes <= LISTED_BYTES && study.scene?.keys.at(1) !== before) await run("list");
  return true;
}

async function useFile(name: string): Promise<void> {
  if (await use([name])) return;
  if (!namesScript(name)) return complain(noUseFor(name), "warning");
  if (script.text.trim() !== "" && !confirm(`Put ${name} in place of the script?`)) return;
  script.text = (await session.files.get(name)?.blob.text()) ?? "";
  openPanel("script");
  await keep({ script: script.text });
}

function removeFile(name: string): void {
  if (confirm(`Remove ${name} from this browser?`)) void session.change("removeFile", [name], act);
}

function listFaults({ faults }: Reading): void {
  const item = ({ report, place }: Reading["faults"][number]): HTMLElement => {
    const goThere = (): void => {
      const [line, column] = place ?? [1, 1];
      const lines = script.text.split("\n");
      const at = [...lines.slice(0, line - 1), [...lines[line - 1]].slice(0, column - 1).join("")].join("\n").length;
      script.area.focus();
      script.area.setSelectionRange(at, at);
    };
    return element("li", {}, button(element("pre", {}, report), goThere));
  };
  byId("faults").replaceChildren(...faults.map(item));
  byId("verdict").textContent = script.text.trim() === "" ? "" : ["No faults.", "1 fault."][faults.length] ?? `${faults.length} faults.`;
}

function openPanel(name: string): void {
  document.body.dataset.panel = name;
  for (const tab of document.querySelectorAll<HTMLButtonElement>("[aria-controls]")) tab.ariaExpanded = String(tab.value === name);
  study.markMove();
  transcript.scroll();
}

async function share(kind: "fen" | "script", text: string): Promise<void> {
  const address = linkTo(kind, text);
  // Only a secure page has a clipboard, and the link is shown in any case.
  const isCopied = isSecureContext && (await navigator.clipboard.writeText(address).then(() => true, () => false));
  if (isCramped.matches) openPanel("");
  transcript.begin("", [], true);
  const words = `A link to this ${kind === "fen" ? "position" : "script"}${isCopied ? " is on the clipboard" : ""}:`;
  transcript.add([{ kind: "note", text: words }, { kind: "link", address }]);
}

function listen(): void {
  for (const tab of document.querySelectorAll<HTMLButtonElement>("[aria-controls]")) {
    tab.onclick = () => {
      openPanel(document.body.dataset.panel === tab.value ? "" : tab.value);
      void store.save({ panel: document.body.dataset.panel }).catch(() => undefined);
    };
  }
  for (const line of document.querySelectorAll<HTMLElement>("#tour .line")) {
    line.onclick = () => {
      line.classList.add("tried");
      if (isDrilling) void run("quit");
      void run(line.textContent);
    };
  }
  for (const control of document.querySelectorAll<HTMLElement>("[data-line]")) {
    control.onclick = () => void run(control.dataset.line as string, { keepsPanel: true });
  }
  for (const picker of document.querySelectorAll<HTMLInputElement>("input[type=file]")) {
    byId(`choose-${picker.id}`).onclick = () => picker.click();
    picker.onchange = () => {
      void addFiles([...(picker.files ?? [])].map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob })));
      picker.value = "";
    };
  }
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  document.ondragover = (event) => {
    if (hasFiles(event)) event.preventDefault();
    document.body.classList.toggle("dropping", hasFiles(event));
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => {
    document.body.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    files.dropped(event.dataTransfer as DataTransfer).then(addFiles, (cause: Error) => complain(`error: ${cause.message}`));
  };
  document.addEventListener("keydown", (event) => event.key === "Escape" && session.stop());
  byId("stop").onclick = () => session.stop();
  byId("link").onclick = () => void share("fen", study.scene?.fen ?? "");
  byId("link-script").onclick = () => void share("script", script.text);
  byId("run-script").onclick = () => void run(script.text, { isScript: true });
  script.area.addEventListener("input", () => {
    hasActed = true;
    void keep({ script: script.text });
  });
  script.area.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && byId("run-script").click());
  byId("afresh").onclick = () => {
    if (!confirm("Forget the board, the names and the transcript? The files stay.")) return;
    act();
    transcript.clear();
    void session.reset();
  };
  otherTabs.onmessage = () => {
    isOutdated = true;
    (byId("outdated") as HTMLDialogElement).showModal();
  };
  byId("outdated").onclose = () => location.reload();
}

async function start(): Promise<void> {
  const loading = store.load().catch((cause: Error): [store.Kept, StoredFile[]] => {
    isOutdated = true;
    complain(`warning: this browser keeps nothing for your next visit: ${cause.message}`, "warning");
    return [{}, []];
  });
  const ready = session.start(loading.then(([kept, stored]) => [[...files.SAMPLES, ...stored], kept.snapshot]));
  listen();
  const [kept] = await loading;
  prompt.history = kept.history ?? [];
  script.text = kept.script ?? "";
  prompt.editor.text ||= kept.line ?? "";
  openPanel(isCramped.matches ? "" : (kept.panel ?? "tour"));
  transcript.restore(kept.transcript ?? []);
  if (kept.wasDrilling) {
    transcript.begin("", [], true);
    transcript.add([{ kind: "warning", report: "The drill ended when the page was closed. Moves now go into the game.", retry: null, place: null }]);
  }
  if (!isTouched.matches) prompt.editor.area.focus();
  await ready;
  document.body.classList.add("ready");
  onhashchange = () => void offerLink(session, (text, isScript) => void run(text, { isScript }));
  dispatchEvent(new HashChangeEvent("hashchange"));
  // Only a secure page may have one.
  if ("serviceWorker" in navigator) await navigator.serviceWorker.register("offline.js").catch(() => undefined);
}

start().catch((cause: Error) => {
  const help = location.protocol === "file:" ? "\n  = help: serve this folder, as with `python3 -m http.server`" : "";
  complain(`error: tura cannot start: ${cause.message}${help}`);
});

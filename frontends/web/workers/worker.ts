// Runs tura, away from the page's thread.
import init, * as tura from "../../../target/wasm/bound/tura.js";
import type { Calls, Completions, Message, Outcome, Reading, Request, Scene, Shown, StoredFile } from "../protocol.ts";

/** In milliseconds. */
const GLANCE = 100;
/** Of what one piece of work shows, past which only its last few lines are kept. */
const MOST_OUTPUTS = 10_000;
const MOST_CHARACTERS = 100_000_000;
const LAST_OUTPUTS = 20;
/** A table or a board takes as long to lay out. */
const LINES_A_FIGURE = 200;

let shell: tura.Shell;
let canReadBlobs = false;
let panic: string | undefined;
/** When each file last changed, as far as the page knows. */
let known = new Map<string, number>();
let work = newWork();

interface Work {
  permit?: string;
  lastGlance: number;
  /** What is yet to be posted, as JSON. */
  waiting: string[];
  outputs: number;
  characters: number;
  last: string[];
  dropped: number;
}

function newWork(permit?: string): Work {
  return { permit, lastGlance: Date.now(), waiting: [], outputs: 0, characters: 0, last: [], dropped: 0 };
}

function post(message: Message): void {
  postMessage(message);
}

/**
 * A busy worker gets no messages, and shared memory needs headers that a plain server does not send. But it can
 * ask, without yielding, whether a blob's address has been revoked.
 */
function isThere(address: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

function flush(): void {
  if (work.waiting.length > 0) post({ shown: work.waiting.splice(0).map((json) => JSON.parse(json) as Shown) });
}

function finishShowing(): void {
  if (work.dropped > 0) {
    const text = `${work.dropped} more lines or tables are left out here. A table holds more, and save writes any number.`;
    work.waiting.push(JSON.stringify({ kind: "note", text }));
  }
  work.waiting.push(...work.last);
  flush();
}

/** What `lib.rs` calls. */
Object.assign(self, {
  turaHost: {
    show(json: string): void {
      work.outputs += /^\{"kind":"(table|board)"/.test(json) ? LINES_A_FIGURE : 1;
      const hasRoom = work.outputs <= MOST_OUTPUTS && work.characters <= MOST_CHARACTERS;
      work.characters += json.length;
      (hasRoom ? work.waiting : work.last).push(json);
      if (work.last.length > LAST_OUTPUTS && work.last.shift()) work.dropped++;
    },
    isDue: (): boolean => work.permit !== undefined && Date.now() - work.lastGlance >= GLANCE,
    report(words?: string, share?: number): boolean {
      work.lastGlance = Date.now();
      flush();
      post({ progress: { words, share } });
      return canReadBlobs && work.permit !== undefined && !isThere(work.permit);
    },
    panicked(message: string): void {
      panic = message;
    },
  },
});

function outcome(isStopped = false): Outcome {
  const files = JSON.parse(tura.list_files()) as [name: string, size: number, modified: number][];
  const changed = files
    .filter(([name, , modified]) => known.get(name) !== modified)
    .map(([name, , modified]) => ({ name, modified, blob: new Blob([tura.read_file(name) as BlobPart]) }));
  const now = new Map(files.map(([name, , modified]) => [name, modified]));
  const removed = [...known.keys()].filter((name) => !now.has(name));
  known = now;
  return { isStopped, scene: JSON.parse(shell.scene()) as Scene, snapshot: shell.snapshot(), changed, removed };
}

async function put(files: StoredFile[]): Promise<void> {
  for (const { name, blob, modified } of files) {
    try {
      tura.put_file(name, new Uint8Array(await blob.arrayBuffer()), modified);
      if (modified !== undefined) known.set(name, modified);
    } catch (cause) {
      if (cause instanceof WebAssembly.RuntimeError) throw cause;
      const report = `error: cannot read ${name}: ${(cause as Error).message}`;
      post({ shown: [{ kind: "error", report, retry: null, place: null }] });
    }
  }
}

const calls: Calls = {
  async start(probe) {
    await init({ module_or_path: "tura.wasm" });
    canReadBlobs = isThere(probe);
    shell = new tura.Shell();
    return tura.shapes();
  },
  async restore(files, snapshot, withGames) {
    await put(files);
    if (snapshot !== undefined) shell.restore(snapshot, withGames);
    return outcome();
  },
  run: (text, isScript) => outcome(!shell.run(text, isScript)),
  press(key) {
    shell.press(JSON.stringify(key));
    return outcome();
  },
  goTo(number) {
    shell.go_to(number);
    return outcome();
  },
  async addFiles(files) {
    await put(files);
    return outcome();
  },
  removeFile(name) {
    tura.remove_file(name);
    return outcome();
  },
  read: (text, isScript) => JSON.parse(shell.read(text, isScript)) as Reading,
  complete: (typed, isScript) => JSON.parse(shell.complete(typed, isScript)) as Completions,
  lineForFiles: tura.line_for_files,
  diagram: tura.diagram,
};

/** A trap with no panic before it is a failed allocation. */
function failureOf(cause: unknown): string {
  if (panic !== undefined) return `tura has a fault, and ${panic}`;
  if (cause instanceof WebAssembly.RuntimeError) return "this needs more memory than a browser gives";
  return cause instanceof Error ? cause.message : String(cause);
}

// The page sends a request only once the last has been answered.
self.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
  work = newWork(data.permit);
  try {
    const result: unknown = await (calls[data.method] as (...values: unknown[]) => unknown)(...data.arguments);
    finishShowing();
    post({ result });
  } catch (cause) {
    finishShowing();
    post({ failure: failureOf(cause) });
  }
};

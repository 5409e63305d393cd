// What the page and its worker say to each other. The library's `tura::prompt` documents the types that come from it.

export interface Fault {
  report: string;
  retry: string | null;
  place: [line: number, column: number] | null;
}

export interface Column {
  name: string;
  cells: string[];
  numbers: (number | null)[] | null;
  full: number | null;
  is_share: boolean;
}

export interface Grid {
  title: string;
  columns: Column[];
  footer: string;
  heat: [square: string, count: number][];
  lines: string[];
  key: string;
}

export type Shown =
  | { kind: "text" | "note"; text: string }
  | { kind: "value"; text: string; squares: string[] }
  | { kind: "board"; svg: string; squares: string[] }
  | ({ kind: "table" } & Grid)
  | ({ kind: "warning" | "error" } & Fault)
  | { kind: "view" };

export interface Scene {
  prompt: string;
  board: { men: string; moved: string[]; check: string | null; drawings: string[]; is_flipped: boolean };
  fen: string;
  choices: [squares: string, name: string, changes: string][];
  status: string;
  remarks: string[];
  moves: string | null;
  shown: number;
  branches: [number: number, name: string, isChosen: boolean][];
  is_hidden: boolean;
  is_drilling: boolean;
  keys: string[];
}

export interface Reading {
  pieces: [text: string, highlight: string | null][];
  hint: string | null;
  goes_on: boolean;
  faults: Fault[];
}

export interface Completions {
  begun: string;
  words: string[];
}

export type Key = "Left" | "Right" | "Up" | "Down" | "Home" | "End" | { Letter: string };

export interface StoredFile {
  name: string;
  blob: Blob;
  /** In milliseconds since 1970. A new file has none yet. */
  modified?: number;
  /** Whether tura wrote it. No other page is opened, since it would run as this site. */
  isWritten?: boolean;
}

/** How things stand after work that may have changed them. */
export interface Outcome {
  isStopped: boolean;
  scene: Scene;
  snapshot: string;
  changed: StoredFile[];
  removed: string[];
}

export interface Calls {
  /** `probe` is the address of a blob, to see whether the worker can read one. Gives the shapes of the men. */
  start(probe: string): Promise<string>;
  restore(files: StoredFile[], snapshot: string | undefined, withGames: boolean): Promise<Outcome>;
  run(text: string, isScript: boolean): Outcome;
  press(key: Key): Outcome;
  goTo(number: number): Outcome;
  addFiles(files: StoredFile[]): Promise<Outcome>;
  removeFile(name: string): Outcome;
  read(text: string, isScript: boolean): Reading;
  complete(typed: string, isScript: boolean): Completions;
  lineForFiles(names: string[]): string | undefined;
  diagram(text: string): string[] | undefined;
}

export interface Request {
  method: keyof Calls;
  arguments: unknown[];
  /** The address of a blob. The work stops once it is revoked. */
  permit?: string;
}

export type Message =
  | { shown: Shown[] }
  | { progress: { words?: string; share?: number } }
  | { result: unknown }
  | { failure: string };

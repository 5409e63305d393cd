// What the browser keeps between visits. Its names and shapes are a format: a later release must read them.
import type { StoredFile } from "../protocol.ts";
import type { Entry } from "./transcript.ts";

export interface Kept {
  snapshot?: string;
  transcript?: Entry[];
  history?: string[];
  script?: string;
  /** What was being typed at the prompt. */
  line?: string;
  wasDrilling?: boolean;
  panel?: string;
}

/** One host may have several copies of the site. */
export const STORE_NAME = `tura ${new URL(".", location.href).pathname}`;

function answer<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("it has refused"));
  });
}

let opening: Promise<IDBDatabase> | undefined;

async function transaction(mode: IDBTransactionMode): Promise<IDBTransaction> {
  if (!opening) {
    const request = indexedDB.open(STORE_NAME, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("kept");
      request.result.createObjectStore("files", { keyPath: "name" });
    };
    opening = answer(request);
  }
  return (await opening).transaction(["kept", "files"], mode);
}

export async function load(): Promise<[Kept, StoredFile[]]> {
  const reading = await transaction("readonly");
  const kept = reading.objectStore("kept");
  const [names, values, files] = await Promise.all([
    answer(kept.getAllKeys()),
    answer<unknown[]>(kept.getAll()),
    answer(reading.objectStore("files").getAll() as IDBRequest<StoredFile[]>),
  ]);
  return [Object.fromEntries(names.map((name, index) => [name, values[index]])) as Kept, files];
}

/** All of it, or none. */
export async function save(kept: Kept, changed: StoredFile[] = [], removed: string[] = []): Promise<void> {
  const writing = await transaction("readwrite");
  for (const [name, value] of Object.entries(kept)) writing.objectStore("kept").put(value, name);
  for (const file of changed) writing.objectStore("files").put(file);
  for (const name of removed) writing.objectStore("files").delete(name);
  await new Promise((resolve, reject) => {
    writing.oncomplete = resolve;
    writing.onabort = () => reject(writing.error ?? new Error("it has refused"));
  });
}

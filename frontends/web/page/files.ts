// The visitor's files: taking them in, listing them, and handing them back.
import classics from "../../../docs/examples/classics.pgn";
import club from "../../../docs/examples/club.pgn";
import problems from "../../../docs/examples/problems.epd";
import repertoire from "../../../docs/examples/repertoire.pgn";
import type { StoredFile } from "../protocol.ts";
import { button, element } from "./dom.ts";

const MIB = 2 ** 20;
/** More at once are only listed. */
const MOST_DOWNLOADS = 5;
const MOST_LISTED = 500;

export const SAMPLES: StoredFile[] = Object.entries({
  "classics.pgn": classics, "club.pgn": club, "problems.epd": problems, "repertoire.pgn": repertoire,
}).map(([name, text]) => ({ name, blob: new Blob([text]) }));

/** All the files are in memory, beside their indexes, and WebAssembly has 4 GiB at most. */
function room(): number {
  const gibibytes = (navigator as { deviceMemory?: number }).deviceMemory ?? (matchMedia("(pointer: coarse)").matches ? 2 : 8);
  return Math.min(gibibytes, 8) * 128 * MIB;
}

function sizeOf(bytes: number): string {
  return bytes < MIB ? `${Math.ceil(bytes / 1024)} KiB` : `${Math.ceil(bytes / MIB)} MiB`;
}

function total(files: Iterable<StoredFile>): number {
  return [...files].reduce((sum, { blob }) => sum + blob.size, 0);
}

/** Why these cannot join those, if they cannot. */
export function refusal(added: StoredFile[], files: Map<string, StoredFile>): string | undefined {
  const all = new Map([...files, ...added.map((file) => [file.name, file] as const)]);
  if (total(all.values()) <= room()) return undefined;
  const subject = added.length === 1 ? `${added[0].name} is` : `these ${added.length} files are`;
  return (
    `error: ${subject} too large for a browser: the files would take ${sizeOf(total(all.values()))}, and the limit is ${sizeOf(room())}\n` +
    "  = help: remove other files, or compress it as .zst or .zip; tura in a terminal reads files of any size"
  );
}

/** With all that is in any folder among them. */
export async function dropped(transfer: DataTransfer): Promise<StoredFile[]> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile() as File];
    return entry?.isDirectory ? filesIn(entry) : Promise.resolve([{ name: file.name, blob: file }]);
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<StoredFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const [reader, files] = [(entry as FileSystemDirectoryEntry).createReader(), [] as StoredFile[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

function isPage(file?: StoredFile): boolean {
  return Boolean(file?.isWritten && /\.html?$/i.test(file.name));
}

function addressOf(name: string): string {
  return `saved.html?${encodeURIComponent(name)}`;
}

function download({ name, blob }: StoredFile): void {
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  element("a", { href, download: name.slice(name.lastIndexOf("/") + 1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Downloads what a line has saved, or opens it if it is a page. Gives the names of those that it has. */
export function handOver(written: StoredFile[]): string[] | undefined {
  // What tura keeps beside a file is of use only there.
  const wanted = written.filter(({ name }) => !/\.(bak|drill|tix)$/.test(name));
  if (wanted.length > MOST_DOWNLOADS) return undefined;
  for (const file of wanted) {
    if (isPage(file)) open(addressOf(file.name), "_blank", "noopener");
    else download(file);
  }
  return wanted.map(({ name }) => name);
}

export function links(name: string, files: Map<string, StoredFile>): Node {
  const again = (): void => {
    const file = files.get(name);
    if (file) download(file);
  };
  const title = isPage(files.get(name))
    ? element("a", { href: addressOf(name), target: "_blank", rel: "noopener" }, name)
    : element("span", {}, name);
  return element("span", {}, title, " ", button("Download", again, { ariaLabel: `Download ${name}` }));
}

export function list(files: Map<string, StoredFile>, actions: { use: (name: string) => void; remove: (name: string) => void }): void {
  const rowOf = (file: StoredFile): HTMLElement => {
    const { name, blob } = file;
    const title = isPage(file)
      ? element("a", { href: addressOf(name), target: "_blank", rel: "noopener", className: "name" }, name)
      : button(name, () => actions.use(name), { className: "name", title: `Open ${name}` });
    return element("li", {}, title, element("small", {}, sizeOf(blob.size)),
      button("↓", () => download(file), { ariaLabel: `Download ${name}`, title: "Download" }),
      button("×", () => actions.remove(name), { ariaLabel: `Remove ${name}`, title: "Remove from this browser" }));
  };
  const sorted = [...files.values()].sort((one, other) => one.name.localeCompare(other.name));
  byId("file-list").replaceChildren(...sorted.slice(0, MOST_LISTED).map(rowOf));
  const more = sorted.length > MOST_LISTED ? `${sorted.length - MOST_LISTED} more files. ` : "";
  byId("room").textContent = `${more}${sizeOf(total(sorted))} of ${sizeOf(room())} are taken.`;
}

// A text area with tura's colours and completions. The text is typed into a clear area, over a coloured copy.
import type { Completions, Reading } from "../protocol.ts";
import { button, element } from "./dom.ts";
import type { Session } from "./session.ts";

const MOST_OFFERS = 60;

export function coloured(pieces: Reading["pieces"]): (Node | string)[] {
  return pieces.map(([text, highlight]) => (highlight ? element("span", { className: highlight }, text) : text));
}

function commonStart(words: string[]): string {
  return words.reduce((start, word) => {
    const letters = [...start];
    while (!word.startsWith(letters.join(""))) letters.pop();
    return letters.join("");
  });
}

export class Editor {
  readonly area: HTMLTextAreaElement;
  private copy: HTMLElement;
  private offers: HTMLElement;
  private pieces: Reading["pieces"] = [];
  /** While Tab goes through the completions: what they replace now, and which is in place. */
  private round?: Completions & { index: number };

  /** `onRead` is told how each text is read, unless it has changed again by then. */
  constructor(box: HTMLElement, private session: Session, private isScript: boolean, private onRead: (reading: Reading) => void) {
    this.area = box.querySelector("textarea") as HTMLTextAreaElement;
    this.copy = box.querySelector("pre") as HTMLElement;
    this.offers = box.querySelector(".offers") as HTMLElement;
    this.area.addEventListener("input", () => {
      if (!this.round) void this.offer();
      void this.refresh();
    });
    this.area.addEventListener("keydown", (event) => this.onKey(event));
    this.area.addEventListener("pointerdown", () => this.withdraw());
    // Or a phone would put its keyboard away.
    this.offers.addEventListener("pointerdown", (event) => event.preventDefault());
  }

  get text(): string {
    return this.area.value;
  }

  set text(text: string) {
    this.area.value = text;
    this.withdraw();
    void this.refresh();
  }

  async refresh(): Promise<void> {
    const text = this.text;
    this.paint(this.piecesThatHold(text));
    const reading = await this.session.ask("read", [text, this.isScript], () => text === this.text);
    if (!reading || text !== this.text) return;
    this.paint(reading.pieces);
    this.onRead(reading);
  }

  /** So that colours do not flicker while the new ones are on their way. */
  private piecesThatHold(text: string): Reading["pieces"] {
    const held: Reading["pieces"] = [];
    let end = 0;
    for (const piece of this.pieces) {
      if (!text.startsWith(piece[0], end)) break;
      held.push(piece);
      end += piece[0].length;
    }
    return [...held, [text.slice(end), null]];
  }

  private paint(pieces: Reading["pieces"]): void {
    this.pieces = pieces;
    const copy = document.createDocumentFragment();
    for (const piece of coloured(pieces)) copy.append(piece);
    // A last line that is empty must still take room.
    this.copy.replaceChildren(copy, "\n");
  }

  private get typed(): string {
    return this.text.slice(0, this.area.selectionStart);
  }

  private async completions(): Promise<Completions | undefined> {
    const typed = this.typed;
    const found = await this.session.ask("complete", [typed, this.isScript], () => typed === this.typed);
    return typed === this.typed ? found : undefined;
  }

  private async offer(): Promise<void> {
    const found = await this.completions();
    if (found) this.list(found.begun === "" ? { ...found, words: [] } : found);
  }

  private list({ begun, words }: Completions, chosen?: number): void {
    const first = Math.max(0, (chosen ?? 0) - MOST_OFFERS / 2);
    const offers = words.slice(first, first + MOST_OFFERS).map((word, index) => {
      const take = (): void => {
        this.replace(this.round?.begun ?? begun, word);
        this.withdraw();
      };
      return button(word, take, { tabIndex: -1, className: first + index === chosen ? "chosen" : "" });
    });
    this.offers.replaceChildren(...(words.length === 1 && words[0] === begun ? [] : offers));
    this.offers.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private withdraw(): void {
    this.round = undefined;
    this.offers.replaceChildren();
  }

  private replace(begun: string, word: string): void {
    const end = this.area.selectionStart;
    this.area.setRangeText(word, end - begun.length, end, "end");
    void this.refresh();
  }

  /** Tab completes, unless there is nothing before it on the line. Then it goes on to the next control. */
  private onKey(event: KeyboardEvent): void {
    if (event.key !== "Tab") return this.round && this.withdraw();
    if (event.shiftKey || /(^|\n)\s*$/.test(this.typed)) return;
    event.preventDefault();
    void this.complete();
  }

  private async complete(): Promise<void> {
    const found = this.round ?? (await this.completions());
    if (!found || found.words.length === 0) return;
    const start = commonStart(found.words);
    if (!this.round && (start.length > found.begun.length || found.words.length === 1)) {
      this.replace(found.begun, start);
      return this.list({ ...found, begun: start });
    }
    const index = ((this.round?.index ?? -1) + 1) % found.words.length;
    this.replace(found.begun, found.words[index]);
    this.round = { words: found.words, begun: found.words[index], index };
    this.list(this.round, index);
    byId("announced").textContent = `${found.words[index]}, ${index + 1} of ${found.words.length}`;
  }
}

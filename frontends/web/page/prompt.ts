// The line at which one types, with its history.
import type { Key } from "../protocol.ts";
import { Editor } from "./editor.ts";
import type { Session } from "./session.ts";
import type { Kept } from "./store.ts";

const MOST_HISTORY = 1000;
/** A longer paste is a file of games. */
const LONGEST_PASTE = 50_000;

interface Actions {
  run: (line: string) => void;
  press: (key: Key) => void;
  remember: (kept: Pick<Kept, "history" | "line">) => void;
  addGames: (text: string) => void;
}

export class Prompt {
  readonly editor: Editor;
  history: string[] = [];
  /** While the arrows go through the history: the place in it, and what had been typed. */
  private recall?: { index: number; typed: string };
  private entered: string[] = [];

  constructor(private session: Session, private actions: Actions) {
    this.editor = new Editor(byId("prompt"), session, false, ({ hint }) => (byId("hint").textContent = hint));
    this.editor.area.addEventListener("keydown", (event) => this.onKey(event));
    this.editor.area.addEventListener("input", () => {
      this.recall = undefined;
      actions.remember({ line: this.editor.text });
    });
    this.editor.area.onpaste = (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (text.length <= LONGEST_PASTE) return;
      event.preventDefault();
      actions.addGames(text);
    };
    byId("prompt").onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
  }

  /** For a line that was run, whether it was typed or clicked. */
  add(line: string): void {
    if (line.trim() === "" || line === this.history.at(-1)) return;
    this.history = [...this.history, line].slice(-MOST_HISTORY);
    this.actions.remember({ history: this.history });
  }

  private submit(): void {
    const line = this.editor.text.trimEnd();
    this.clear();
    if (line !== "") this.actions.run(line);
  }

  private clear(): void {
    this.recall = undefined;
    this.editor.text = "";
    byId("hint").textContent = "";
    this.actions.remember({ line: "" });
  }

  /** A line leaves the prompt at once, since more may be typed before the worker can say whether it goes on. */
  private async enter(): Promise<void> {
    this.entered.push(this.editor.text);
    this.clear();
    if (this.entered.length > 1) return;
    let unfinished = "";
    for (; this.entered.length > 0; this.entered.shift()) {
      const text = unfinished + this.entered[0];
      const reading = await this.session.ask("read", [text, false]);
      unfinished = reading?.goes_on ? `${text}\n` : "";
      if (unfinished === "" && text.trim() !== "") this.actions.run(text.trimEnd());
    }
    if (unfinished !== "") this.editor.text = unfinished + this.editor.text;
  }

  private step(by: number): void {
    const { index, typed } = this.recall ?? { index: this.history.length, typed: this.editor.text };
    if (index + by < 0 || index + by > this.history.length) return;
    this.recall = { index: index + by, typed };
    this.editor.text = this.history[index + by] ?? typed;
  }

  private onKey(event: KeyboardEvent): void {
    const { value, selectionStart, selectionEnd } = this.editor.area;
    if (event.isComposing || event.altKey || event.metaKey || event.shiftKey) return;
    if (event.ctrlKey) {
      if (event.key === "c" && selectionStart === selectionEnd && !this.session.stop()) this.clear();
      return;
    }
    if (event.key === "Enter") void this.enter();
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) this.step(-1);
    else if (event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) this.step(1);
    else if (event.key === "ArrowLeft" && value === "") this.actions.press("Left");
    else if (event.key === "ArrowRight" && value === "") this.actions.press("Right");
    else return;
    event.preventDefault();
  }
}

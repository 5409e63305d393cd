// The board, the list of moves, and setting up a position. `board.js` and `moving.js` are those of tura's own pages.
import type { Key, Scene } from "../protocol.ts";
import { button, element, reveal } from "./dom.ts";

const KEYS: Record<string, Key | undefined> = {
  ArrowLeft: "Left", ArrowRight: "Right", ArrowUp: "Up", ArrowDown: "Down", Home: "Home", End: "End",
  ...Object.fromEntries([..."fhnp "].map((letter) => [letter, { Letter: letter }])),
};
const MEN = [..."KQRBNPkqrbnp"];
const ROLES: Record<string, string> = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

interface Actions {
  run: (line: string) => void;
  press: (key: Key) => void;
  goTo: (number: number) => void;
  leave: () => void;
}

function nameOf(man: string): string {
  return `${man === man.toLowerCase() ? "black" : "white"} ${ROLES[man.toLowerCase()]}`;
}

export class Study {
  scene?: Scene;
  /** Squares that an answer has named, each with its count if it has one. */
  private lit = new Map<string, number | undefined>();
  /** While a position is set up: the man that a tap puts, or a dot to take one off. */
  private brush?: string;
  /** The changes of a move that has been made on the board, and not yet been answered. */
  private tried = "";
  private moves: HTMLElement[] = [];
  private hand = allowMoving({
    legal: () => (this.brush || this.tried ? [] : (this.scene?.choices ?? [])),
    isFlipped: () => this.scene?.board.is_flipped ?? false,
    draw: () => this.draw(),
    play: ([, name, changes]) => {
      this.tried = changes;
      this.draw();
      this.actions.run(name);
    },
  });

  constructor(private actions: Actions) {
    for (const control of document.querySelectorAll<HTMLElement>("[data-key]")) {
      control.onclick = () => actions.press(KEYS[control.dataset.key as string] as Key);
    }
    for (const id of ["side", "game"]) byId(id).onkeydown = (event) => this.onKey(event);
    byId("game").onclick = ({ target }) => {
      const index = this.moves.indexOf(target as HTMLElement);
      if (index >= 0) actions.goTo(index + 1);
    };
    byId("study").addEventListener("pointerdown", () => this.putOut(), { capture: true });
    byId("board").addEventListener("pointerup", (event) => this.paint(event));
    byId("set-up").onclick = () => this.takeBrush(this.brush ? undefined : "K");
    byId("men").append(...MEN.map((man) => {
      const picture = shape("svg", { viewBox: "0 0 100 100" });
      picture.append(shape("use", { href: `#piece-${man}` }));
      return button(picture, () => this.takeBrush(man), { value: man, ariaLabel: nameOf(man) });
    }));
    byId("eraser").onclick = () => this.takeBrush(".");
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.tried = "";
    this.hand.putDown();
    if (scene.is_drilling) this.takeBrush(undefined);
    this.draw();
    if (byId("status").textContent !== scene.status) byId("status").textContent = scene.status;
    byId("remarks").replaceChildren(...scene.remarks.map((remark) => element("p", {}, remark)));
    byId("branches").replaceChildren(
      ...scene.branches.map(([number, name, isChosen]) => button(name, () => this.choose(number), { className: isChosen ? "chosen" : "" })),
    );
    byId("hide").ariaPressed = String(scene.is_hidden);
    byId("controls").hidden = scene.is_drilling;
    byId("drilling").hidden = !scene.is_drilling;
    if (scene.moves !== null) {
      // tura has escaped whatever came from a file.
      byId("movetext").innerHTML = scene.moves;
      this.moves = [...byId("movetext").querySelectorAll<HTMLElement>("a[data-set]")];
    }
    byId("new-game").hidden = this.moves.length === 0;
    this.markMove();
  }

  light(squares: [string, number | undefined][]): void {
    this.lit = new Map(squares);
  }

  private putOut(): void {
    if (!byId("board").classList.contains("counted")) return;
    this.light([]);
    this.draw();
  }

  markMove(): void {
    byId("movetext").querySelector("[aria-current]")?.removeAttribute("aria-current");
    const move = this.moves[(this.scene?.shown ?? 0) - 1] as HTMLElement | undefined;
    if (!move) return byId("game").scrollTo(0, 0);
    move.ariaCurrent = "true";
    for (let fold = move.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    reveal(byId("game"), move);
  }

  /** The button goes with the branches, and the keys must not. */
  private choose(number: number): void {
    byId("study").focus({ preventScroll: true });
    this.actions.goTo(number);
  }

  private draw(): void {
    if (!this.scene) return;
    const { men, moved, check, drawings, is_flipped: isFlipped } = this.scene.board;
    const standing = new Map([...changesIn(men), ...changesIn(this.tried)]);
    // Counts are of many positions, and so stand on an empty board.
    const isCounted = [...this.lit.values()].some((count) => count !== undefined);
    drawBoard(isCounted ? { men: new Map(), moved: [], drawings: [], isFlipped } : { men: standing, moved, check, drawings, isFlipped });
    byId("board").classList.toggle("counted", isCounted);
    const most = Math.max(...[...this.lit.values()].map((count) => count ?? 1));
    for (const [square, count] of this.lit) {
      const [x, y] = cornerOf(square, isFlipped);
      const light = shape("rect", { x, y, width: 100, height: 100, class: "lit", "data-lit": square, opacity: count === undefined ? 0.7 : count / most });
      byId("drawn").querySelector(`[data-square="${square}"]`)?.after(light);
      if (count !== undefined) byId("drawn").append(shape("text", { x: x + 50, y: y + 60, class: "count" }, String(count)));
    }
    this.hand.mark();
    const squaresOf = (man: string): string => [...standing].flatMap(([square, own]) => (own === man ? [square] : [])).sort().join(" ");
    byId("board").ariaLabel = MEN.filter(squaresOf).map((man) => `${nameOf(man)} ${squaresOf(man)}`).join(", ") || "An empty board";
  }

  private takeBrush(brush?: string): void {
    this.brush = brush;
    this.hand.putDown();
    byId("palette").hidden = !brush;
    byId("set-up").ariaPressed = String(Boolean(brush));
    for (const choice of byId("palette").querySelectorAll<HTMLButtonElement>("[value]")) choice.ariaPressed = String(choice.value === brush);
    this.draw();
  }

  private paint(event: PointerEvent): void {
    if (!this.brush || !this.scene || event.button !== 0) return;
    const square = squareAt(pointOf(event), this.scene.board.is_flipped);
    const man = changesIn(this.scene.board.men).get(square ?? "");
    if (!square || (this.brush === "." && !man)) return;
    this.actions.run(this.brush === "." || this.brush === man ? `clear ${square}` : `put ${this.brush} ${square}`);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const key = KEYS[event.key];
    if (event.key === " " && (event.target as Element).closest("button, summary")) return;
    if (key) this.actions.press(key);
    else if (event.key === "q" || event.key === "Escape") this.actions.leave();
    else return;
    event.preventDefault();
  }
}

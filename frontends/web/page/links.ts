// Addresses that carry a position or a script. All is after the `#`, which a browser sends to no server.
import { element } from "./dom.ts";
import type { Session } from "./session.ts";

export function linkTo(kind: "fen" | "script", text: string): string {
  return new URL(`#${new URLSearchParams({ [kind]: text }).toString()}`, location.href).href;
}

/** Shows what the address carries. Nothing of it is run, or even checked, unless the visitor says so. */
export async function offerLink(session: Session, run: (text: string, isScript: boolean) => void): Promise<void> {
  const carried = new URLSearchParams(location.hash.slice(1));
  const [fen, script] = [carried.get("fen"), carried.get("script")];
  if (fen === null && script === null) return;
  const [position, svg] = (fen !== null && (await session.ask("diagram", [fen]))) || [];
  const text = script ?? position;
  const dialog = byId("offer") as HTMLDialogElement;
  byId("offer-title").textContent =
    script !== null ? "This link carries a script" : text ? "This link carries a position" : "This link's position cannot be read";
  byId("offer-warning").textContent =
    script !== null ? "A script can change the board and the files that you keep here, so read it first." : text ? "It takes the place of your game, which undo brings back." : "";
  byId("offer-text").replaceChildren(element("pre", {}, text ?? fen ?? ""));
  if (script === null && svg) byId("offer-text").prepend(element("img", { alt: "", src: `data:image/svg+xml,${encodeURIComponent(svg)}` }));
  byId("accept").textContent = script === null ? "Put it on the board" : "Run it";
  byId("accept").hidden = !text;
  dialog.returnValue = "";
  dialog.onclose = () => {
    history.replaceState(null, "", location.pathname + location.search);
    if (dialog.returnValue === "accept" && text) run(text, script !== null);
  };
  if (!dialog.open) dialog.showModal();
}

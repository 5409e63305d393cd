// Making elements. Whatever is given as a child stays text.

export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function button(label: Node | string, onclick: () => void, properties: Partial<HTMLButtonElement> = {}): HTMLButtonElement {
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** Scrolls one box and no other, as little as it can. */
export function reveal(box: HTMLElement, inner: Element): void {
  const [outer, own] = [box.getBoundingClientRect(), inner.getBoundingClientRect()];
  const margin = Math.min(48, outer.height / 3);
  box.scrollTop += Math.min(own.top - outer.top - margin, 0) || Math.max(own.bottom - outer.bottom + margin, 0);
}

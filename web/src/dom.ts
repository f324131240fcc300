// Makes elements. A string child is always text, and never markup.

export type Child = Node | string | false | null | undefined;
/** A string alone is the class. */
type Attributes = string | Record<string, string | number | boolean | undefined>;

export function fill<E extends Element>(element: E, ...children: (Child | Child[])[]): E {
  const contents = document.createDocumentFragment();
  for (const child of children.flat()) if (child) contents.append(child);
  element.replaceChildren(contents);
  return element;
}

function dress<E extends Element>(element: E, attributes: Attributes): E {
  const entries = Object.entries(
    typeof attributes === "string" ? { class: attributes } : attributes,
  );
  for (const [name, value] of entries) {
    if (value === false || value === undefined || (name === "class" && !value)) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  return fill(dress(document.createElement(tag), attributes), ...children);
}

export function svg(
  tag: string,
  attributes: Attributes,
  ...children: (Child | Child[])[]
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(dress(element, attributes), ...children);
}

export function button(
  label: Child | Child[],
  act: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement {
  const element = dress(el("button", { type: "button" }, label), attributes);
  element.onclick = () => void act();
  return element;
}

export function select(
  choices: [value: string, label: string][],
  attributes: Attributes,
): HTMLSelectElement {
  return el(
    "select",
    attributes,
    choices.map(([value, label]) => el("option", { value }, label)),
  );
}

export function panel(
  title: string,
  className: string,
  ...children: (Child | Child[])[]
): HTMLElement {
  return el("section", `panel ${className}`, el("h2", {}, title), ...children);
}

/** A box that scrolls, which the keyboard must be able to reach. */
export function scroller(label: string, className = ""): HTMLElement {
  return el("div", {
    class: `scroller ${className}`,
    tabindex: 0,
    role: "group",
    "aria-label": label,
  });
}

/** Scrolls one box to show an element. `scrollIntoView` would move the whole page too. */
export function reveal(box: Element, element: Element | null | undefined): void {
  if (!element) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  const margin = Math.min(36, outer.height / 4);
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) {
    box.scrollTop += inner.top - outer.top - outer.height / 2 + inner.height / 2;
  }
  if (inner.left < outer.left || inner.left > outer.right - margin) {
    box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}

/** The library puts code between backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function embedded(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

/** Calls `act` once the calls have paused for so many milliseconds. */
export function debounced(pause: number, act: () => unknown): () => void {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(act, pause);
  };
}

// Saved work, version 1: JSON in the browser's storage, under one key for each script, entry or form.
//
// Tabs share `saved`. So a tab writes only the key that it has changed, and takes on what the others
// change; see `onChangeElsewhere`.

import { dismiss, notify } from "./notices";

const PREFIX = "stackcalc.1.";

function complain(error: unknown): void {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "This browser's storage is full" : "This browser blocks storage";
  const advice =
    "Your work is still here, but a reload would lose it: download it, or copy a link.";
  notify("storage", `${cause}. ${advice}`);
}

export class Store {
  /** What the browser would not take, which lasts only until a reload. */
  readonly unsaved = new Map<string, string | null>();

  /** Even asking for a storage area fails if it is blocked. */
  constructor(readonly area: () => Storage) {}

  set(key: string, value: unknown): void {
    const hadUnsaved = this.unsaved.size > 0;
    this.unsaved.set(key, value === undefined ? null : JSON.stringify(value));
    for (const [key, text] of this.unsaved) {
      try {
        if (text === null) this.area().removeItem(PREFIX + key);
        else this.area().setItem(PREFIX + key, text);
        this.unsaved.delete(key);
      } catch (error) {
        if (!hadUnsaved) complain(error);
      }
    }
    if (hadUnsaved && this.unsaved.size === 0) dismiss("storage");
  }

  /** Gives `undefined` if nothing can be read, which the next `set` will report. */
  get(key: string): unknown {
    try {
      const text = this.unsaved.has(key)
        ? this.unsaved.get(key)
        : this.area().getItem(PREFIX + key);
      return text ? JSON.parse(text) : undefined;
    } catch {
      return undefined;
    }
  }

  text(key: string): string | undefined {
    const value = this.get(key);
    return typeof value === "string" ? value : undefined;
  }

  list(key: string): unknown[] {
    const value = this.get(key);
    return Array.isArray(value) ? value : [];
  }

  /** The rest of each key that starts so. */
  keysAfter(start: string): string[] {
    const keys = new Set([...this.unsaved.keys()].map((key) => PREFIX + key));
    try {
      for (const key of Object.keys(this.area())) keys.add(key);
    } catch {
      // With storage blocked, the unsaved keys are all there is.
    }
    const matching = [...keys].filter((key) => key.startsWith(PREFIX + start));
    return matching.map((key) => key.slice(PREFIX.length + start.length));
  }
}

export const saved = new Store(() => localStorage);
/** Outlasts a reload, but not the tab. */
export const thisTab = new Store(() => sessionStorage);

/** Keeps something in which tabs may differ. A new tab starts from the one that was kept last. */
export function remember(key: string, text: string): void {
  for (const store of [saved, thisTab]) store.set(key, text);
}

export function recall(key: string): string | undefined {
  return thisTab.text(key) ?? saved.text(key);
}

/** A tab that was asleep has missed the events, so it also looks when it comes back. */
export function onChangeElsewhere(act: () => void): void {
  for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, act);
}

addEventListener("beforeunload", (event) => {
  if ([...saved.unsaved.keys()].some((key) => key.startsWith("script:"))) event.preventDefault();
});

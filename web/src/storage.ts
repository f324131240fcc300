// Saved work, version 1: JSON in `localStorage`, under one key for each script or form.

import { dismiss, notify } from "./notices";

const PREFIX = "stackcalc.1.";
/** What the browser would not take, which lasts only as long as the tab. */
const unsaved = new Map<string, string | null>();

function complain(error: unknown): void {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "This browser's storage is full" : "This browser blocks storage";
  const advice =
    "Your work is still here, but a reload would lose it: download it, or copy a link.";
  notify("storage", `${cause}. ${advice}`);
}

export function save(key: string, value: unknown): void {
  const text = value === undefined ? null : JSON.stringify(value);
  const wasSaving = unsaved.size === 0;
  unsaved.set(key, text);
  for (const [key, text] of unsaved) {
    try {
      if (text === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, text);
      unsaved.delete(key);
    } catch (error) {
      if (wasSaving) complain(error);
    }
  }
  if (unsaved.size === 0) dismiss("storage");
}

/** Gives `undefined` if nothing can be read, which the next `save` will report. */
export function load(key: string): unknown {
  try {
    const text = unsaved.has(key) ? unsaved.get(key) : localStorage.getItem(PREFIX + key);
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function loadText(key: string): string | undefined {
  const value = load(key);
  return typeof value === "string" ? value : undefined;
}

export function loadList(key: string): unknown[] {
  const value = load(key);
  return Array.isArray(value) ? value : [];
}

/** The rest of each key that starts so. */
export function keysAfter(start: string): string[] {
  const keys = new Set([...unsaved.keys()].map((key) => PREFIX + key));
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // With storage blocked, the unsaved keys are all there is.
  }
  const matching = [...keys].filter((key) => key.startsWith(PREFIX + start));
  return matching.map((key) => key.slice(PREFIX.length + start.length));
}

addEventListener("beforeunload", (event) => {
  if ([...unsaved.keys()].some((key) => key.startsWith("script:"))) event.preventDefault();
});

// The entries as they are stored. Each has a key of its own, so tabs only ever add to one another's.

import { asFiles } from "../link";
import { localTime } from "../machine";
import type { Files, Report, Variables } from "../protocol";
import { randomSeed } from "../remote";
import type { Store } from "../storage";

export interface Entry {
  /** Entries sort by this. */
  id: string;
  text: string;
  /** When it was first entered, so that `today()` is the same after a reload. */
  time: number;
  /** The scripts that it read, as they were then. */
  files?: Files;
  /** What it showed, unless that is too long to store. */
  answers?: Report[];
  /** Once it has finished: the variables that it changed, and a hash of what it printed. */
  outcome?: { changes: Variables; printed: number };
  /** Why it changed nothing, if it did not finish. */
  undone?: string;
  isWaiting?: boolean;
}

function isEntry(it: unknown): it is Omit<Entry, "id"> {
  const { text, time } = (it ?? {}) as Partial<Entry>;
  return typeof text === "string" && typeof time === "number";
}

const idAt = (order: number, tail = "") => `${String(order).padStart(15, "0")}${tail}`;

export class Journal {
  constructor(readonly store: Store) {}

  get exists(): boolean {
    return this.store.get("seed") !== undefined;
  }

  /** The seed of the random numbers. It also tells this journal from one that replaces it. */
  seed(): number {
    if (!Number(this.store.get("seed"))) this.store.set("seed", randomSeed() + 1);
    return Number(this.store.get("seed"));
  }

  /** Whether it came in a link, and the reader has not yet chosen to run it. */
  get isHeld(): boolean {
    return this.store.get("held") === true;
  }

  /** The scripts that came in a link. */
  files(): Files {
    return asFiles(this.store.get("files"));
  }

  /** The first entries may be in one list, under `entries`, as release 1.1 and links have them. */
  entries(isKnown?: (id: string) => boolean): Entry[] {
    const listed = new Map(this.store.list("entries").map((it, index) => [idAt(index), it]));
    const ids = new Set([...listed.keys(), ...this.store.keysAfter("entry:")]);
    return [...ids].sort().flatMap((id) => {
      const entry = !isKnown?.(id) && (this.store.get(`entry:${id}`) ?? listed.get(id));
      return isEntry(entry) ? [{ ...entry, id }] : [];
    });
  }

  add(text: string): Entry {
    const last = this.store.keysAfter("entry:").sort().at(-1) ?? "0";
    const id = idAt(Math.max(Date.now(), parseInt(last) + 1), `-${randomSeed()}`);
    const entry = { id, text, time: localTime(), isWaiting: true };
    this.store.set("held", undefined);
    this.save(entry);
    return entry;
  }

  /** An entry that has finished, in any tab, is never changed again. */
  save({ id, ...entry }: Entry): void {
    const stored = this.store.get(`entry:${id}`) as Entry | undefined;
    if (!stored?.outcome) this.store.set(`entry:${id}`, entry);
  }

  clear(): void {
    const entries = this.store.keysAfter("entry:").map((id) => `entry:${id}`);
    for (const key of ["entries", ...entries, "files", "held", "seed"])
      this.store.set(key, undefined);
  }

  /** Takes the place of what it held with what a link has brought. */
  receive(calculation: unknown): void {
    const { seed, files, earlier } = (calculation ?? {}) as Record<string, unknown>;
    const entries = (Array.isArray(earlier) ? earlier : [])
      .filter(isEntry)
      .map(({ text, time, files }) => ({ text, time, files: files && asFiles(files) }));
    this.clear();
    const fields = { seed: Number(seed) || 1, files: asFiles(files), entries, held: true };
    for (const [key, value] of Object.entries(fields)) this.store.set(key, value);
  }
}

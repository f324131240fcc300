// The calculator's state. A worker holds it, a checkpoint outlives the worker, and the list of
// entries outlives the page.

import { allScripts } from "../library";
import { localTime } from "../machine";
import type { Reply, Report, Request, Verb } from "../protocol";
import { Halt, randomSeed, Remote } from "../remote";
import { load, loadList, save } from "../storage";

/** A preview runs on a copy of the state, which is not worth making beyond this size. */
const MOST_BYTES_COPIED = 32 << 20;
const PREVIEW_STEPS = 200_000;

export interface Entry {
  text: string;
  /** When it was first entered, so that `today()` is the same after a reload. */
  time: number;
  /** Why it changed nothing, if it did not finish. */
  undone?: string;
}

function isEntry(it: unknown): it is Entry {
  const { text, time } = (it ?? {}) as Partial<Entry>;
  return typeof text === "string" && typeof time === "number";
}

export class Session {
  /** Those that are saved. They are entered again when the page opens. */
  entries = loadList("entries").filter(isEntry);
  #seed = Number(load("seed")) || randomSeed();
  #real = new Remote();
  #scratch = new Remote();
  #canPreview = true;

  /** Gives no reply if the entry is undone. */
  async enter(entry: Entry, report: (report: Report) => void): Promise<Reply<"enter"> | undefined> {
    if (entry.undone) return;
    const request = { text: entry.text, files: allScripts(), seed: this.#seed };
    const reply = await this.#real.ask("enter", request, {
      report,
      time: entry.time,
      state: "copy",
    });
    if (reply instanceof Halt || reply.cut) {
      this.#real.stop();
      entry.undone = reply instanceof Halt ? reply.message : "It met a limit.";
    } else {
      this.#real.keepCopy();
      this.#canPreview = (this.#real.copy?.byteLength ?? 0) <= MOST_BYTES_COPIED;
      if (this.#canPreview) this.#scratch.restore(this.#real.copy);
    }
    if (!this.entries.includes(entry)) this.entries.push(entry);
    save("seed", this.#seed);
    save("entries", this.entries);
    return entry.undone ? undefined : (reply as Reply<"enter">);
  }

  stop(): void {
    this.#real.stop("It was stopped.");
  }

  clear(): void {
    [this.entries, this.#seed, this.#canPreview] = [[], randomSeed(), true];
    save("entries", undefined);
    this.#real.stop();
    for (const remote of [this.#real, this.#scratch]) remote.restore();
  }

  /** Asks a copy of the state, so nothing is changed. */
  async consult<V extends Verb>(
    verb: V,
    request: Request<V>,
    report?: (report: Report) => void,
  ): Promise<Reply<V> | undefined> {
    const reply = await this.#scratch.ask(verb, request, { report, state: "undo", patience: 2 });
    return reply instanceof Halt ? undefined : reply;
  }

  /** What entering the text would show, if that is quick to find. */
  async preview(text: string): Promise<Report[]> {
    if (!this.#canPreview) return [];
    const reports: Report[] = [];
    const request = { text, files: allScripts(), seed: this.#seed, steps: PREVIEW_STEPS };
    const reply = await this.consult("enter", request, (report) => reports.push(report));
    return reply && !reply.cut ? reports : [];
  }
}

export function newEntry(text: string): Entry {
  return { text, time: localTime() };
}

// The calculator's state. A worker holds it, a checkpoint outlives the worker, and the journal
// outlives the page.
//
// Stored answers are shown at once. Their entries then run again, unseen, only to bring the
// variables back, and nothing that happens to such a run changes what is stored.

import { button, fill } from "../dom";
import { allScripts } from "../library";
import type { Files, Reply, Report, Request, Variables, Verb } from "../protocol";
import { Halt, Remote } from "../remote";
import { watchRun } from "../reports";
import type { Entry, Journal } from "./journal";
import { Exchange } from "./transcript";

/** A preview runs on a copy of the state, which is not worth making beyond this size. */
const MOST_BYTES_COPIED = 32 << 20;
const PREVIEW_STEPS = 200_000;
/** Longer answers would soon fill the storage, so they are worked out again. */
const MOST_STORED = 100_000;
const UNCHANGED = "The variables are as they were before this entry.";

interface Screen {
  log: HTMLElement;
  status: HTMLElement;
  showProgress(message: string): void;
  showState(notation: string, variables: Variables): void;
}

interface Job {
  entry: Entry;
  exchange: Exchange;
}

function printed(reports: Report[]): string {
  const isError = (it: Report) => it.kind === "problem" && it.problem.severity === "error";
  return reports.map((it) => ("text" in it ? it.text : isError(it) ? "an error\n" : "")).join("");
}

function hash(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}

export class Session {
  readonly #seed: number;
  readonly #real = new Remote();
  readonly #scratch = new Remote();
  readonly #known = new Set<string>();
  #queue: Job[] = [];
  /** Those that have run since the last checkpoint, and the variables at that checkpoint. */
  #unkept: Job[] = [];
  #kept: Variables = [];
  #state = { notation: "infix", variables: [] as Variables };
  #running?: Job;
  #isBusy = false;
  #isClosed = false;
  #canPreview = true;

  constructor(
    readonly journal: Journal,
    readonly screen: Screen,
  ) {
    this.#seed = journal.seed();
  }

  open(): void {
    this.screen.log.replaceChildren();
    this.screen.showState("infix", []);
    this.#show(this.journal.entries());
  }

  close(): void {
    [this.#isClosed, this.#queue] = [true, []];
    for (const remote of [this.#real, this.#scratch]) remote.close();
  }

  /** Whether another tab has cleared the journal. */
  get isCleared(): boolean {
    return this.journal.store.get("seed") !== this.#seed;
  }

  /** Takes on the entries that other tabs have finished. */
  catchUp(): void {
    this.#show(this.journal.entries((id) => this.#known.has(id)).filter((it) => !it.isWaiting));
  }

  enter(text: string): void {
    this.catchUp();
    this.#show([this.journal.add(text)]);
  }

  /** Stops a new entry. One that is only being restored goes on. */
  stop(): void {
    if (this.#running?.entry.isWaiting) this.#real.stop("It was stopped.");
  }

  files(): Files {
    return { ...allScripts(), ...this.journal.files() };
  }

  #show(entries: Entry[]): void {
    for (const entry of entries) {
      const exchange = new Exchange(entry.text);
      this.#known.add(entry.id);
      this.screen.log.append(exchange.element);
      for (const report of entry.answers ?? []) exchange.add(report);
      if (entry.undone) exchange.remark(`${entry.undone} ${UNCHANGED}`);
      else this.#queue.push({ entry, exchange });
    }
    if (!this.#isBusy && this.#queue.length && !this.journal.isHeld) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    for (let job; (job = this.#running = this.#queue.shift());) {
      await this.#run(job);
      if (this.#isClosed) return;
      const isRestoring = this.#queue.some((it) => !it.entry.isWaiting);
      if (!isRestoring) this.screen.showState(this.#state.notation, this.#state.variables);
    }
    this.#isBusy = false;
  }

  /** Shows that an entry is running, with a way to end it. Gives the function that ends this. */
  #watch({ entry }: Job): () => void {
    const { status } = this.screen;
    if (entry.isWaiting) return watchRun(status, () => this.stop());
    const [left, all] = [this.#queue.length, this.#known.size];
    const message = `Restoring the variables: entry ${all - left} of ${all}.`;
    this.screen.showProgress(message);
    const skip = button("Stop", () => this.#real.stop("It was stopped."), "stop");
    const timer = setTimeout(() => fill(status, `${message} Stop skips this one.`, skip), 1000);
    return () => {
      clearTimeout(timer);
      fill(status);
    };
  }

  async #run(job: Job): Promise<void> {
    const [{ entry, exchange }, reports] = [job, [] as Report[]];
    const files = entry.files ?? this.files();
    const report = (it: Report) => {
      reports.push(it);
      if (!entry.answers) exchange.add(it);
    };
    if (!entry.answers) exchange.clear();
    // A checkpoint takes longer than most entries, so a row of old ones gets only one.
    const isKept = entry.isWaiting ?? this.#queue[0]?.entry.isWaiting ?? !this.#queue.length;
    const finish = this.#watch(job);
    const options = { report, time: entry.time, state: isKept ? ("copy" as const) : undefined };
    const request = { text: entry.text, files, seed: this.#seed };
    const reply = await this.#real.ask("enter", request, options);
    finish();
    if (this.#isClosed) return;
    if (reply instanceof Halt || reply.cut)
      return this.#undo(job, reply instanceof Halt ? reply.message : "It met a limit.", reports);
    this.#settle(job, reply, reports, files);
    this.#state = reply;
    this.#unkept.push(job);
    if (!isKept) return;
    this.#real.keepCopy();
    [this.#unkept, this.#kept] = [[], reply.variables];
    this.#canPreview = (this.#real.copy?.byteLength ?? 0) <= MOST_BYTES_COPIED;
    if (this.#canPreview) this.#scratch.restore(this.#real.copy);
  }

  /** Stores what an entry has done or, if that is known, says whether it is the same this time. */
  #settle({ entry, exchange }: Job, reply: Reply<"enter">, reports: Report[], files: Files): void {
    const before = new Map(this.#state.variables);
    const changes = reply.variables.filter(([name, value]) => before.get(name) !== value);
    const text = printed(reports);
    if (!entry.outcome) {
      entry.outcome = { changes, printed: hash(text) };
      entry.files = Object.fromEntries(
        Object.entries(files).filter(([name]) => reply.opened.includes(name)),
      );
      return this.#store(entry, reports);
    }
    const now = new Map(reply.variables);
    const different = entry.outcome.changes.filter(([name, value]) => now.get(name) !== value);
    const news = different.map(([name]) => `${name} is now ${now.get(name) ?? "not set"}`);
    if (entry.outcome.printed !== hash(text))
      news.unshift(`it now gives ${text.trim().slice(0, 200) || "nothing"}`);
    if (news.length) exchange.remark(`This came back different: ${news.join(", and ")}.`);
  }

  #store(entry: Entry, reports: Report[]): void {
    entry.isWaiting = undefined;
    entry.answers = JSON.stringify(reports).length <= MOST_STORED ? reports : undefined;
    if (!this.isCleared) this.journal.save(entry);
  }

  /** Goes back to the checkpoint, and runs again what had run since. */
  #undo({ entry, exchange }: Job, reason: string, reports: Report[]): void {
    this.#real.stop();
    this.#queue.unshift(...this.#unkept.splice(0));
    this.#state = { ...this.#state, variables: this.#kept };
    if (!entry.isWaiting)
      return exchange.remark(`${reason} Its variables are missing here until the next reload.`);
    entry.undone = reason;
    exchange.remark(`${reason} ${UNCHANGED}`);
    this.#store(entry, reports);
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
    if (!this.#canPreview || this.#isBusy || this.#queue.length) return [];
    const reports: Report[] = [];
    const request = { text, files: this.files(), seed: this.#seed, steps: PREVIEW_STEPS };
    const reply = await this.consult("enter", request, (report) => reports.push(report));
    return reply && !reply.cut ? reports : [];
  }
}

// Step: a run that can be taken forwards and back.

import { button, el, fill, prose } from "../dom";
import type { Fields } from "../link";
import { localTime } from "../machine";
import { Player } from "../player";
import type { Command, Script, Snapshot } from "../protocol";
import { Halt, randomSeed, Remote } from "../remote";
import { haltView, problemView, watchRun } from "../reports";
import type { Desk, Reader } from "../script/desk";
import { breakpointLines, light, toggleBreakpoint } from "../script/marks";
import type { Shared, View } from "../view";
import { speaker } from "../words";
import { Panes } from "./panes";

const COMMANDS: [Command, label: string, key: string][] = [
  ["backToBreakpoint", "« Breakpoint", "Shift+F8"],
  ["backLine", "‹ Line", "ArrowUp"],
  ["line", "Line ›", "ArrowDown"],
  ["over", "Over", "o"],
  ["out", "Out", "u"],
  ["continue", "Breakpoint »", "F8"],
];
const ARROWS: typeof COMMANDS = [
  ["instruction", "", "ArrowRight"],
  ["backInstruction", "", "ArrowLeft"],
];

/** All that makes a run what it is. The library starts again when `run` changes. */
interface Run extends Script {
  run: number;
  seed: number;
  typed: string[];
  /** The time at which each of those was asked for. */
  asked: number[];
}

export class Step implements View, Reader {
  readonly element: HTMLElement;
  readonly #stepper = new Remote();
  /** Runs ahead to find the end, for the timeline. */
  readonly #scout = new Remote();
  readonly #player = new Player(speaker("en"), (time) => this.#go("to", time));
  readonly #panes = new Panes((time) => this.#go("to", time));
  readonly #sentence = el("div", { class: "sentence", role: "status" });
  readonly #status = el("div", { class: "running", role: "status" });
  readonly #answers = el("div", "cluster");
  readonly #column = el("div", "column source");
  readonly #startedAt = localTime();
  #run?: Run;
  #runs = 0;
  #now?: Snapshot;
  #last?: Snapshot;
  /** A script from a link does not run, even unseen, until the reader takes a step. */
  #isHeld = false;

  constructor(readonly desk: Desk) {
    const command = ([command, label, key]: (typeof COMMANDS)[number]) =>
      button(label, () => this.#command(command), {
        title: key.replace("Arrow", ""),
        "aria-keyshortcuts": key,
      });
    const mark = button("Set breakpoint", () => toggleBreakpoint(desk.editor), {
      title: "On the cursor's line. Or press F9, or click in the margin.",
    });
    const tools = el(
      "div",
      "tools",
      this.#player.element,
      el("div", "cluster", COMMANDS.map(command)),
      mark,
      this.#answers,
    );
    this.#player.isOpenEnded = true;
    const controls = el("div", "panel controls", tools, this.#status, this.#sentence);
    this.element = el("div", "view step", controls, this.#column, this.#panes.elements);
    addEventListener("keydown", (event) => this.element.isConnected && this.#obey(event));
  }

  #obey(event: KeyboardEvent): void {
    const key = (event.shiftKey ? "Shift+" : "") + event.key;
    const [command] = [...COMMANDS, ...ARROWS].find((it) => it[2] === key) ?? [];
    const target = event.target as Element;
    const hasOwnUse =
      (!key.endsWith("F8") && target.closest("select, [type=text], .cm-editor")) ||
      (/Up|Down/.test(key) && target.closest(".scroller"));
    if (!command || hasOwnUse || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#command(command);
  }

  shown(): void {
    this.desk.lendTo(this, this.#column);
  }

  hidden(): void {
    this.#player.pause();
  }

  share(): Shared {
    return this.desk.share();
  }

  open(fields: Fields): void {
    this.desk.open(fields);
    this.#isHeld = true;
  }

  edited(): void {
    this.#player.pause();
    this.#run = undefined;
  }

  checked(): void {
    const script = this.desk.script();
    const isSame =
      JSON.stringify(script.files) === JSON.stringify(this.#run?.files) &&
      script.name === this.#run?.name;
    if (isSame && this.#now) return this.#show(this.#now);
    this.#now = undefined;
    this.#begin({ ...script, seed: randomSeed(), typed: [], asked: [] });
    void this.#go("to", 0, true);
  }

  run(): void {
    this.#command("continue");
  }

  #begin(run: Omit<Run, "run">): void {
    for (const remote of [this.#stepper, this.#scout]) remote.interrupt();
    [this.#run, this.#last] = [{ ...run, run: ++this.#runs }, undefined];
    const change = (time: number, index: number) =>
      button(
        `Change the answer “${run.typed[index]?.trim().slice(0, 20)}”`,
        () => {
          this.#begin({
            ...run,
            typed: run.typed.slice(0, index),
            asked: run.asked.slice(0, index),
          });
          void this.#go("to", time + 1);
        },
        "quiet",
      );
    fill(this.#answers, run.asked.map(change));
    if (!this.#isHeld) void this.#findEnd(this.#run);
  }

  async #findEnd(run: Run): Promise<void> {
    const request = { ...run, command: "continue" as const, time: 0, breakpoints: [] };
    const last = await this.#scout.ask("step", request, { time: this.#startedAt, patience: 20 });
    if (run !== this.#run || !("time" in last)) return;
    this.#last = last;
    this.#showTime();
  }

  /** Each command starts from where the one before it arrives. */
  #commands = Promise.resolve();

  #command(command: Command): void {
    this.#player.pause();
    this.#commands = this.#commands.then(() => this.#go(command, this.#now?.time ?? 0));
  }

  async #go(command: Command, time: number, isFirst = false): Promise<void> {
    const run = this.#run;
    if (!run) return;
    if (this.#isHeld && !isFirst) {
      this.#isHeld = false;
      void this.#findEnd(run);
    }
    const breakpoints = breakpointLines(this.desk.editor.state);
    const finish = watchRun(this.#status, () => this.#stepper.stop("That step was stopped."));
    const reply = await this.#stepper.ask(
      "step",
      { ...run, command, time, breakpoints },
      { time: this.#startedAt },
    );
    finish();
    if (run !== this.#run || !this.element.isConnected) return;
    if (reply instanceof Halt) {
      if (!reply.message) return;
      this.#player.pause();
      fill(this.#sentence, haltView(reply.message));
    } else if ("problems" in reply) {
      this.#panes.clear();
      this.#player.show(0, 0);
      fill(
        this.#sentence,
        reply.problems.slice(0, 1).map((it) => problemView(it, false)),
      );
    } else {
      const { span, line } = reply.place;
      if (span && line && breakpoints.includes(line) && line !== this.#now?.place.line)
        this.#player.pause();
      // The scout has tried the last instruction, so it knows whether that one fails.
      const ending = reply.time === this.#last?.time ? this.#last.ending : reply.ending;
      this.#show({ ...reply, ending });
    }
  }

  #showTime(): void {
    const { time = 0, ending, question } = this.#now ?? {};
    const isLast = Boolean(ending) || typeof question === "string";
    if (this.#now && time > (this.#last?.time ?? Infinity)) this.#last = this.#now;
    this.#player.show(time, isLast ? time : Math.max(this.#last?.time ?? 0, time + 1));
  }

  #show(snapshot: Snapshot): void {
    const { editor } = this.desk;
    const isNext = snapshot.time === (this.#now?.time ?? NaN) + 1;
    const origin = isNext ? editor.dom.querySelector(".lit")?.getBoundingClientRect() : undefined;
    const { place, ending, question, sentence } = (this.#now = snapshot);
    const isFinished = ending && !sentence;
    this.#panes.show(snapshot, this.#player.beat, origin);
    light(editor, (!isFinished && place.span) || undefined, {
      line: true,
      scroll: !editor.hasFocus,
    });
    this.#showTime();
    const elsewhere =
      !place.span &&
      el(
        "p",
        "muted",
        `In ${place.file}, line ${place.line}: `,
        el("code", {}, place.excerpt?.join("")),
      );
    const end =
      ending &&
      el(
        "p",
        isFinished ? "" : "failed",
        prose(`${ending.charAt(0).toUpperCase()}${ending.slice(1)}.`),
      );
    const next = el("p", {}, el("span", "tag", "Next"), prose(sentence));
    if (question === null) fill(this.#sentence, end || next, elsewhere);
    else this.#ask(question, snapshot.time);
  }

  #ask(question: string, time: number): void {
    const line = el("input", { type: "text", autocomplete: "off" });
    const answer = (typed: string) => {
      if (!this.#run) return;
      this.#begin({
        ...this.#run,
        typed: [...this.#run.typed, typed],
        asked: [...this.#run.asked, time],
      });
      this.#player.element.querySelector<HTMLElement>(".play")?.focus();
      void this.#go("to", time + 1);
    };
    const label = el("label", {}, question.trim() || "The script is waiting for a line:", line);
    const form = el(
      "form",
      "tools",
      label,
      el("button", "primary", "Answer"),
      button("End the input", () => answer("")),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      answer(`${line.value}\n`);
    };
    fill(this.#sentence, form);
    if (!this.desk.editor.hasFocus) line.focus();
  }
}

// Notepad: a text whose lines are worked out again as it is typed.

import { button, debounced, download, el } from "../dom";
import type { Fields } from "../link";
import { dismiss, notify } from "../notices";
import type { Report } from "../protocol";
import { Halt, randomSeed, Remote } from "../remote";
import { Desk, type Reader } from "../script/desk";
import type { Shared, View } from "../view";
import { type Answer, answers, showAnswers } from "./answers";

/** After this many milliseconds a run is slow: what it has so far is shown, and an edit ends it. */
const SLOW = 300;

export class Notepad implements View, Reader {
  readonly element: HTMLElement;
  readonly #desk = new Desk({ key: "notepad", first: "notepad.calc", extension: answers });
  readonly #runner = new Remote();
  readonly #writer = new Remote();
  /** One seed for all runs, so that random numbers do not change at each key. */
  readonly #seed = randomSeed();
  readonly #stopped = new Set<string>();
  readonly #stop = button("Stop", () => this.#stopLine(), { disabled: true });
  readonly #status = el("span", { class: "muted", role: "status" });
  readonly #runSoon = debounced(30, () => this.run());
  #slowLine?: string;
  #runs = 0;

  constructor() {
    const save = (html: string) => download(this.#desk.name.replace(/(\.\w+)?$/, ".html"), html);
    const tools = el(
      "div",
      "panel tools",
      button("Print", () => this.#withNote(print)),
      button("Download the note", () => this.#withNote(save)),
      this.#stop,
      this.#status,
    );
    this.element = el("div", "view notepad", tools);
  }

  shown(): void {
    this.#desk.lendTo(this, this.element);
    this.run();
  }

  hidden(): void {
    this.#runs++;
    this.#runner.close();
  }

  share(): Shared {
    return this.#desk.share();
  }

  open(fields: Fields): void {
    this.#desk.open(fields);
  }

  edited(): void {
    this.#runSoon();
  }

  run(): void {
    if (this.element.isConnected) void this.#run(++this.#runs);
  }

  async #run(number: number): Promise<void> {
    const { editor } = this.#desk;
    const [{ doc }, all] = [editor.state, [] as Answer[]];
    const isCurrent = () => number === this.#runs && doc === editor.state.doc;
    let line = 0;
    const report = (it: Report) => {
      if (it.kind === "begun") line = it.line;
      if (it.kind === "answer") all.push(it);
    };
    const watch = setInterval(() => {
      if (line === 0) return;
      if (!isCurrent()) return this.#runner.interrupt();
      showAnswers(editor, all);
      this.#showSlow(doc.line(line).text, `Line ${line} is still running.`);
    }, SLOW);
    const request = { ...this.#desk.script(), seed: this.#seed, stopped: [...this.#stopped] };
    const reply = await this.#runner.ask("notepad", request, { report });
    clearInterval(watch);
    if (!isCurrent()) return;
    showAnswers(editor, all);
    this.#showSlow(undefined, reply instanceof Halt ? reply.message : "");
  }

  #showSlow(line: string | undefined, message: string): void {
    [this.#slowLine, this.#stop.disabled, this.#status.textContent] = [
      line,
      line === undefined,
      message,
    ];
  }

  #stopLine(): void {
    this.#stopped.add(this.#slowLine ?? "");
    this.#runner.interrupt();
    this.run();
  }

  async #withNote(use: (html: string) => void): Promise<void> {
    dismiss("note");
    const request = { ...this.#desk.script(), seed: this.#seed };
    const reply = await this.#writer.ask("note", request, { patience: 30 });
    if (!(reply instanceof Halt)) use(reply.text);
    else if (reply.message) notify("note", reply.message);
  }
}

function print(html: string): void {
  document.querySelector(".printer")?.remove();
  const frame = el("iframe", { class: "printer", title: "The note to print", srcdoc: html });
  frame.onload = () => frame.contentWindow?.print();
  document.body.append(frame);
}

// Script: the editor, its output, and the stages beside them.

import { button, el, fill, panel, scroller } from "../dom";
import { readInput, readsInput, writeInput } from "../library";
import type { Fields } from "../link";
import type { Report, Span, Stages } from "../protocol";
import { Halt, randomSeed, Remote } from "../remote";
import { haltView, Output, watchRun } from "../reports";
import { onChangeElsewhere } from "../storage";
import type { Shared, View } from "../view";
import type { Desk, Reader } from "./desk";
import { light } from "./marks";
import { StagesPane } from "./stages";

export class ScriptView implements View, Reader {
  readonly element: HTMLElement;
  readonly #runner = new Remote();
  readonly #stages = new StagesPane((span, scroll) => light(this.desk.editor, span, { scroll }));
  readonly #input = el("textarea", {
    "aria-label": "Input",
    spellcheck: "false",
    placeholder: "Lines for input() to read",
  });
  readonly #output = scroller("Output", "answers");
  readonly #status = el("div", { class: "running", role: "status" });
  readonly #outcome = el("span", { class: "muted", role: "status" });
  readonly #stop = button("Stop", () => this.#runner.stop("The script was stopped."), {
    disabled: true,
  });
  readonly #column: HTMLElement;
  #runs = 0;
  /** The script that the output belongs to. */
  #name?: string;

  constructor(readonly desk: Desk) {
    this.#input.oninput = () => writeInput(desk.name, this.#input.value);
    onChangeElsewhere(() => this.#showInput());
    this.#input.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.run();
    };
    const run = button("Run", () => this.run(), { class: "primary", title: "Ctrl-Enter" });
    const tools = el(
      "div",
      "tools",
      run,
      this.#stop,
      el("a", { href: "#step", class: "button" }, "Step through"),
      this.#outcome,
    );
    const panes = el(
      "div",
      "panes",
      panel("Output", "", this.#output),
      panel("Input", "input", this.#input),
    );
    this.#column = el("div", "column", el("div", "panel runner", tools, this.#status, panes));
    this.element = el("div", "view script", this.#column, this.#stages.element);
  }

  #forgetOtherOutput(): void {
    if (this.#name === this.desk.name) return;
    this.#name = this.desk.name;
    this.#runs++;
    this.#runner.stop();
    [this.#stop.disabled, this.#outcome.textContent] = [true, ""];
    const advice =
      "Press Run, or Ctrl-Enter. Point at any piece of the script to find it in each stage.";
    fill(this.#output, el("p", "muted", advice), this.#inputHint());
  }

  #inputHint(): HTMLElement | false {
    const isNeeded = !this.#input.value && readsInput(this.desk.script().text.replace(/#.*/g, ""));
    return (
      isNeeded &&
      el(
        "p",
        "problem note",
        "This script reads input. Type its lines in the Input box, and then run it.",
      )
    );
  }

  shown(): void {
    this.desk.lendTo(this, this.#column);
    light(this.desk.editor);
    this.edited();
  }

  #showInput(): void {
    const text = readInput(this.desk.name);
    if (this.#input.value !== text) this.#input.value = text;
  }

  share(): Shared {
    return this.desk.share();
  }

  open(fields: Fields): void {
    this.desk.open(fields);
  }

  edited(): void {
    this.#showInput();
    this.#forgetOtherOutput();
    this.#stages.expire();
  }

  checked(stages: Stages): void {
    this.#stages.show(stages);
  }

  pointed(span: Span): void {
    this.#stages.pointAt(span);
  }

  run(): void {
    void this.#run(++this.#runs);
  }

  async #run(number: number): Promise<void> {
    // A new worker each time gives back the memory that the last run took.
    this.#runner.stop();
    const output = new Output(el("div"));
    const follow = new ResizeObserver(() => (this.#output.scrollTop = this.#output.scrollHeight));
    follow.observe(output.element);
    fill(this.#output, output.element, this.#inputHint());
    [this.#stop.disabled, this.#outcome.textContent] = [false, "Running…"];
    const [finish, started] = [watchRun(this.#status, () => this.#stop.click()), performance.now()];
    const request = { ...this.desk.script(), input: this.#input.value, seed: randomSeed() };
    const reply = await this.#runner.ask("run", request, {
      report: (it: Report) => output.add(it),
    });
    finish();
    follow.disconnect();
    if (number !== this.#runs) return;
    this.#stop.disabled = true;
    const seconds = ((performance.now() - started) / 1000).toFixed(2);
    if (reply instanceof Halt) output.element.append(haltView(reply.message));
    const ending = reply instanceof Halt ? "Stopped" : endingOf(reply.status, output);
    this.#outcome.textContent = `${ending} after ${seconds} s.`;
    this.#output.scrollTop = this.#output.scrollHeight;
  }
}

function endingOf(status: number, output: Output): string {
  if (output.element.querySelector(".problem.error")) return "Stopped by an error";
  return status ? `Ended with status ${status}` : "Finished";
}

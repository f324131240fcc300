// One entry as it is shown afterwards: in colour, with its faults underlined, above its answers.

import { type Child, el, fill } from "../dom";
import { lexer } from "../interpreter";
import type { Report, Span } from "../protocol";
import { haltView, Output } from "../reports";

const MOST_SHADED = 20_000;

export function shaded(text: string, faults: Span[] = []): Child[] {
  if (text.length > MOST_SHADED) return [text];
  const classes = new Array<string>(text.length).fill("");
  for (const [[from, to], shade] of lexer.ask("shades", { text, before: "" })) {
    if (shade !== "partner") classes.fill(shade, from, to);
  }
  for (const [from, to] of faults) classes.fill("faulty", Math.min(from, text.length - 1), to);
  const starts = [...classes.keys()].filter((at) => classes[at] !== classes[at - 1]);
  return starts.map((from, index) =>
    el("span", classes[from], text.slice(from, starts[index + 1])),
  );
}

export class Exchange {
  readonly element: HTMLElement;
  readonly #echo: HTMLElement;
  readonly #remark = el("div");
  #output = new Output(el("div", "answers"));
  readonly #faults: Span[] = [];

  constructor(readonly text: string) {
    this.#echo = el("pre", "echo", shaded(text));
    this.element = el("div", "exchange", this.#echo, this.#output.element, this.#remark);
  }

  add(report: Report): void {
    const span = report.kind === "problem" ? report.problem.span : undefined;
    if (span) {
      this.#faults.push(span);
      fill(this.#echo, shaded(this.text, this.#faults));
    }
    this.#output.add(report, !span);
  }

  clear(): void {
    this.#output = new Output(fill(this.#output.element));
    this.#remark.replaceChildren();
  }

  /** Says something about the entry, under its answers. */
  remark(message: string): void {
    fill(this.#remark, haltView(message));
  }
}

// Draws one snapshot of a run.

import { button, el, fill, panel, reveal, scroller } from "../dom";
import { Piles } from "../piles";
import type { Snapshot } from "../protocol";
import { instructionCells } from "../script/stages";

/** Each of the library's bindings reads `name = value`. */
function bindings(lines: string[]): HTMLElement | false {
  const pair = (line: string) => {
    const at = line.indexOf(" = ");
    return [el("dt", {}, line.slice(0, at)), el("dd", {}, line.slice(at + 3))];
  };
  return lines.length > 0 && el("dl", "bindings", lines.flatMap(pair));
}

export class Panes {
  readonly code = scroller("Bytecode", "bytecode");
  readonly #stack = scroller("Stack", "frames");
  readonly #variables = scroller("Variables");
  readonly #calls = scroller("Calls");
  readonly #output = scroller("Output");
  readonly #piles = new Piles();
  #known = new Set<string>();
  readonly elements = [
    panel("Bytecode", "code", this.code),
    panel("Stack", "stack", this.#stack),
    el(
      "div",
      "column facts",
      panel("Variables", "", this.#variables),
      panel("Calls", "calls", this.#calls),
      panel("Output", "", this.#output),
    ),
  ];

  constructor(readonly travel: (time: number) => unknown) {}

  clear(): void {
    for (const box of [this.code, this.#stack, this.#variables, this.#calls, this.#output])
      box.replaceChildren();
  }

  show(snapshot: Snapshot, beat: number, origin?: DOMRect): void {
    this.#showCode(snapshot);
    this.#showStack(snapshot, beat, origin);
    this.#showVariables(snapshot);
    this.#showCalls(snapshot);
    fill(this.#output, el("pre", "printed", snapshot.output.slice(-20_000))).scrollTop =
      this.#output.scrollHeight;
  }

  #showCode({ code, offset, function: heading }: Snapshot): void {
    const rows = code.map((row) =>
      el(
        "div",
        {
          class: row.offset === offset ? "instruction lit" : "instruction",
          "aria-current": row.offset === offset && "step",
        },
        instructionCells(row),
      ),
    );
    fill(this.code, el("div", "heading", heading), rows);
    reveal(this.code, this.code.querySelector(".lit"));
  }

  #showStack(
    { frames, framesLeftOut, pops, ending }: Snapshot,
    beat: number,
    origin?: DOMRect,
  ): void {
    const place = (lists: HTMLElement[]) => {
      const taken = ending || !pops ? [] : [...(lists.at(-1)?.children ?? [])].slice(-pops);
      for (const value of taken) value.classList.add("taken");
      const drawn = frames.map(({ name, locals }, index) =>
        el(
          "div",
          "frame",
          lists[index],
          el("p", {}, el("b", {}, name), " ", el("span", "muted", locals.join(", "))),
        ),
      );
      const more = framesLeftOut > 0 && el("p", "muted", `and ${framesLeftOut} calls below these`);
      fill(this.#stack, drawn.reverse(), more).scrollTop = 0;
    };
    this.#piles.draw(
      frames.map((it) => it.operands),
      place,
      beat,
      () => origin && { box: origin },
    );
  }

  #showVariables({ frames, globals }: Snapshot): void {
    const { name = "", locals = [] } = frames.at(-1) ?? {};
    const group = (title: string, lines: string[]) => [
      lines.length > 0 && el("div", "heading", title),
      bindings(lines),
    ];
    fill(this.#variables, group(`in ${name}`, locals), group("global", globals));
    const lines = [...locals, ...globals];
    this.#variables.querySelectorAll("dd").forEach((value, index) => {
      value.classList.toggle("changed", !this.#known.has(lines[index] ?? ""));
    });
    this.#known = new Set(lines);
  }

  #showCalls({ calls, callsLeftOut }: Snapshot): void {
    const hadFocus = this.#calls.contains(document.activeElement);
    const innermost = calls.findLast((it) => it.outcome === null);
    const deepest = Math.max(...calls.map((it) => it.depth));
    const rows = calls.map((call) => {
      // However deep the calls go, half of the row is left for words.
      const style = `--depth: ${call.depth - 2}; max-width: ${(50 * call.depth) / deepest}%`;
      const indent = el("span", { class: "indent", style });
      const state = call === innermost ? "lit" : call.outcome === null ? "within" : "";
      const label = [indent, call.label, " ", el("span", "outcome", call.outcome)];
      return button(label, () => this.travel(call.started), {
        class: `branch ${state}`,
        title: "Go to the start of this call",
        tabindex: -1,
      });
    });
    fill(this.#calls, rows, callsLeftOut > 0 && el("p", "muted", `and ${callsLeftOut} more`));
    reveal(this.#calls, this.#calls.querySelector(".lit") ?? rows.at(-1));
    if (hadFocus) this.#calls.focus();
  }
}

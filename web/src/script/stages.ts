// Tokens, tree, RPN and bytecode. Each piece belongs to the smallest branch of the tree that holds
// its span, and pointing at one lights all that belong to the same branch.

import { type Child, el, fill, panel, reveal } from "../dom";
import type { Instruction, Span, Stages } from "../protocol";

interface Piece {
  element: HTMLElement;
  /** The span of its branch. */
  branch: Span;
}

const holds = ([from, to]: Span, [start, end]: Span) => from <= start && end <= to;

export function instructionCells({ offset, label, op, operand, depth }: Instruction): Child[] {
  return [
    el("span", "offset", label ? `${label}:` : String(offset)),
    el("span", "op", op),
    el("span", "operand", operand),
    el("span", "depth", "▮".repeat(Math.min(depth ?? 0, 8))),
  ];
}

class Stage {
  readonly list: HTMLElement;
  pieces: Piece[] = [];
  #active = -1;

  constructor(
    readonly title: string,
    readonly point: (piece: Piece) => void,
  ) {
    this.list = el("div", {
      class: `scroller ${title.toLowerCase()}`,
      tabindex: 0,
      "aria-label": title,
    });
    const indexOf = ({ target }: Event) =>
      this.pieces.findIndex((it) => it.element.contains(target as Node));
    this.list.onmousemove = this.list.onclick = (event: MouseEvent) =>
      this.#activate(indexOf(event));
    this.list.onkeydown = (event) => {
      const moves: Partial<Record<string, number>> = {
        ArrowDown: 1,
        ArrowRight: 1,
        ArrowUp: -1,
        ArrowLeft: -1,
        PageDown: 10,
        PageUp: -10,
        End: Infinity,
        Home: -Infinity,
      };
      const by = moves[event.key];
      if (!by) return;
      event.preventDefault();
      this.#activate(Math.max(0, Math.min(this.#active + by, this.pieces.length - 1)));
      reveal(this.list, this.pieces[this.#active]?.element);
    };
  }

  #activate(index: number): void {
    const piece = this.pieces[index];
    if (!piece) return;
    this.pieces[this.#active]?.element.removeAttribute("aria-selected");
    this.#active = index;
    piece.element.ariaSelected = "true";
    this.list.setAttribute("aria-activedescendant", piece.element.id);
    this.point(piece);
  }

  /** `draw` makes each piece with the function that it is given. */
  show(
    whyEmpty: string,
    draw: (
      piece: (className: string, branch: Span, ...contents: Child[]) => HTMLElement,
    ) => Child[],
  ): void {
    [this.pieces, this.#active] = [[], -1];
    const contents = draw((className, branch, ...contents) => {
      const id = `${this.title}-${this.pieces.length}`;
      const element = el("div", { class: `piece ${className}`, role: "option", id }, contents);
      this.pieces.push({ element, branch });
      return element;
    });
    this.list.role = this.pieces.length ? "listbox" : "group";
    this.list.removeAttribute("aria-activedescendant");
    fill(this.list, this.pieces.length ? contents : el("p", "muted", whyEmpty));
  }
}

export class StagesPane {
  readonly element: HTMLElement;
  readonly #stages: [Stage, Stage, Stage, Stage];
  #tokens: { span: Span; branch: Span }[] = [];
  #lit?: Span;
  #branchOf = (span: Span) => span;

  constructor(readonly lightSource: (span: Span, scroll: boolean) => void) {
    const stage = (title: string): Stage =>
      new Stage(title, (piece) => this.#light(piece.branch, title));
    this.#stages = [stage("Tokens"), stage("Tree"), stage("RPN"), stage("Bytecode")];
    const captions = [
      "the text, cut into words",
      "what belongs to what",
      "operands first, then what to do",
      "what the machine runs",
    ];
    const panels = this.#stages.map(({ title, list }, index) => {
      const section = panel(`${index + 1}. ${title}`, "stage", list);
      section.firstElementChild?.append(el("small", {}, captions[index]));
      return section;
    });
    this.element = el("div", "stages", panels);
  }

  show({ tokens, tree, functions, tooLong }: Stages): void {
    const branchOf = (span: Span) => tree.findLast((it) => holds(it.span, span))?.span ?? span;
    this.#branchOf = branchOf;
    const why = tooLong
      ? "The stages are shown for scripts of up to 3,000 tokens."
      : functions.length
        ? "Assembly goes straight to bytecode."
        : tokens.length
          ? "This appears once the script has no errors."
          : "Type a script.";
    const byLine = <T extends { line: number }>(items: T[], draw: (item: T) => Child) =>
      [...Map.groupBy(items, (it) => it.line).values()].map((line) =>
        el("div", "words", line.map(draw)),
      );
    const heading = (text: string) => el("div", { class: "heading", "aria-hidden": "true" }, text);
    const words = tokens
      .filter((it) => it.kind !== "newline" && it.kind !== "comment")
      .map((it) => ({ ...it, branch: branchOf(it.span) }));
    const [tokenStage, treeStage, rpnStage, codeStage] = this.#stages;
    [this.#tokens, this.#lit] = [words, undefined];

    tokenStage.show(why, (piece) =>
      byLine(words, ({ kind, branch, text }) => {
        return Object.assign(piece(`chip ${kind}`, branch, text), { title: kind });
      }),
    );
    treeStage.show(why, (piece) =>
      tree.map(({ span, label, depth }) =>
        piece("branch", span, el("span", { class: "indent", style: `--depth: ${depth}` }), label),
      ),
    );
    rpnStage.show(why, (piece) =>
      functions.flatMap((it) => [
        heading(it.heading),
        ...byLine(it.rows, ({ word, op, operand, label, span }) => {
          const text = word ?? [op.toLowerCase(), operand].join(" ").trim();
          return piece(
            word ? "chip" : "chip control",
            branchOf(span),
            label && el("span", "muted", `${label}: `),
            text,
          );
        }),
      ]),
    );
    codeStage.show(why, (piece) =>
      functions.flatMap((it) => [
        heading(it.heading),
        ...it.rows.map((row) => piece("instruction", branchOf(row.span), ...instructionCells(row))),
      ]),
    );
  }

  /** Forgets the spans, which an edit has moved. */
  expire(): void {
    this.#tokens = [];
  }

  /** Lights the token at a place, or the smallest branch that holds all the selected ones. */
  pointAt([from, to]: Span): void {
    const touched = this.#tokens.filter(({ span }) =>
      from === to ? holds(span, [from, to]) : span[0] < to && from < span[1],
    );
    const [first, last] = [touched.at(from === to ? -1 : 0), touched.at(-1)];
    if (first && last) this.#light(this.#branchOf([first.span[0], last.span[1]]));
  }

  #light(branch: Span, pointedStage?: string): void {
    if (branch === this.#lit) return;
    this.#lit = branch;
    for (const { pieces, list, title } of this.#stages) {
      for (const it of pieces) {
        it.element.classList.toggle("within", holds(branch, it.branch));
        it.element.classList.toggle("lit", holds(branch, it.branch) && holds(it.branch, branch));
      }
      if (title !== pointedStage)
        reveal(list, list.querySelector(".lit") ?? list.querySelector(".within"));
    }
    this.lightSource(branch, pointedStage !== undefined);
  }
}

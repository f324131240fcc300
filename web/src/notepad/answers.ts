// Each line's answer, which the editor shows to the right of that line.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { el, prose } from "../dom";
import type { Report } from "../protocol";

export type Answer = Extract<Report, { kind: "answer" }>;

class AnswerView extends WidgetType {
  constructor(readonly answer: Answer) {
    super();
  }

  override eq({ answer }: AnswerView): boolean {
    return (["text", "svg", "help", "failed"] as const).every(
      (it) => answer[it] === this.answer[it],
    );
  }

  toDOM(): HTMLElement {
    const { text, svg, help, failed } = this.answer;
    // As an image, an SVG can run no script.
    const picture =
      svg && el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: "a picture" });
    return el(
      "span",
      failed ? "result failed" : "result",
      failed ? prose(text) : text,
      help && el("small", {}, prose(help)),
      picture,
    );
  }
}

const replace = StateEffect.define<DecorationSet>();

/** Until new answers come, the old ones move with their lines. */
export const answers = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((it) => it.is(replace))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showAnswers(editor: EditorView, all: Answer[]): void {
  const place = (answer: Answer) =>
    Decoration.widget({ widget: new AnswerView(answer), side: 1 }).range(
      editor.state.doc.line(answer.line).to,
    );
  const shown = all.filter((it) => it.text || it.svg).map(place);
  editor.dispatch({ effects: replace.of(Decoration.set(shown)) });
}

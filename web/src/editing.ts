// What the prompt and the script editor share: colours, completion and underlines, all from Rust.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { lexer } from "./interpreter";
import type { Completions, Problem } from "./protocol";
import { problemView } from "./reports";

/** Lexing starts no further than this before what is in sight, so a keystroke is always quick. */
const LOOK_BACK = 10_000;

function shades(view: EditorView): DecorationSet {
  const { doc, selection } = view.state;
  const start = doc.lineAt(Math.max(0, view.viewport.from - LOOK_BACK)).from;
  const text = doc.sliceString(start, Math.min(view.viewport.to, start + 5 * LOOK_BACK));
  const before = text.slice(0, Math.max(0, selection.main.head - start));
  const marks = lexer.ask("shades", { text, before }).filter(([[from, to]]) => from < to);
  return Decoration.set(
    marks.map(([[from, to], shade]) =>
      Decoration.mark({ class: shade }).range(start + from, start + to),
    ),
  );
}

type Complete = (textBeforeCursor: string) => Promise<Completions | undefined>;

function completion(complete: Complete, aboveCursor: boolean): Extension {
  async function source({
    state,
    pos,
    explicit,
  }: CompletionContext): Promise<CompletionResult | null> {
    const found = await complete(state.sliceDoc(state.doc.lineAt(pos).from, pos));
    if (!found || (found.typed.length < 2 && !explicit)) return null;
    const options = found.options
      .filter(({ label }) => explicit || label !== found.typed)
      .map(({ label, detail, info }) => ({ label, detail: detail ?? "", info: info ?? undefined }));
    return { from: pos - found.typed.length, options };
  }
  // Nothing is selected at first, so Enter keeps its meaning. Tab takes the first word.
  const takeFirst = (view: EditorView) =>
    completionStatus(view.state) === "active" &&
    (acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)));
  return [
    autocompletion({
      override: [source],
      selectOnOpen: false,
      icons: false,
      interactionDelay: 0,
      aboveCursor,
    }),
    keymap.of([{ key: "Tab", run: takeFirst }]),
  ];
}

export function editing(label: string, complete: Complete, completeAbove = false): Extension {
  return [
    EditorView.decorations.of(shades),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    completion(complete, completeAbove),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ];
}

export function underline(view: EditorView, problems: Problem[]): void {
  const diagnostics = problems.flatMap((problem): Diagnostic[] => {
    if (!problem.span) return [];
    const [[from, to], { message, severity }] = [problem.span, problem];
    const renderMessage = () => problemView(problem, false);
    return [
      { from, to, message, renderMessage, severity: severity === "note" ? "info" : severity },
    ];
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

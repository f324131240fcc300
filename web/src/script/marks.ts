// What the other panes draw on the editor: a lit span, and breakpoints.

import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  gutter,
  GutterMarker,
  keymap,
} from "@codemirror/view";
import { el, reveal } from "../dom";
import type { Span } from "../protocol";

const setLit = StateEffect.define<DecorationSet>();
const lit = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, docChanged }) =>
    effects.find((it) => it.is(setLit))?.value ?? (docChanged ? Decoration.none : old),
  // Outermost, so that the colours of the tokens do not cut it into pieces.
  provide: (field) => EditorView.outerDecorations.from(field),
});

export function light(
  editor: EditorView,
  span?: Span,
  how: { line?: boolean; scroll?: boolean } = {},
): void {
  const { doc } = editor.state;
  const [from = 0, to = 0] = span?.map((at) => Math.min(at, doc.length)) ?? [];
  const marks = from < to ? [Decoration.mark({ class: "lit" }).range(from, to)] : [];
  if (span && how.line) marks.push(Decoration.line({ class: "here" }).range(doc.lineAt(from).from));
  editor.dispatch({ effects: setLit.of(Decoration.set(marks, true)) });
  if (!span || !how.scroll) return;
  const [{ top, bottom }, box] = [editor.lineBlockAt(from), editor.scrollDOM];
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight)
    box.scrollTop = top - box.clientHeight / 2;
  else reveal(box, box.querySelector(".lit"));
}

class Dot extends GutterMarker {
  override toDOM(): Node {
    return el("span", "breakpoint");
  }
}
const dot = new Dot();

const toggleAt = StateEffect.define<number>();
const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty as RangeSet<GutterMarker>,
  update(old, { changes, effects, newDoc }) {
    const starts = new Set<number>();
    for (const it = old.iter(); it.value; it.next())
      starts.add(newDoc.lineAt(changes.mapPos(it.from, 1)).from);
    for (const effect of effects)
      if (effect.is(toggleAt) && !starts.delete(effect.value)) starts.add(effect.value);
    return RangeSet.of(
      [...starts].map((start) => dot.range(start)),
      true,
    );
  },
});

export function toggleBreakpoint(editor: EditorView, at = editor.state.selection.main.head): true {
  editor.dispatch({ effects: toggleAt.of(editor.state.doc.lineAt(at).from) });
  return true;
}

export function breakpointLines(state: EditorState): number[] {
  const lines = [];
  for (const it = state.field(breakpoints).iter(); it.value; it.next())
    lines.push(state.doc.lineAt(it.from).number);
  return lines;
}

export const marks: Extension = [
  lit,
  breakpoints,
  keymap.of([{ key: "F9", run: toggleBreakpoint }]),
  gutter({
    class: "breakpoints",
    renderEmptyElements: true,
    markers: (editor) => editor.state.field(breakpoints),
    domEventHandlers: { mousedown: (editor, line) => toggleBreakpoint(editor, line.from) },
  }),
];

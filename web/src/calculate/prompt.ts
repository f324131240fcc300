// The line that is being typed, and the history behind it.

import { insertNewlineAndIndent } from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { editing } from "../editing";
import { lexer } from "../interpreter";
import type { Completions } from "../protocol";
import { saved } from "../storage";

const HISTORY_LENGTH = 1000;

interface Listener {
  changed(): void;
  entered(text: string): void;
  complete(text: string): Promise<Completions | undefined>;
  /** Whether a line that ends too soon may go on. It may not in postfix, say. */
  isCode(): boolean;
}

function pastEntries(): string[] {
  return saved.list("history").filter((it) => typeof it === "string");
}

/** Puts a text where the up arrow finds it. */
export function addToHistory(text: string): void {
  const past = pastEntries();
  if (text.trim() && past.at(-1) !== text)
    saved.set("history", [...past, text].slice(-HISTORY_LENGTH));
}

export class Prompt {
  readonly editor: EditorView;
  /** How far back the history is being read, and what had been typed before that. */
  #browsing?: { back: number; draft: string };

  constructor(readonly listener: Listener) {
    const enter = (editor: EditorView) =>
      listener.isCode() && lexer.ask("assist", { text: this.text }).unfinished
        ? insertNewlineAndIndent(editor)
        : this.submit();
    const keys = keymap.of([
      { key: "Enter", run: enter, shift: insertNewlineAndIndent },
      { key: "Mod-Enter", run: () => this.submit() },
      { key: "ArrowUp", run: () => this.browse(1) },
      { key: "ArrowDown", run: () => this.browse(-1) },
    ]);
    this.editor = new EditorView({
      extensions: [
        keys,
        editing("Entry", (text) => listener.complete(text), true),
        placeholder("Type a calculation, or :help"),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ enterkeyhint: "go" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) listener.changed();
        }),
      ],
    });
  }

  get text(): string {
    return this.editor.state.doc.toString();
  }

  set text(text: string) {
    const { state } = this.editor;
    const insert = state.toText(text);
    this.editor.dispatch({
      changes: { from: 0, to: state.doc.length, insert },
      selection: { anchor: insert.length },
    });
  }

  submit(): true {
    const { text } = this;
    addToHistory(text);
    this.#browsing = undefined;
    this.text = "";
    if (text.trim()) this.listener.entered(text);
    return true;
  }

  browse(by: 1 | -1): boolean {
    const { doc, selection } = this.editor.state;
    if (doc.lineAt(selection.main.head).number !== (by === 1 ? 1 : doc.lines)) return false;
    const [past, { back, draft }] = [
      pastEntries(),
      this.#browsing ?? { back: 0, draft: this.text },
    ];
    if (back + by < 0 || back + by > past.length) return false;
    this.#browsing = back + by === 0 ? undefined : { back: back + by, draft };
    this.text = past[past.length - back - by] ?? draft;
    return true;
  }
}

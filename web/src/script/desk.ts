// The script that is being worked on. Script and Step both show this one editor.

import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { button, debounced, download, el, fill, scroller } from "../dom";
import { editing, underline } from "../editing";
import * as library from "../library";
import { allScripts, examples, ownScripts, readScript, writeScript } from "../library";
import { asFiles, type Fields, MOST_BYTES, parsed } from "../link";
import { dismiss, notify } from "../notices";
import type { Problem, Report, Script, Span, Stages } from "../protocol";
import { Halt, Remote } from "../remote";
import { haltView, problemView } from "../reports";
import { onChangeElsewhere, recall, remember } from "../storage";
import type { Shared } from "../view";
import { indenting } from "./indenting";
import { marks } from "./marks";

/** How the notepad's desk differs from the one that Script and Step share. */
interface Manner {
  /** The key under which the open script's name is kept. */
  key: string;
  first: string;
  /** If given, it takes the place of the line numbers, the marks and the list of problems. */
  extension?: Extension;
}

/** The view that is showing the desk. */
export interface Reader {
  edited(): void;
  checked?(stages: Stages): void;
  pointed?(span: Span): void;
  run(): void;
}

export class Desk {
  readonly element: HTMLElement;
  readonly editor = new EditorView();
  #reader?: Reader;
  #name = "";
  /** Each script that has been left, with its cursor, its breakpoints and what can be undone. */
  readonly #left = new Map<string, EditorState>();
  readonly #checker = new Remote();
  readonly #picker = el("select", { "aria-label": "Script" });
  readonly #discard = button("Delete", () => this.#discardScript());
  readonly #problems = scroller("Problems", "problems");
  readonly #checkSoon = debounced(250, () => this.#check());

  constructor(readonly manner: Manner = { key: "current", first: "factorial.calc" }) {
    const chooser = el("input", { type: "file", hidden: true, multiple: true });
    chooser.onchange = async () => {
      for (const file of [...(chooser.files ?? [])]) await this.#openFile(file);
      chooser.value = "";
    };
    this.#picker.onchange = () => this.#show(this.#picker.value);
    const create = () => {
      const name = prompt("What is the new script's name?", "untitled");
      if (name !== null) this.open({ name });
      this.editor.focus();
    };
    const tools = el(
      "div",
      "tools",
      this.#picker,
      button("New", create),
      button("Open", () => chooser.click()),
      button("Download", () => download(this.#name, this.script().text)),
      this.#discard,
      chooser,
    );
    this.element = el("div", "panel desk", tools, this.editor.dom, this.#problems);
    this.editor.contentDOM.addEventListener("mousemove", (event) => {
      const position = this.editor.posAtCoords(event);
      if (position === null || event.buttons || !this.editor.state.selection.main.empty) return;
      // That is the nearest gap between two characters, and the pointer is on one side of it.
      const start = position - Number(event.x < (this.editor.coordsAtPos(position)?.left ?? 0));
      this.#reader?.pointed?.([start, start + 1]);
    });
    // Another tab may have changed this script, and typing here would then undo that.
    onChangeElsewhere(() => this.#catchUp());
    const last = recall(manner.key) ?? "";
    this.#show(readScript(last) === undefined ? this.manner.first : last);
  }

  lendTo(reader: Reader, place: HTMLElement): void {
    this.#reader = reader;
    place.prepend(this.element);
    this.#catchUp();
    void this.#check();
  }

  #catchUp(): void {
    const text = readScript(this.#name);
    if (text !== undefined && text !== this.script().text) this.#show(this.#name);
    this.#listScripts();
  }

  script(): Script {
    return { name: this.#name, text: this.editor.state.doc.toString(), files: allScripts() };
  }

  get name(): string {
    return this.#name;
  }

  share(): Shared {
    const { name, text, files } = this.script();
    const imports = library.withImports(text, files);
    const reads = library.readsInput([text, ...Object.values(imports)].join("\n"));
    const input = (reads && library.readInput(name)) || undefined;
    return {
      fields: { name, text, input, imports: JSON.stringify(imports) },
      extras: [...Object.keys(imports), ...(input ? ["the Input box"] : [])],
    };
  }

  open({ name = "", text = "", input, imports }: Fields): void {
    const files = {
      ...asFiles(parsed(imports)),
      [name]: this.editor.state.toText(text).toString(),
    };
    const hasOtherInput = (held: string) =>
      Boolean(input) &&
      held.startsWith(library.nameParts(name)[0]) &&
      ![input, ""].includes(library.readInput(held));
    const names = library.addScripts(files, hasOtherInput);
    const own = names.get(name) ?? name;
    if (input) library.writeInput(own, input);
    const moved = [...names].filter(([from, to]) => from !== name && from !== to);
    const told = moved.map(([from, to]) => `You have another ${from}, so the link's is ${to}.`);
    if (told.length) notify("link", told.join(" "), "news");
    this.#show(own);
  }

  #show(name: string): void {
    this.#left.set(this.#name, this.editor.state);
    this.#name = name;
    remember(this.manner.key, name);
    const complete = async (text: string) => {
      const reply = await this.#checker.ask("complete", { text, files: {} });
      return reply instanceof Halt ? undefined : reply;
    };
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      if (docChanged) {
        writeScript(name, state.doc.toString());
        this.#listScripts();
        this.#reader?.edited();
        this.#checkSoon();
      } else if (selectionSet) {
        const { from, to } = state.selection.main;
        queueMicrotask(() => this.#reader?.pointed?.([from, to]));
      }
    });
    const run = keymap.of([{ key: "Mod-Enter", run: () => (this.#reader?.run(), true) }]);
    const extensions = [
      run,
      this.manner.extension ?? [marks, lineNumbers()],
      editing("Script's text", complete),
      indenting,
      listener,
      EditorView.lineWrapping,
    ];
    const [doc, left] = [readScript(name), this.#left.get(name)];
    this.editor.setState(
      left && left.doc.toString() === doc ? left : EditorState.create({ doc, extensions }),
    );
    this.#listScripts();
    this.#reader?.edited();
    void this.#check();
  }

  #listScripts(): void {
    const group = (label: string, names: string[]) =>
      names.length > 0 &&
      el(
        "optgroup",
        { label },
        names.map((name) => el("option", { value: name }, name)),
      );
    fill(
      this.#picker,
      group("Yours", ownScripts()),
      group("Examples", [...examples.keys()]),
    ).value = this.#name;
    this.#discard.textContent = examples.has(this.#name) ? "Restore" : "Delete";
    this.#discard.disabled = readScript(this.#name) === examples.get(this.#name);
  }

  #discardScript(): void {
    const isExample = examples.has(this.#name);
    if (!confirm(isExample ? `Undo all your changes to ${this.#name}?` : `Delete ${this.#name}?`))
      return;
    writeScript(this.#name);
    library.writeInput(this.#name);
    this.#show(isExample ? this.#name : this.manner.first);
  }

  async #openFile(file: File): Promise<void> {
    const refuse = (cause: string) => notify("open", `${file.name} was not opened: ${cause}`);
    dismiss("open");
    if (file.size > MOST_BYTES) return refuse("it is larger than the page's limit of 1 MB.");
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (!bytes) return refuse("it cannot be read.");
    const reply = await this.#checker.ask("decode", { bytes: [...new Uint8Array(bytes)] });
    if (reply instanceof Halt) refuse(reply.message);
    else if ("problems" in reply) refuse(reply.problems[0]?.message ?? "");
    else this.#adopt(library.scriptName(file.name), reply.text);
  }

  #adopt(name: string, text: string): void {
    const question = `Replace the ${name} that is here with this one? Cancel keeps both.`;
    if ((readScript(name) ?? text) !== text && confirm(question)) writeScript(name, text);
    this.open({ name, text });
  }

  async #check(): Promise<void> {
    if (this.manner.extension) return;
    if (library.isData(this.#name)) {
      const reader = /sv$/i.test(this.#name) ? "read_csv" : "read_file";
      const use = el("code", {}, `${reader}("${this.#name}")`);
      fill(this.#problems, el("p", "muted", "This is data. A script can read it with ", use, "."));
      return this.#reader?.checked?.({ tooLong: false, tokens: [], tree: [], functions: [] });
    }
    const [{ doc }, problems] = [this.editor.state, [] as Problem[]];
    const report = (it: Report) => it.kind === "problem" && problems.push(it.problem);
    const stages = await this.#checker.ask("stages", this.script(), { report, patience: 10 });
    if (doc !== this.editor.state.doc) return;
    if (stages instanceof Halt)
      return void fill(this.#problems, stages.message && haltView(stages.message));
    underline(this.editor, problems);
    fill(
      this.#problems,
      problems.slice(0, 20).map((problem) => problemView(problem)),
    );
    this.#reader?.checked?.(stages);
  }
}

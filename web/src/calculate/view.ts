// Calculate: the REPL.

import { button, type Child, debounced, el, fill, panel, scroller } from "../dom";
import { underline } from "../editing";
import { allScripts } from "../library";
import type { Fields } from "../link";
import type { Reply, Report } from "../protocol";
import { problemView, watchRun } from "../reports";
import { loadText, save } from "../storage";
import type { View } from "../view";
import { Prompt } from "./prompt";
import { type Entry, newEntry, Session } from "./session";
import { Exchange, shaded } from "./transcript";

const FIRST_ENTRY = "26.2 mi / 3.5 h to km/h";
const SUGGESTIONS = [
  ["Exact fractions", "0.1 + 0.2 + 1/3"],
  ["Any size", "2^200"],
  ["No wrong digit", "floor(100 * sin(30°))"],
  ["Percentages", "80 + 19%"],
  ["Equations", "solve(x => cos(x) - x, 1)"],
  ["Plots", "plot(x => sin(x) / x, -20, 20)"],
  ["Queens", "board(queens_one(8))"],
  ["How it works", ":explain 1 + 2 * (3 - 4)"],
  ["Everything else", ":help"],
] as const;

export class Calculate implements View {
  readonly element: HTMLElement;
  readonly #session = new Session();
  readonly #log = el("div", { role: "log", "aria-label": "Entries and answers" });
  readonly #transcript = scroller("Transcript", "transcript");
  readonly #preview = el("div", { class: "preview", role: "status" });
  readonly #signature = el("code", "signature");
  readonly #status = el("div", { class: "running", role: "status" });
  readonly #variables = scroller("Variables");
  readonly #sign = el("span", "sign", "›");
  #notation = "infix";
  /** Entries run one after another. */
  #queue = Promise.resolve();
  #waiting = new Set<Entry>();

  readonly #prompt = new Prompt({
    changed: () => {
      save("draft", this.#prompt.text);
      this.#preview.classList.add("stale");
      this.#previewSoon();
    },
    entered: (text) => this.#enter(newEntry(text)),
    complete: (text) => this.#session.consult("complete", { text, files: allScripts() }),
    isCode: () => this.#notation === "infix",
  });
  readonly #previewSoon = debounced(20, () => this.#showPreview());

  constructor() {
    const suggestion = ([title, text]: readonly [string, string]) =>
      button([el("span", "muted", title), el("code", {}, shaded(text))], () =>
        this.#enter(newEntry(text)),
      );
    const welcome = el(
      "div",
      "welcome",
      el("h2", {}, "A calculator that shows its working."),
      el(
        "p",
        {},
        "Type below, and the answer appears as you go. Every digit is right, or a note says otherwise.",
      ),
      el(
        "p",
        {},
        "Then write a ",
        el("a", { href: "#script" }, "script"),
        ", ",
        el("a", { href: "#step" }, "watch its stack"),
        ", or ",
        el("a", { href: "#learn" }, "learn how expressions are worked out"),
        ". It all runs on this device.",
      ),
    );
    fill(this.#transcript, welcome, this.#log);
    const line = el(
      "div",
      "line",
      this.#sign,
      this.#prompt.editor.dom,
      button("Enter", () => this.#prompt.submit(), "primary"),
    );
    this.element = el(
      "div",
      "view calculate",
      el(
        "div",
        "panel console",
        this.#transcript,
        this.#status,
        el("div", "prompt", line, this.#preview, this.#signature),
      ),
      el(
        "div",
        "side",
        panel("Try", "suggestions", fill(scroller("Things to try"), SUGGESTIONS.map(suggestion))),
        panel(
          "Variables",
          "variables",
          this.#variables,
          button("Clear all", () => this.#clear(), "quiet corner"),
        ),
      ),
    );
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented && this.#waiting.size)
        this.#session.stop();
    });
    // Pictures and long outputs grow after they are added.
    new ResizeObserver(() => (this.#transcript.scrollTop = this.#transcript.scrollHeight)).observe(
      this.#log,
    );
    this.#showState({ notation: "infix", variables: [] });
    for (const entry of this.#session.entries) this.#enter(entry);
    const draft = loadText("draft");
    this.#prompt.text = draft ?? FIRST_ENTRY;
    if (draft === undefined)
      this.#prompt.editor.dispatch({ selection: { anchor: 0, head: FIRST_ENTRY.length } });
  }

  shown(): void {
    this.#transcript.scrollTop = this.#transcript.scrollHeight;
    if (matchMedia("(hover: hover)").matches) this.#prompt.editor.focus();
  }

  share(): Fields {
    const entered = this.#session.entries.filter((it) => !it.undone).at(-1)?.text;
    return { text: this.#prompt.text || entered };
  }

  open({ text = "" }: Fields): void {
    if (this.#prompt.text !== FIRST_ENTRY) this.#prompt.remember();
    this.#prompt.text = text;
    this.#unseen = this.#prompt.text;
  }

  /** The text of a link, which is not previewed until the reader changes it. */
  #unseen?: string;

  #enter(entry: Entry): void {
    const exchange = new Exchange(entry.text);
    this.#log.append(exchange.element);
    this.#waiting.add(entry);
    this.#queue = this.#queue.then(async () => {
      if (!this.#waiting.has(entry)) return;
      const finish = watchRun(this.#status, () => this.#session.stop());
      const reply = await this.#session.enter(entry, (report) => exchange.add(report));
      finish();
      if (!this.#waiting.delete(entry)) return this.#session.clear();
      if (reply) this.#showState(reply);
      else exchange.undo(entry.undone ?? "");
      this.#previewSoon();
    });
  }

  #clear(): void {
    if (!confirm("Forget every entry and variable? The up arrow will still find what you typed."))
      return;
    this.#waiting.clear();
    this.#session.clear();
    this.#log.replaceChildren();
    this.#showState({ notation: "infix", variables: [] });
    this.#previewSoon();
  }

  #showState({ notation, variables }: Omit<Reply<"enter">, "cut">): void {
    this.#notation = notation;
    this.#sign.textContent = notation === "infix" ? "›" : `${notation} ›`;
    const pairs = variables.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
    const hint = el("p", "muted", "Enter ", el("code", {}, "rate = 5%"), " to make one.");
    fill(this.#variables, pairs.length ? el("dl", "bindings", pairs) : hint);
  }

  async #showPreview(): Promise<void> {
    const { text, editor } = this.#prompt;
    const isWanted = text.trim() && !text.trimStart().startsWith(":") && text !== this.#unseen;
    const [reports, assist] = await Promise.all([
      isWanted && !this.#waiting.size ? this.#session.preview(text) : [],
      this.#session.consult("assist", { text: text.slice(0, editor.state.selection.main.head) }),
    ]);
    if (text !== this.#prompt.text) return;
    this.#signature.textContent = assist?.signature ?? "";
    const problems = reports.flatMap((it) => (it.kind === "problem" ? [it.problem] : []));
    const isWrong = problems.some((it) => it.severity === "error");
    fill(this.#preview, !isWrong && summary(reports)).classList.remove("stale");
    if (assist?.unfinished && text.includes("\n"))
      this.#preview.append(el("p", "muted", "This is unfinished. Ctrl-Enter enters it as it is."));
    underline(editor, []);
    // A line that is half typed is usually wrong, so its faults wait for a pause.
    await new Promise((resume) => setTimeout(resume, isWrong ? 600 : 0));
    if (text !== this.#prompt.text || !problems[0] || assist?.unfinished) return;
    underline(editor, problems);
    fill(this.#preview, !isWrong && summary(reports), problemView(problems[0], false));
  }
}

function summary(reports: Report[]): Child {
  if (reports.some((it) => it.kind === "picture"))
    return el("p", "muted", "Press Enter to see the picture.");
  const printed = reports
    .map((it) => (it.kind === "output" ? it.text : ""))
    .join("")
    .trimEnd();
  const [first = ""] = printed.slice(0, 300).split("\n");
  return (
    first &&
    el(
      "p",
      "answer",
      `${first.startsWith("≈") ? "" : "= "}${first}${first.length < printed.length ? " …" : ""}`,
    )
  );
}

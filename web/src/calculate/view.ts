// Calculate: the REPL.

import { button, type Child, debounced, el, fill, panel, scroller } from "../dom";
import { underline } from "../editing";
import { withImports } from "../library";
import { type Fields, parsed } from "../link";
import { guestBanner } from "../notices";
import type { Report, Variables } from "../protocol";
import { problemView } from "../reports";
import { onChangeElsewhere, recall, remember, saved, thisTab } from "../storage";
import type { Shared, View } from "../view";
import { Journal } from "./journal";
import { addToHistory, Prompt } from "./prompt";
import { Session } from "./session";
import { shaded } from "./transcript";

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
  #session!: Session;
  readonly #banner = el("div");
  readonly #log = el("div", { role: "log", "aria-label": "Entries and answers" });
  readonly #transcript = scroller("Transcript", "transcript");
  readonly #preview = el("div", { class: "preview", role: "status" });
  readonly #signature = el("code", "signature");
  readonly #status = el("div", { class: "running", role: "status" });
  readonly #variables = scroller("Variables");
  readonly #sign = el("span", "sign", "›");
  #notation = "infix";
  /** The last draft that this tab has read or saved. */
  #draft = saved.text("draft");

  readonly #prompt = new Prompt({
    changed: () => {
      this.#saveDraft();
      this.#preview.classList.add("stale");
      this.#previewSoon();
    },
    entered: (text) => this.#session.enter(text),
    complete: (text) => this.#session.consult("complete", { text, files: this.#session.files() }),
    isCode: () => this.#notation === "infix",
  });
  readonly #previewSoon = debounced(20, () => this.#showPreview());

  constructor() {
    const suggestion = ([title, text]: readonly [string, string]) =>
      button([el("span", "muted", title), el("code", {}, shaded(text))], () => {
        this.#session.enter(text);
        this.#transcript.parentElement?.scrollIntoView({ block: "end" });
        this.shown();
      });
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
      button("↑", () => this.#prompt.browse(1), {
        class: "recall",
        "aria-label": "Recall an entry",
      }),
      button("Enter", () => this.#prompt.submit(), "primary"),
    );
    // After any of these buttons, typing goes on in the prompt.
    for (const holder of [line, this.#status])
      holder.addEventListener("click", () => this.#prompt.editor.focus());
    this.element = el(
      "div",
      "view calculate",
      el(
        "div",
        "panel console",
        this.#banner,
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
      if (event.key === "Escape" && !event.defaultPrevented) this.#session.stop();
    });
    // Pictures and long outputs grow after they are added, and a banner or a preview takes room.
    const follow = new ResizeObserver(
      () => (this.#transcript.scrollTop = this.#transcript.scrollHeight),
    );
    for (const box of [this.#log, this.#transcript]) follow.observe(box);
    onChangeElsewhere(() => (this.#session.isCleared ? this.#begin() : this.#session.catchUp()));
    this.#begin();
    const { editor } = this.#prompt;
    this.#prompt.text = recall("draft") ?? FIRST_ENTRY;
    // Typing replaces the sample, and a tap clears it.
    if (this.#prompt.text === FIRST_ENTRY)
      editor.dispatch({ selection: { anchor: 0, head: FIRST_ENTRY.length } });
    editor.dom.addEventListener("pointerdown", () => {
      if (this.#prompt.text === FIRST_ENTRY) this.#prompt.text = "";
    });
  }

  /** Shows the calculation that a link has brought to this tab, or else the reader's own. */
  #begin(): void {
    const guest = new Journal(thisTab);
    const leave = () => {
      guest.clear();
      this.#begin();
    };
    const message = "This came in a link, and lasts as long as this tab. Enter runs it.";
    fill(this.#banner, guest.exists && guestBanner(message, "Back to my own", leave));
    (this.#session as Session | undefined)?.close();
    this.#session = new Session(guest.exists ? guest : new Journal(saved), {
      log: this.#log,
      status: this.#status,
      showProgress: (message) => fill(this.#variables, el("p", "muted", message)),
      showState: (notation, variables) => this.#showState(notation, variables),
    });
    this.#session.open();
  }

  /** What another tab had typed goes to the history, before this tab's draft takes its place. */
  #saveDraft(): void {
    const [stored, { text }] = [saved.text("draft") ?? "", this.#prompt];
    if (stored !== this.#draft && stored !== text && stored !== FIRST_ENTRY) addToHistory(stored);
    remember("draft", (this.#draft = text));
  }

  shown(): void {
    this.#transcript.scrollTop = this.#transcript.scrollHeight;
    if (matchMedia("(hover: hover)").matches) this.#prompt.editor.focus();
  }

  share(): Shared {
    const { journal } = this.#session;
    const entries = journal.entries().filter((it) => !it.undone);
    const draft = this.#prompt.text === FIRST_ENTRY && entries.length ? "" : this.#prompt.text;
    const last = draft ? undefined : entries.pop();
    const text = last?.text ?? draft;
    const files = { ...withImports(text, this.#session.files()), ...last?.files };
    const earlier = entries.map(({ text, time, files }) => ({ text, time, files }));
    const names = new Set([files, ...entries.map((it) => it.files ?? {})].flatMap(Object.keys));
    const count = `the ${earlier.length === 1 ? "entry" : `${earlier.length} entries`} before it`;
    return {
      fields: { text, calculation: JSON.stringify({ seed: journal.seed(), files, earlier }) },
      extras: [...(earlier.length ? [count] : []), ...names],
    };
  }

  open({ text = "", calculation }: Fields): void {
    if (calculation) {
      new Journal(thisTab).receive(parsed(calculation));
      this.#begin();
    }
    if (this.#prompt.text !== FIRST_ENTRY) addToHistory(this.#prompt.text);
    this.#prompt.text = text;
    this.#unseen = this.#prompt.text;
  }

  /** The text of a link, which is not previewed until the reader changes it. */
  #unseen?: string;

  #clear(): void {
    if (confirm("Forget every entry and variable? The up arrow will still find what you typed.")) {
      this.#session.journal.clear();
      this.#begin();
    }
  }

  #showState(notation: string, variables: Variables): void {
    this.#notation = notation;
    this.#sign.textContent = notation === "infix" ? "›" : `${notation} ›`;
    const pairs = variables.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
    const hint = el("p", "muted", "Enter ", el("code", {}, "rate = 5%"), " to make one.");
    fill(this.#variables, pairs.length ? el("dl", "bindings", pairs) : hint);
    this.#previewSoon();
  }

  async #showPreview(): Promise<void> {
    const { text, editor } = this.#prompt;
    const isWanted = text.trim() && !text.trimStart().startsWith(":") && text !== this.#unseen;
    const [reports, assist] = await Promise.all([
      isWanted ? this.#session.preview(text) : [],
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

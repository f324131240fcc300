// Draws what a program sends: text, pictures, files and problems.

import { button, download, el, prose } from "./dom";
import type { Problem, Report } from "./protocol";

export function problemView(problem: Problem, withExcerpt = true): HTMLElement {
  const { severity, message, help, calls, excerpt, file, line } = problem;
  const place = file && !file.startsWith("<") && el("span", "place", `${file}, line ${line}`);
  return el(
    "div",
    `problem ${severity}`,
    el("p", {}, el("b", {}, `${severity}: `), prose(message)),
    withExcerpt &&
      excerpt &&
      el("pre", {}, place, excerpt[0], el("u", {}, excerpt[1] || " "), excerpt[2]),
    calls.map((call) => el("p", "muted", prose(call))),
    help && el("p", {}, el("b", "fix", "help: "), prose(help)),
  );
}

export function haltView(message: string): HTMLElement {
  return el("div", "problem warning", el("p", {}, message));
}

/** A new block after this many characters, since a browser lays out a whole block for any change. */
const BLOCK = 4000;

export class Output {
  #open?: { kind: string; element: HTMLElement; length: number };

  constructor(readonly element: HTMLElement) {}

  add(report: Report, withExcerpt = true): void {
    if (report.kind === "output" || report.kind === "errors")
      return this.#write(report.kind, report.text);
    this.#open = undefined;
    if (report.kind === "problem") this.element.append(problemView(report.problem, withExcerpt));
    if (report.kind === "picture") {
      // As an image, an SVG can run no script.
      const src = `data:image/svg+xml,${encodeURIComponent(report.svg)}`;
      const save = button(
        "Download the picture",
        () => download("picture.svg", report.svg),
        "quiet",
      );
      this.element.append(el("figure", {}, el("img", { src, alt: report.text }), save));
    }
    if (report.kind === "file") {
      const save = button(`Download ${report.name}`, () => download(report.name, report.text));
      this.element.append(el("p", {}, save));
    }
  }

  #write(kind: string, text: string): void {
    if (this.#open?.kind !== kind) {
      this.#open = { kind, element: el("pre", `printed ${kind}`), length: 0 };
      this.element.append(this.#open.element);
    }
    this.#open.element.append(text);
    const isDrawn = /[│─]/.test(text);
    if (isDrawn || /\S {3,}\S/.test(text)) {
      this.#open.element.classList.add(isDrawn ? "drawn" : "aligned");
      this.#open.element.tabIndex = 0;
    }
    this.#open.length += text.length;
    if (this.#open.length > BLOCK && text.endsWith("\n")) {
      this.#open.element.classList.add("full");
      this.#open = undefined;
    }
  }
}

/** Once a run has lasted a while, says so, with a way to stop it. Gives the function that ends this. */
export function watchRun(status: HTMLElement, stop: () => void): () => void {
  const message = "Still running. If this is an endless loop, only Stop will end it.";
  const timer = setTimeout(
    () => status.replaceChildren(message, button("Stop", stop, "stop")),
    1000,
  );
  return () => {
    clearTimeout(timer);
    status.replaceChildren();
  };
}

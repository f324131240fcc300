// A mark: where the answer first goes wrong, the slip behind it, and the working.

import { el, fill, prose, scroller } from "../dom";
import type { Verdict } from "../protocol";
import type { Say } from "../words";
import { tableView } from "./drawings";

export function verdictView(verdict: Verdict, say: Say, isSkipped = false): HTMLElement {
  const { correct, tokens, position, fault, lessons, expected, header, rows, wrongTurn } = verdict;
  const chip = (token: string, index: number) =>
    el("span", index + 1 === position ? "chip wrong" : "chip", token);
  const missing = (position ?? 0) > tokens.length && el("span", "chip wrong", "?");
  const table = tableView(header, rows);
  table.tBodies[0]?.rows[wrongTurn ?? -1]?.classList.add("wrong");
  const working = say("The working", "解题过程");
  return el(
    "div",
    correct ? "verdict right" : "verdict",
    !isSkipped &&
      el(
        "p",
        "words",
        el("b", {}, correct ? say("✓ Right", "✓ 正确") : say("✗ Not right", "✗ 不正确")),
        tokens.filter(Boolean).map(chip),
        missing,
      ),
    !correct && !isSkipped && fault && el("p", {}, prose(fault)),
    lessons.map((lesson) => el("p", "lesson", prose(lesson))),
    !correct && el("p", {}, say("The answer is ", "正确答案是 "), el("code", {}, expected)),
    rows.length > 0 &&
      el("details", {}, el("summary", {}, working), fill(scroller(working), table)),
  );
}

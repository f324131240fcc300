// Practice, the marking of one answer, and worksheets.

import { button, download, el, fill } from "../dom";
import type { Language, Turn } from "../protocol";
import { randomSeed } from "../remote";
import { problemView } from "../reports";
import { Tool } from "./tool";
import { verdictView } from "./verdict";

const TOPICS = [
  ["", "All in turn", "全部"],
  ["to-postfix", "Infix to postfix", "中缀转后缀"],
  ["to-prefix", "Infix to prefix", "中缀转前缀"],
  ["to-infix", "Back to infix", "转回中缀"],
  ["evaluate", "Evaluate", "求值"],
  ["stack-at-step", "The stack at a step", "某一步的栈"],
  ["depth", "The stack's depth", "栈的深度"],
  ["brackets", "Brackets", "括号匹配"],
  ["pop-order", "Pop orders", "出栈序列"],
  ["calls", "Recursive calls", "递归调用"],
] as const;

/** A tool whose problems come from the library's generator. */
abstract class Generated extends Tool {
  protected readonly topic = this.choice(
    "topic",
    this.say("Topic", "题型"),
    TOPICS.map(([name, english, chinese]) => [name, this.say(english, chinese)]),
  );
  protected readonly level = this.choice("level", this.say("Level", "难度"), [
    ["1", this.say("Easy", "简单")],
    ["2", this.say("Medium", "中等")],
    ["3", this.say("Hard", "困难")],
  ]);
  protected readonly seed = this.text("seed", "", String(randomSeed()));

  protected problems(): { seed: number; level: number; topic: string; language: Language } {
    return {
      seed: Number(this.seed.value),
      level: Number(this.level.value),
      topic: this.topic.value,
      language: this.language,
    };
  }
}

const ROUND = 10;

export class Practice extends Generated {
  /** Those given so far, each followed by a tab. The library marks the round again from them. */
  readonly #answers = this.text("answers", "", "");
  readonly #question = el("div", { role: "status" });
  readonly #answer = el("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  readonly #asking = el("form", "tools");
  readonly #progress = el("div", "progress");
  readonly #past = el("div", { class: "column", "aria-live": "polite" });

  constructor(name: string, language: Language) {
    super(name, language);
    const restart = () => ([this.seed.value, this.#answers.value] = [String(randomSeed()), ""]);
    this.topic.oninput = this.level.oninput = restart;
    this.form.append(button(this.say("New round", "新一轮"), () => (restart(), this.changed())));
    const submit = (answer: string) => {
      this.#answers.value += `${answer.replaceAll("\t", " ")}\t`;
      this.#answer.value = "";
      this.changed();
    };
    fill(
      this.#asking,
      el("label", "text", el("span", {}, this.say("Your answer", "你的答案")), this.#answer),
      el("button", "primary", this.say("Check", "提交")),
      button(this.say("Show me", "看答案"), () => submit("")),
    );
    this.#asking.onsubmit = (event) => {
      event.preventDefault();
      if (this.#answer.value.trim()) submit(this.#answer.value);
    };
    this.element.append(
      el(
        "div",
        "reading column",
        el("div", "panel card", this.#progress, this.#question, this.#asking),
        this.#past,
      ),
    );
  }

  async refresh(): Promise<void> {
    const answers = this.#answers.value.split("\t").slice(0, -1).slice(0, ROUND);
    const turns = await this.ask("practice", { ...this.problems(), answers });
    if (!turns) return;
    const posed = ({ prompt, question, again }: Turn) => [
      el("p", {}, again && el("span", "tag", this.say("Another like it", "同类题")), prompt),
      el("pre", "question", question),
    ];
    const [past, next] = [turns.filter((it) => it.verdict), turns.find((it) => !it.verdict)];
    const right = past.filter((it) => it.verdict?.correct).length;
    const score = this.say(
      `${right} right out of ${past.length}`,
      `${past.length} 题中答对 ${right} 题`,
    );
    const dot = (_: unknown, index: number) =>
      el("i", past[index] ? (past[index].verdict?.correct ? "right" : "wrong") : "");
    fill(
      this.#progress,
      Array.from({ length: ROUND }, dot),
      past.length > 0 && el("span", "muted", score),
    );
    this.#asking.hidden = past.length >= ROUND || !next;
    const over = el("p", {}, this.say(`The round is over, with ${score}.`, `本轮结束，${score}。`));
    fill(this.#question, next && !this.#asking.hidden ? posed(next) : over);
    const card = (turn: Turn, index: number) => {
      const verdict = turn.verdict && verdictView(turn.verdict, this.say, answers[index] === "");
      return el("div", "panel card", posed(turn), verdict);
    };
    fill(this.#past, past.map(card).reverse());
  }
}

export class Check extends Tool {
  readonly #text = this.text("text", this.say("Question", "题目"), "a - b - c * d");
  readonly #target = this.choice("target", this.say("Asks for", "要求"), [
    ["postfix", this.say("Postfix", "后缀式")],
    ["prefix", this.say("Prefix", "前缀式")],
    ["infix", this.say("Infix", "中缀式")],
    ["value", this.say("The value", "求值")],
  ]);
  readonly #answer = this.text("answer", this.say("Your answer", "你的答案"), "a b c d * - -");
  readonly #verdict = this.element.appendChild(el("div", { class: "reading", role: "status" }));

  async refresh(): Promise<void> {
    const [text, target, answer] = [this.#text.value, this.#target.value, this.#answer.value];
    const mark = await this.ask("mark", { text, target, answer, language: this.language });
    if (!mark) return;
    const drawn =
      "problems" in mark ? mark.problems.map((it) => problemView(it)) : verdictView(mark, this.say);
    fill(this.#verdict, answer.trim() && el("div", "panel card", drawn));
    this.#verdict.querySelector("details")?.setAttribute("open", "");
  }
}

export class Worksheet extends Generated {
  readonly #count = this.choice(
    "count",
    this.say("Problems", "题数"),
    ["5", "10", "20", "40"].map((it) => [it, it]),
    "10",
  );
  readonly #sheet = this.choice("sheet", this.say("Sheet", "卷别"), [
    ["problems", this.say("Problems", "题目")],
    ["key", this.say("Answer key", "答案")],
  ]);
  // The sheet may open the print dialog, and may run no script.
  readonly #frame = el("iframe", {
    title: this.say("Worksheet", "练习卷"),
    sandbox: "allow-modals allow-same-origin",
    class: "panel sheet",
  });

  constructor(name: string, language: Language) {
    super(name, language);
    const shuffle = () => {
      this.seed.value = String(randomSeed());
      this.changed();
    };
    this.form.append(
      button(this.say("Other problems", "换一批"), shuffle),
      button(this.say("Download", "下载"), () =>
        download(`${this.#sheet.value}-${this.seed.value}.html`, this.#frame.srcdoc),
      ),
      button(this.say("Print", "打印"), () => this.#frame.contentWindow?.print(), "primary"),
    );
    this.element.append(this.#frame);
  }

  async refresh(): Promise<void> {
    const request = {
      ...this.problems(),
      count: Number(this.#count.value),
      key: this.#sheet.value === "key",
    };
    const sheet = await this.ask("worksheet", request);
    if (sheet) this.#frame.srcdoc = sheet.html;
  }
}

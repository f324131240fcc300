// Practice, the marking of one answer, and worksheets.

import { button, download, el, fill } from "../dom";
import { asFields } from "../link";
import type { Language, Problems, Turn } from "../protocol";
import { randomSeed } from "../remote";
import { haltView, problemView } from "../reports";
import type { Store } from "../storage";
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
  ["to-bytecode", "Infix to bytecode", "中缀转字节码"],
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
  protected readonly seed = this.text("seed", this.say("Seed", "种子"), String(randomSeed()));

  /** A fresh seed is saved at once, so that a sheet that is printed can get its key. */
  override open(fields = this.stored()): void {
    super.open(fields);
    if (fields.seed === undefined) this.save();
  }

  /** Whether a field holds a whole number in a range. If not, this says so. */
  protected holds(field: HTMLInputElement, least: bigint, most: bigint): boolean {
    const number = /^\d+$/.test(field.value.trim()) ? BigInt(field.value) : -1n;
    if (number >= least && number <= most) return true;
    const name = field.labels?.[0]?.textContent ?? "";
    const [english, chinese] = [
      `${name} needs a whole number from ${least} to ${most}.`,
      `${name}应为 ${least} 到 ${most} 之间的整数。`,
    ];
    this.complain(haltView(this.say(english, chinese)));
    return false;
  }

  protected problems(): Problems {
    return {
      seed: this.seed.value.trim(),
      level: Number(this.level.value),
      topic: this.topic.value,
      language: this.language,
    };
  }
}

const ROUND = 10;
const MOST_SEED = 2n ** 64n - 1n;

export class Practice extends Generated {
  /** Those given so far, each followed by a tab. The library marks the round again from them. */
  readonly #answers = this.text("answers", "", "");
  /** How many bits the round's random numbers have. */
  readonly #bits = this.text("bits", "", "64");
  /** Whether the problem that the next answer belongs to is on the screen. */
  #isPosed = false;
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

  constructor(name: string, language: Language, store: Store) {
    super(name, language, store);
    const restart = (seed = String(randomSeed()), answers = "", bits = "64") =>
      ([this.seed.value, this.#answers.value, this.#bits.value] = [seed, answers, bits]);
    // Each topic and level keeps its own round.
    this.topic.oninput = this.level.oninput = () => {
      const left = this.stored();
      store.set(`round:${left.topic}/${left.level}`, left);
      const round = asFields(store.get(`round:${this.topic.value}/${this.level.value}`));
      restart(round.seed, round.answers, round.bits);
    };
    this.seed.readOnly = true;
    this.form.append(button(this.say("New round", "新一轮"), () => (restart(), this.changed())));
    const submit = (answer: string) => {
      if (!this.#isPosed) return;
      this.#isPosed = false;
      this.#answers.value += `${answer.replaceAll("\t", " ")}\t`;
      this.#answer.value = "";
      this.changed();
    };
    fill(
      this.#asking,
      el("label", "text", el("span", {}, this.say("Your answer", "你的答案")), this.#answer),
      el("button", "primary", this.say("Check", "提交")),
      Object.assign(
        button(this.say("Show me", "看答案"), () => undefined),
        {
          // The second half of a double click would give up a problem that nobody has seen.
          onclick: ({ detail }: MouseEvent) => detail < 2 && submit(""),
        },
      ),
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

  /** A round that has answers and does not say how it was drawn was drawn with 32 bits. */
  override open(fields = this.stored()): void {
    super.open({ bits: fields.answers ? "32" : "64", ...fields });
    if (fields.bits === undefined) this.save();
  }

  async refresh(): Promise<void> {
    const answers = this.#answers.value.split("\t").slice(0, -1).slice(0, ROUND);
    const narrow = this.#bits.value === "32";
    const turns = await this.ask("practice", { ...this.problems(), answers, narrow });
    if (!turns) return;
    this.#isPosed = true;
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
  readonly #count = this.text("count", this.say("Problems", "题数"), "10");
  readonly #sheet = this.choice("sheet", this.say("Sheet", "卷别"), [
    ["problems", this.say("Problems", "题目")],
    ["key", this.say("Answer key", "答案")],
  ]);
  /** Ctrl-P prints the sheet, and not the page round it. */
  readonly #printSheet = (event: KeyboardEvent) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey) || !this.#frame.isConnected) return;
    event.preventDefault();
    this.#frame.contentWindow?.print();
  };
  // The sheet may open the print dialog, and may run no script.
  readonly #frame = el("iframe", {
    title: this.say("Worksheet", "练习卷"),
    sandbox: "allow-modals allow-same-origin",
    class: "panel sheet",
  });

  constructor(name: string, language: Language, store: Store) {
    super(name, language, store);
    this.seed.inputMode = this.#count.inputMode = "numeric";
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
    this.#frame.onload = () => {
      for (const target of [window, this.#frame.contentWindow])
        target?.addEventListener("keydown", this.#printSheet);
    };
  }

  async refresh(): Promise<void> {
    if (!this.holds(this.seed, 0n, MOST_SEED) || !this.holds(this.#count, 1n, 1000n))
      return void (this.#frame.srcdoc = "");
    const request = {
      ...this.problems(),
      count: Number(this.#count.value),
      key: this.#sheet.value === "key",
    };
    const sheet = await this.ask("worksheet", request);
    if (!sheet) return;
    this.#frame.srcdoc = sheet.html;
    const [english, chinese] = [
      `There are only ${sheet.count} different problems of this kind.`,
      `这类题目只有 ${sheet.count} 道。`,
    ];
    if (sheet.count < request.count) this.complain(haltView(this.say(english, chinese)));
  }
}

// A step table, row by row, with its stacks and its tree.

import { el, fill, panel, prose, reveal, scroller } from "../dom";
import { Piles } from "../piles";
import { Player } from "../player";
import type { Language, StepTable } from "../protocol";
import { problemView } from "../reports";
import type { Store } from "../storage";
import { tableView, treeView } from "./drawings";
import { Tool } from "./tool";

const METHODS = [
  ["shunting-yard", "Infix to postfix", "中缀转后缀", "3 + 4 * (2 - 1) ^ 2"],
  ["two-stack", "Evaluate with two stacks", "双栈求值", "8 - 2 * (3 + 1) / 4"],
  ["to-prefix", "Infix to prefix", "中缀转前缀", "(a + b) * c - d / e"],
  ["postfix", "Evaluate postfix", "后缀求值", "5 1 2 + 4 * + 3 -"],
  ["prefix", "Evaluate prefix", "前缀求值", "- * + 1 2 4 3"],
  ["tree", "Build the tree", "构造表达式树", "a b + c d - *"],
  ["brackets", "Match brackets", "括号匹配", "{[()()]}(]"],
  ["pop-order", "Is a pop order possible?", "出栈序列是否可能", "1 2 3 4 -> 2 4 3 1"],
] as const;

export class Tables extends Tool {
  readonly #method = this.choice(
    "method",
    this.say("Method", "方法"),
    METHODS.map(([name, english, chinese]) => [name, this.say(english, chinese)]),
  );
  readonly #text = this.text("text", this.say("Expression", "表达式"), METHODS[0][3]);
  readonly #player = new Player(this.say, (position) => this.#show(position));
  readonly #sentence = el("div", { class: "sentence", role: "status" });
  readonly #tokens = scroller(this.say("Tokens", "记号"), "strip");
  readonly #stacks = el("div", "stacks");
  readonly #tree = el("div", "tree-box");
  readonly #treePanel = panel(this.say("Tree", "表达式树"), "", this.#tree);
  readonly #rows = scroller(this.say("Table", "分步表"));
  readonly #piles = new Piles();
  #table?: StepTable;

  constructor(name: string, language: Language, store: Store) {
    super(name, language, store);
    // An example follows the method, but what the user has typed stays.
    this.#method.oninput = () => {
      const isExample = !this.#text.value || METHODS.some((it) => it[3] === this.#text.value);
      if (isExample) this.#text.value = METHODS[this.#method.selectedIndex]?.[3] ?? "";
    };
    const scene = el("div", "panel scene", this.#tokens, this.#stacks);
    const rows = panel(this.say("Table", "分步表"), "rows", this.#rows);
    this.element.append(
      el("div", "panel controls", el("div", "tools", this.#player.element), this.#sentence),
      el("div", "board tables", scene, this.#treePanel, rows),
    );
  }

  async refresh(): Promise<void> {
    const table = await this.ask("explain", {
      text: this.#text.value,
      method: this.#method.value,
      language: this.language,
    });
    if (!table) return;
    this.#table = table;
    this.complain(...table.problems.map((it) => problemView(it)));
    const tokens = table.rows.map(({ token }) =>
      el("span", { class: "chip", hidden: token === null }, token),
    );
    fill(this.#tokens, table.backwards ? tokens.toReversed() : tokens);
    const drawn = tableView(
      table.header,
      table.rows.map((it) => it.cells),
    );
    drawn
      .querySelectorAll("tbody tr")
      .forEach((row, index) => row.addEventListener("click", () => this.#show(index + 1)));
    fill(this.#rows, table.rows.length > 0 && drawn);
    this.#treePanel.hidden = !table.tree;
    this.#player.pause();
    this.#show(Math.min(this.position, table.rows.length));
  }

  #show(position: number): void {
    if (!this.#table) return;
    const { rows, columns, header, tree, foot, backwards } = this.#table;
    const row = rows[(this.position = position) - 1];
    const tokens = backwards ? [...this.#tokens.children].reverse() : [...this.#tokens.children];
    for (const items of [tokens, this.#rows.querySelectorAll("tbody tr")]) {
      items.forEach((item, index) => {
        item.classList.toggle("lit", index === position - 1);
        item.classList.toggle("later", index >= position);
      });
    }

    reveal(this.#tokens, tokens[position - 1]);

    const place = (lists: HTMLElement[]) => {
      const holder = (list: HTMLElement, index: number) => {
        const title = header[index + 2] ?? "";
        const box = fill(scroller(title), list);
        return el(
          "div",
          columns[index] === "output" ? "holder across" : "holder",
          box,
          el("p", {}, title),
        );
      };
      fill(this.#stacks, lists.map(holder));
      for (const list of lists) reveal(list.parentElement ?? list, list.lastElementChild);
    };
    const origin = () => {
      const box = tokens[position - 1]?.getBoundingClientRect();
      return box && row?.token ? { box, text: row.token } : undefined;
    };
    this.#piles.draw(
      row?.stacks ?? columns.map(() => []),
      place,
      position ? this.#player.beat : 0,
      origin,
    );

    const finished = (count: number) => tree?.finished[count - 1] ?? 0;
    fill(
      this.#tree,
      tree &&
        treeView(
          tree,
          this.say("The expression's tree", "表达式树"),
          finished(position - 1),
          finished(position),
        ),
    );
    const invitation = this.say(
      "Press Play, or go one step at a time. Try to guess each step first.",
      "点击“播放”，或逐步前进。试着先猜出每一步。",
    );
    const said = row
      ? [el("span", "tag", row.cells[1]), ...prose(row.cells.at(-1) ?? "")]
      : [rows.length > 0 && invitation];
    fill(
      this.#sentence,
      el("p", {}, said),
      position === rows.length &&
        el(
          "p",
          "result",
          foot.map((line) => el("span", {}, line)),
        ),
    );
    this.#player.show(position, rows.length);
    // Only now, since the result takes room from the table.
    reveal(this.#rows, this.#rows.querySelector(".lit"));
  }
}

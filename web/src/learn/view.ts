// Learn: the classroom's tools, in English or Chinese.

import { button, el, fill, select } from "../dom";
import type { Fields } from "../link";
import type { Language } from "../protocol";
import { loadText, save } from "../storage";
import type { View } from "../view";
import { speaker } from "../words";
import { Check, Practice, Worksheet } from "./exercises";
import { Maze } from "./maze";
import { Queens } from "./queens";
import { Tables } from "./tables";
import type { Tool } from "./tool";

/** Links and saved work use these names. */
const TOOLS = [
  ["tables", Tables, "Step tables", "分步表"],
  ["practice", Practice, "Practice", "练习"],
  ["check", Check, "Check an answer", "批改答案"],
  ["worksheet", Worksheet, "Worksheets", "练习卷"],
  ["maze", Maze, "Maze", "迷宫"],
  ["queens", Queens, "Queens", "皇后问题"],
] as const;

export class Learn implements View {
  readonly element = el("div", "view learn");
  readonly #tabs = el("nav", { class: "tabs", "aria-label": "Tools" });
  readonly #language = select(
    [
      ["en", "English"],
      ["zh", "中文"],
    ],
    { "aria-label": "Language 语言" },
  );
  readonly #place = el("div", "place");
  #tool?: Tool;

  constructor() {
    this.#language.value =
      loadText("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
    this.#language.onchange = () => {
      save("language", this.#language.value);
      this.#choose(this.#tool?.name, this.#tool?.fields());
    };
    fill(this.element, el("div", "tools", this.#tabs, this.#language), this.#place);
  }

  shown(): void {
    if (!this.#tool) this.#choose(loadText("tool"));
  }

  share(): Fields {
    return { ...this.#tool?.fields(), tool: this.#tool?.name, language: this.#language.value };
  }

  open(fields: Fields): void {
    this.#language.value = fields.language === "zh" ? "zh" : "en";
    this.#choose(fields.tool, fields);
  }

  #choose(wanted?: string, fields?: Fields): void {
    const language: Language = this.#language.value === "zh" ? "zh" : "en";
    const [name, Chosen] = TOOLS.find(([name]) => name === wanted) ?? TOOLS[0];
    const hadFocus = this.#tabs.contains(document.activeElement);
    const tabs = TOOLS.map(([it, , english, chinese]) =>
      button(speaker(language)(english, chinese), () => this.#choose(it), {
        "aria-current": it === name && "true",
      }),
    );
    fill(this.#tabs, tabs);
    if (hadFocus) tabs.find((tab) => tab.ariaCurrent)?.focus();
    save("tool", name);
    this.element.lang = language;
    this.#tool = new Chosen(name, language);
    fill(this.#place, this.#tool.element);
    this.#tool.open(fields);
  }
}

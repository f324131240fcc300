// Learn: the classroom's tools, in English or Chinese.

import { button, el, fill, select } from "../dom";
import type { Fields } from "../link";
import { guestBanner } from "../notices";
import type { Language } from "../protocol";
import { onChangeElsewhere, recall, remember, saved, thisTab } from "../storage";
import type { Shared, View } from "../view";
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
      recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
    this.#language.onchange = () => {
      remember("language", this.#language.value);
      this.#choose(this.#tool?.name, this.#tool?.position);
    };
    onChangeElsewhere(() => this.#tool?.catchUp());
    fill(this.element, el("div", "tools", this.#tabs, this.#language), this.#place);
  }

  shown(): void {
    if (!this.#tool) this.#choose(recall("tool"));
  }

  share(): Shared {
    const own = { tool: this.#tool?.name, language: this.#language.value };
    return { fields: { ...this.#tool?.fields(), ...own }, extras: [] };
  }

  /** What a link brings is kept by this tab, apart from the reader's own. */
  open({ tool = TOOLS[0][0], language, ...fields }: Fields): void {
    thisTab.set("language", (this.#language.value = language === "zh" ? "zh" : "en"));
    thisTab.set(`learn:${tool}`, fields);
    this.#choose(tool);
  }

  #choose(wanted?: string, position = 0): void {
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
    remember("tool", name);
    this.element.lang = language;
    const [say, isGuest] = [speaker(language), thisTab.get(`learn:${name}`) !== undefined];
    const leave = () => {
      thisTab.set(`learn:${name}`, undefined);
      this.#choose(name);
    };
    const banner = guestBanner(
      say("This came in a link. Your own is unchanged.", "这是链接中的内容，你自己的内容未改动。"),
      say("Back to my own", "返回我的内容"),
      leave,
    );
    this.#tool = new Chosen(name, language, isGuest ? thisTab : saved);
    this.#tool.position = position;
    fill(this.#place, isGuest && banner, this.#tool.element);
    this.#tool.open();
  }
}

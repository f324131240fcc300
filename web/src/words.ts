// Learn's own labels, in two languages. The library translates everything that it says itself.

import type { Language } from "./protocol";

export type Say = (english: string, chinese: string) => string;

export function speaker(language: Language): Say {
  return (english, chinese) => (language === "zh" ? chinese : english);
}

// Messages about the page itself, above the view.

import { button, el } from "./dom";

const shown = new Map<string, HTMLElement>();

/** A notice replaces the last one on its topic. */
export function notify(topic: string, message: string, kind: "trouble" | "news" = "trouble"): void {
  dismiss(topic);
  const notice = el(
    "div",
    `notice ${kind}`,
    el("p", {}, message),
    button("Dismiss", () => dismiss(topic)),
  );
  shown.set(topic, notice);
  document.getElementById("notices")?.append(notice);
}

/** Says that a view shows what came in a link, with a way back to the reader's own work. */
export function guestBanner(message: string, back: string, leave: () => void): HTMLElement {
  return el("div", "notice news guest", el("p", {}, message), button(back, leave));
}

export function dismiss(topic: string): void {
  shown.get(topic)?.remove();
}

// Draws stacks, and moves the values that have changed since they were last drawn.

import { el } from "./dom";

const MOST_SHOWN = 60;
const MOST_MOVING = 8;

/** A pile's values, bottom first, and the element of each that is drawn. */
type Pile = { text: string; element?: HTMLElement }[];

function fly(
  value: HTMLElement,
  from: DOMRect,
  to: DOMRect,
  duration: number,
  fades: boolean,
): void {
  const ghost = el("div", { class: "value ghost", "aria-hidden": "true" }, value.textContent);
  const place = ({ left, top, width }: DOMRect) => ({
    left: `${left}px`,
    top: `${top}px`,
    width: `${Math.max(width, 32)}px`,
  });
  document.body.append(ghost);
  const flight = ghost.animate([place(from), { ...place(to), opacity: fades ? 0 : 1 }], {
    duration,
    easing: "ease-in-out",
  });
  flight.onfinish = flight.oncancel = () => ghost.remove();
}

function above({ left, top, width, height }: DOMRect): DOMRect {
  return new DOMRect(left, top - 2 * height, width, height);
}

export class Piles {
  #drawn: Pile[] = [];

  /**
   * `place` is given a list for each pile, to put in the page. A new value comes from an equal one
   * that has left a pile, or from those that it replaces, or from `origin`.
   */
  draw(
    stacks: string[][],
    place: (lists: HTMLElement[]) => void,
    duration: number,
    origin?: () => { box: DOMRect; text?: string } | undefined,
  ): void {
    const kept = (index: number) => {
      const old = this.#drawn[index] ?? [];
      const changed = old.findIndex((it, at) => it.text !== stacks[index]?.[at]);
      return changed < 0 ? old.length : changed;
    };
    const leaving = this.#drawn
      .flatMap((pile, index) =>
        pile
          .slice(kept(index))
          .reverse()
          .map((it) => ({ ...it, index })),
      )
      .flatMap(({ element, ...it }) =>
        element?.isConnected ? [{ ...it, element, box: element.getBoundingClientRect() }] : [],
      );
    const piles = stacks.map((stack): Pile =>
      stack.map((text, at) => ({
        text,
        element:
          at < stack.length - MOST_SHOWN
            ? undefined
            : el("li", text.length > 18 ? "value long" : "value", text),
      })),
    );
    const arriving = piles.flatMap((pile, index) =>
      pile.slice(kept(index)).map((it) => ({ ...it, index })),
    );
    this.#drawn = piles;
    const hidden = (pile: Pile) =>
      pile.length > MOST_SHOWN && el("li", "muted", `+${pile.length - MOST_SHOWN}`);
    place(
      piles.map((pile) =>
        el(
          "ol",
          "pile",
          hidden(pile),
          pile.map((it) => it.element),
        ),
      ),
    );

    for (const { element } of arriving) element?.classList.add("fresh");
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches || duration < 100;
    for (const ghost of document.querySelectorAll(".ghost")) ghost.remove();
    if (isCalm || leaving.length + arriving.length > MOST_MOVING) return;
    const source = origin?.();
    for (const { text, element, index } of arriving) {
      if (!element) continue;
      const box = element.getBoundingClientRect();
      const twin = leaving.findIndex((it) => it.text === text && it.index !== index);
      const [moved] = twin < 0 ? [] : leaving.splice(twin, 1);
      const isResult = !moved && source?.text !== text && leaving.some((it) => it.index === index);
      if (isResult)
        for (const it of leaving.splice(0)) fly(it.element, it.box, box, duration, true);
      else fly(element, moved?.box ?? source?.box ?? above(box), box, duration, false);
      element.animate({ opacity: [0, 0, 1], offset: [0, isResult ? 0.5 : 0.95, 1] }, duration);
    }
    for (const { element, box } of leaving) fly(element, box, above(box), duration, true);
  }
}

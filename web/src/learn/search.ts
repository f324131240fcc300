// A search that is replayed beside its stack, as the maze and the queens both are.

import { type Child, el, fill, panel, scroller } from "../dom";
import { Piles } from "../piles";
import { Player } from "../player";
import type { Move } from "../protocol";
import { Tool } from "./tool";

export interface Moment {
  /** What is in the stack or the queue, oldest first. */
  held: number[];
  /** What has left it, in order. */
  removed: number[];
  /** The last move, if there has been one. */
  move?: Move;
  isLast: boolean;
}

export abstract class Search extends Tool {
  protected readonly player = new Player(this.say, (position) => this.#show(position), 5);
  readonly #sentence = el("div", { class: "sentence", role: "status" });
  readonly #held = scroller(this.say("Stack or queue", "栈或队列"), "held");
  readonly #heldPanel = panel("", "stack", this.#held);
  readonly #piles = new Piles();
  protected moves: Move[] = [];
  #isQueue = false;

  /** Draws the board, and says what has happened. */
  protected abstract draw(moment: Moment): string;
  protected abstract label(item: number, index: number): string;

  protected lay(board: Child, ...tools: Child[]): void {
    const controls = el(
      "div",
      "panel controls",
      el("div", "tools", this.player.element, tools),
      this.#sentence,
    );
    this.element.append(
      controls,
      el("div", "board search", el("div", "panel drawing", board), this.#heldPanel),
    );
  }

  protected replay(moves: Move[], isQueue = false): void {
    [this.moves, this.#isQueue] = [moves, isQueue];
    const title = isQueue
      ? this.say("Queue, with its front at the bottom", "队列（队首在下）")
      : this.say("Stack", "栈");
    this.#heldPanel.firstElementChild?.replaceChildren(title);
    this.player.pause();
    this.#show(0);
  }

  #show(position: number): void {
    const [held, removed]: [number[], number[]] = [[], []];
    for (const move of this.moves.slice(0, position)) {
      if (move === null) removed.push(...held.splice(this.#isQueue ? 0 : -1, 1));
      else held.push(move);
    }
    this.position = position;
    const [move, isLast] = [this.moves[position - 1], position === this.moves.length];
    fill(this.#sentence, el("p", {}, this.draw({ held, removed, move, isLast })));
    const place = (lists: HTMLElement[]) => (fill(this.#held, lists).scrollTop = 0);
    const isShifted = this.#isQueue && move === null;
    this.#piles.draw(
      [held.map((item, index) => this.label(item, index))],
      place,
      isShifted ? 0 : this.player.beat,
    );
    this.player.show(position, this.moves.length);
  }
}

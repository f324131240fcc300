// The queens, placed row by row, with a step back whenever a row has no safe square.

import { button, fill, svg } from "../dom";
import type { Language } from "../protocol";
import type { Store } from "../storage";
import { type Moment, Search } from "./search";

const CROWN = "M.2 .78h.6v-.08H.2zM.22 .65h.56l.08-.37-.21.17L.5 .18 .35 .45 .14 .28z";

export class Queens extends Search {
  readonly #size = this.choice(
    "size",
    this.say("Board", "棋盘"),
    ["4", "5", "6", "7", "8"].map((it) => [it, `${it} × ${it}`]),
    "6",
  );
  readonly #board = svg("svg", {
    class: "chessboard",
    role: "img",
    "aria-label": this.say("The board", "棋盘"),
  });
  /** The positions at which the board is full. */
  #solutions: number[] = [];

  constructor(name: string, language: Language, store: Store) {
    super(name, language, store);
    const next = () => {
      this.player.pause();
      this.player.seek(this.#solutions.find((it) => it > this.position) ?? this.moves.length);
    };
    this.lay(this.#board, button(this.say("Next solution", "下一个解"), next));
  }

  async refresh(): Promise<void> {
    const size = Number(this.#size.value);
    const search = await this.ask("queens", { size });
    if (!search) return;
    let depth = 0;
    this.#solutions = search.moves.flatMap((move, index) =>
      (depth += move === null ? -1 : 1) === size ? [index + 1] : [],
    );
    this.#board.setAttribute("viewBox", `0 0 ${size} ${size}`);
    this.replay(search.moves);
  }

  protected label(column: number, row: number): string {
    return this.say(
      `row ${row + 1}, column ${column + 1}`,
      `第 ${row + 1} 行，第 ${column + 1} 列`,
    );
  }

  protected draw({ held, removed, move, isLast }: Moment): string {
    const size = Number(this.#size.value);
    const squares = Array.from({ length: size * size }, (_, index) => {
      const [x, y] = [index % size, Math.floor(index / size)];
      const isAttacked =
        y >= held.length &&
        held.some((column, row) => column === x || Math.abs(column - x) === y - row);
      const shape = svg("rect", {
        x,
        y,
        width: 1,
        height: 1,
        class: (x + y) % 2 ? "dark" : "pale",
      });
      return [
        shape,
        isAttacked &&
          svg("circle", { cx: x + 0.5, cy: y + 0.5, r: y === held.length ? 0.11 : 0.05 }),
      ];
    });
    const queen = (x: number, y: number, className: string) =>
      svg("path", { d: CROWN, transform: `translate(${x} ${y})`, class: className });
    const [lifted = 0, found] = [removed.at(-1), this.#solutions.indexOf(this.position) + 1];
    fill(
      this.#board,
      squares.flat(),
      held.map((x, y) => queen(x, y, found ? "solved" : "")),
      move === null && queen(lifted, held.length, "lifted"),
    );

    const count = this.#solutions.length;
    if (move === undefined)
      return this.say(
        "No two queens may share a row, a column or a diagonal. Dots mark attacked squares.",
        "任意两个皇后不能同行、同列或同对角线。圆点表示受攻击的格子。",
      );
    if (isLast)
      return this.say(
        `The stack is empty and every choice has been tried. There are ${count} solutions.`,
        `栈已空，所有选择都已试过，共有 ${count} 个解。`,
      );
    if (found) {
      this.player.pause();
      return this.say(
        `Every row has its queen. This is solution ${found} of ${count}.`,
        `每行都有皇后，这是第 ${found} 个解，共 ${count} 个。`,
      );
    }
    const place = this.label(move ?? lifted, move === null ? held.length : held.length - 1);
    if (move !== null)
      return this.say(
        `The next safe square is ${place}. Push it.`,
        `下一个安全的格子是${place}，入栈。`,
      );
    return this.say(
      `Nothing more can follow the queen at ${place}. Pop it, and look further along its row.`,
      `${place}的皇后之后已无路可走，出栈，并在该行继续向右找。`,
    );
  }
}

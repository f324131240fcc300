// A maze to draw, and the search for a way through it.

import { button, el, fill, select, svg } from "../dom";
import type { Language } from "../protocol";
import { randomSeed } from "../remote";
import { haltView } from "../reports";
import type { Store } from "../storage";
import { type Moment, Search } from "./search";

const [ROWS, COLUMNS] = [11, 17];
const FIRST_MAZE = [
  "#################",
  "#S....#.........#",
  "#.###.#.#####.#.#",
  "#.#...#.#...#.#.#",
  "#.#.###.#.#.#.###",
  "#.#.....#.#.....#",
  "#.#######.#####.#",
  "#.....#...#...#.#",
  "###.#.#.###.#.#.#",
  "#...#...#...#..G#",
  "#################",
].join("");

function cellAt(x: number, y: number): number {
  return x < 0 || x >= COLUMNS ? -1 : Math.floor(y) * COLUMNS + Math.floor(x);
}

export class Maze extends Search {
  readonly #method = this.choice("method", this.say("Search", "搜索方式"), [
    ["dfs", this.say("Depth first, with a stack", "深度优先（栈）")],
    ["bfs", this.say("Breadth first, with a queue", "广度优先（队列）")],
  ]);
  /** The rows, end to end. */
  readonly #cells = this.text("cells", "", FIRST_MAZE);
  readonly #brush = select(
    [
      ["#", this.say("Walls", "墙")],
      ["S", this.say("The start", "起点")],
      ["G", this.say("The goal", "终点")],
    ],
    {},
  );
  readonly #grid = svg("svg", {
    class: "maze",
    viewBox: `0 0 ${COLUMNS} ${ROWS}`,
    tabindex: 0,
    role: "application",
    "aria-label": this.say(
      "The maze. The arrow keys move, and Space draws.",
      "迷宫。方向键移动，空格键绘制。",
    ),
  });
  readonly #cursorMark = svg("rect", { class: "cursor", width: 1, height: 1 });
  readonly #whereabouts = el("span", { class: "unseen", role: "status" });
  #cursor = COLUMNS + 2;
  #path: number[] = [];
  /** What a drag is painting. */
  #paint?: string;
  #pointer = new DOMPoint();
  /** The maze as it was before each stroke. */
  readonly #earlier: string[] = [];
  #isNewStroke = true;

  constructor(name: string, language: Language, store: Store) {
    super(name, language, store);
    this.#brush.oninput = (event) => event.stopPropagation();
    const empty = () => this.#set(FIRST_MAZE.replace(/#/g, "."));
    const undo = () => {
      this.#cells.value = this.#earlier.pop() ?? this.#cells.value;
      this.changed();
    };
    this.form.append(
      el("label", {}, el("span", {}, this.say("Draw", "绘制")), this.#brush),
      button(this.say("Random", "随机生成"), () => this.#randomise()),
      button(this.say("Empty", "清空"), empty),
      button(this.say("Undo", "撤销"), undo),
      this.#whereabouts,
    );
    this.lay(this.#grid);
    this.#grid.onpointerdown = (event) => {
      this.#grid.setPointerCapture(event.pointerId);
      this.#pointer = this.#pointAt(event);
      this.#startPainting(cellAt(this.#pointer.x, this.#pointer.y));
    };
    this.#grid.onpointermove = (event) => this.#dragTo(this.#pointAt(event));
    this.#grid.onpointerup = this.#grid.onpointercancel = () => (this.#paint = undefined);
    this.#grid.onkeydown = (event) => {
      const steps: Partial<Record<string, number>> = {
        ArrowLeft: -1,
        ArrowRight: 1,
        ArrowUp: -COLUMNS,
        ArrowDown: COLUMNS,
        " ": 0,
      };
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) return undo();
      const step = steps[event.key];
      if (step === undefined) return;
      event.preventDefault();
      if (this.#cells.value[this.#cursor + step]) this.#cursor += step;
      if (step === 0) this.#startPainting(this.#cursor);
      this.#paint = undefined;
      this.#showCursor();
      const isWall = this.#cells.value[this.#cursor] === "#";
      this.#whereabouts.textContent = `${this.label(this.#cursor)} ${isWall ? this.say("wall", "墙") : this.say("open", "通路")}`;
    };
  }

  #pointAt({ clientX, clientY }: PointerEvent): DOMPoint {
    const toGrid = (this.#grid as SVGSVGElement).getScreenCTM()?.inverse();
    return new DOMPoint(clientX, clientY).matrixTransform(toGrid);
  }

  /** A quick drag skips cells, so those on the way are painted too. */
  #dragTo(to: DOMPoint): void {
    const { x, y } = this.#pointer;
    const steps = Math.ceil(Math.hypot(to.x - x, to.y - y));
    for (let step = 1; step <= steps; step++)
      this.#paintCell(cellAt(x + ((to.x - x) * step) / steps, y + ((to.y - y) * step) / steps));
    this.#pointer = to;
  }

  #startPainting(cell: number): void {
    const [brush, old = "."] = [this.#brush.value, this.#cells.value[cell]];
    // An end is dragged, whatever the brush is.
    this.#paint = /[SG]/.test(old) ? old : brush === "#" && old === "#" ? "." : brush;
    this.#isNewStroke = true;
    this.#paintCell(cell);
  }

  #paintCell(cell: number): void {
    const [paint, old] = [this.#paint, this.#cells.value[cell]];
    if (!paint || old === paint || (old !== "#" && old !== ".")) return;
    if (old === "#" && paint !== ".") return;
    const cells = this.#cells.value.replace(/[SG]/g, (end) => (end === paint ? "." : end));
    this.#set(cells.slice(0, cell) + paint + cells.slice(cell + 1), this.#isNewStroke);
    this.#isNewStroke = false;
  }

  #set(cells: string, isNewStroke = true): void {
    if (isNewStroke) this.#earlier.push(this.#cells.value);
    this.#cells.value = cells;
    this.changed();
  }

  async #randomise(): Promise<void> {
    const walls = await this.ask("randomMaze", {
      rows: (ROWS - 1) / 2,
      columns: (COLUMNS - 1) / 2,
      seed: randomSeed(),
    });
    const cell = (isWall: boolean, index: number) =>
      isWall ? "#" : FIRST_MAZE[index]?.replace("#", ".");
    if (walls) this.#set(walls.map(cell).join(""));
  }

  async refresh(): Promise<void> {
    const isWhole =
      /^[#.]*(S[#.]*G|G[#.]*S)[#.]*$/.test(this.#cells.value) &&
      this.#cells.value.length === ROWS * COLUMNS;
    if (!isWhole) this.#cells.value = FIRST_MAZE;
    const text = this.#cells.value.replace(new RegExp(`.{${COLUMNS}}`, "g"), "$&\n");
    const search = await this.ask("maze", { text, method: this.#method.value });
    if (!search) return;
    if ("problems" in search) return this.complain(haltView(search.problems[0]?.message ?? ""));
    if (!isWhole)
      this.complain(
        haltView(
          this.say(
            "That maze is damaged, so this is the usual one.",
            "该迷宫已损坏，现显示默认迷宫。",
          ),
        ),
      );
    this.#path = search.path;
    this.replay(search.moves, this.#method.value === "bfs");
  }

  protected label(cell: number): string {
    return `(${Math.floor(cell / COLUMNS)}, ${cell % COLUMNS})`;
  }

  #showCursor(): void {
    this.#cursorMark.setAttribute(
      "transform",
      `translate(${this.#cursor % COLUMNS} ${Math.floor(this.#cursor / COLUMNS)})`,
    );
  }

  protected draw({ held, removed, move, isLast }: Moment): string {
    const isQueue = this.#method.value === "bfs";
    const square = (mark: string, cell: number) => {
      const [x, y] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
      const state =
        mark === "#"
          ? "wall"
          : held.includes(cell)
            ? "held"
            : removed.includes(cell)
              ? "left"
              : "open";
      const letter =
        /[SG]/.test(mark) &&
        svg(
          "g",
          "end",
          svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.38 }),
          svg("text", { x: x + 0.5, y: y + 0.5 }, mark),
        );
      return {
        shape: svg("rect", {
          x,
          y,
          width: 1,
          height: 1,
          class: cell === held.at(isQueue ? 0 : -1) ? "head" : state,
        }),
        letter,
      };
    };
    const squares = Array.from(this.#cells.value, square);
    const route = isLast && this.#path.length ? this.#path : isQueue ? [] : held;
    const points = route
      .map((cell) => `${(cell % COLUMNS) + 0.5},${Math.floor(cell / COLUMNS) + 0.5}`)
      .join(" ");
    fill(
      this.#grid,
      squares.map((it) => it.shape),
      svg("polyline", { points }),
      squares.map((it) => it.letter),
      this.#cursorMark,
    );
    this.#showCursor();

    const [steps, seen, cell] = [
      this.#path.length - 1,
      held.length + removed.length,
      this.label(move ?? removed.at(-1) ?? 0),
    ];
    if (move === undefined)
      return this.say(
        "Draw by dragging, or with the arrow keys and Space. Then press Play.",
        "拖动鼠标或用方向键和空格键绘制，然后点击“播放”。",
      );
    if (isLast && steps < 0)
      return this.say(
        "Nothing is left to try, so there is no way through.",
        "已无路可试，所以走不通。",
      );
    if (isLast)
      return this.say(
        `The goal is reached by a path of ${steps} steps, after a look at ${seen} cells.`,
        `到达终点：路径长 ${steps} 步，共访问 ${seen} 格。`,
      );
    if (isQueue && move === null)
      return this.say(
        `${cell} has no new neighbour, so it leaves the front of the queue.`,
        `${cell} 没有未访问的邻格，出队。`,
      );
    if (isQueue)
      return this.say(
        `${cell} is open and new, so it joins the back of the queue.`,
        `${cell} 可通行且未访问，入队。`,
      );
    if (move === null)
      return this.say(
        `${cell} is a dead end. Pop it, and go back.`,
        `${cell} 是死路，出栈并回退。`,
      );
    return this.say(
      `${cell} is open and new. Push it, and go on from there.`,
      `${cell} 可通行且未访问，入栈并继续前进。`,
    );
  }
}

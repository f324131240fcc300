// A step table, and an expression's tree.

import { el, prose, svg } from "../dom";
import type { Tree } from "../protocol";

const COLUMN = 11;
const LEVEL = 56;

export function tableView(header: string[], rows: string[][]): HTMLTableElement {
  const cell = (text: string, index: number) =>
    index === header.length - 1 && index > 1 ? el("td", "reason", prose(text)) : el("td", {}, text);
  return el(
    "table",
    {},
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        header.map((title) => el("th", { scope: "col" }, title)),
      ),
    ),
    el(
      "tbody",
      {},
      rows.map((cells) => el("tr", {}, cells.map(cell))),
    ),
  );
}

/** The branches whose turn is from `before` up to `after` have just been finished. */
export function treeView(
  { branches, width }: Tree,
  label: string,
  before: number,
  after: number,
): SVGElement {
  const at = ({ centre, depth }: Tree["branches"][number]) =>
    [centre * COLUMN, (depth + 0.5) * LEVEL] as const;
  const state = (turn: number) => (turn < before ? "done" : turn < after ? "now" : "later");
  const edges = branches.flatMap((parent) =>
    parent.children
      .flatMap((index) => branches[index] ?? [])
      .map((child) => {
        const [[x1, y1], [x2, y2]] = [at(parent), at(child)];
        return svg("line", { x1, y1, x2, y2, class: state(parent.turn) });
      }),
  );
  const nodes = branches.map((branch) => {
    const [[x, y], across] = [at(branch), Math.max(34, branch.label.length * 10 + 18)];
    const shape = svg("rect", { x: x - across / 2, y: y - 17, width: across, height: 34, rx: 17 });
    return svg("g", state(branch.turn), shape, svg("text", { x, y }, branch.label));
  });
  const size = [
    width * COLUMN,
    branches.reduce((most, it) => Math.max(most, it.depth + 1), 0) * LEVEL,
  ];
  const attributes = {
    class: "drawn-tree",
    role: "img",
    "aria-label": label,
    viewBox: `0 0 ${size.join(" ")}`,
  };
  return svg(
    "svg",
    { ...attributes, style: `max-width: ${size[0]}px; max-height: ${size[1]}px` },
    edges,
    nodes,
  );
}

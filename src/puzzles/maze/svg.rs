//! A maze as an SVG file.

use std::fmt::Write;

use super::{Cell, Position, Solved};
use crate::puzzles::svg_document;

impl Solved {
    pub fn svg(&self) -> String {
        let (rows, columns) = (self.rows(), self.columns());
        let mut drawing =
            format!("<rect width=\"{columns}\" height=\"{rows}\" fill=\"#fbf9f4\"/>\n");
        for (state, fill) in [(Cell::Abandoned, "#f6d5cb"), (Cell::Wall, "#27374d")] {
            let _ = writeln!(
                drawing,
                "<path fill=\"{fill}\" shape-rendering=\"crispEdges\" d=\"{}\"/>",
                self.runs(state)
            );
        }
        let path = self.path();
        let is_corner = |index: usize| {
            index == 0
                || path.get(index + 1).is_none_or(|next| {
                    next.row != path[index - 1].row && next.column != path[index - 1].column
                })
        };
        let corners: Vec<_> = (0..path.len())
            .filter(|&index| is_corner(index))
            .map(|index| format!("{}.5,{}.5", path[index].column, path[index].row))
            .collect();
        let _ = writeln!(
            drawing,
            "<polyline fill=\"none\" stroke=\"#1b998b\" stroke-width=\".36\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\" points=\"{}\"/>",
            corners.join(" ")
        );
        for (Position { row, column }, letter, fill) in
            [(self.start(), 'S', "#13766b"), (self.goal(), 'G', "#d1495b")]
        {
            let _ = writeln!(
                drawing,
                "<g transform=\"translate({column}.5 {row}.5) scale(.05)\"><circle r=\"9\" \
                 fill=\"{fill}\"/><text y=\"4\" font-size=\"11\" font-family=\"sans-serif\" \
                 font-weight=\"bold\" text-anchor=\"middle\" fill=\"#fff\">{letter}</text></g>"
            );
        }
        svg_document(columns, rows, &format!("Maze: {}", self.summary()), &drawing)
    }

    /// A path that fills each horizontal run of cells in one state.
    fn runs(&self, state: Cell) -> String {
        let mut path = String::new();
        for row in 0..self.rows() {
            let cells = (0..self.columns())
                .map(|column| self.cell(Position { row, column }))
                .collect::<Vec<_>>();
            let mut column = 0;
            for run in cells.chunk_by(Cell::eq) {
                if run[0] == state {
                    let _ = write!(path, "M{column} {row}h{0}v1h-{0}z", run.len());
                }
                column += run.len();
            }
        }
        path
    }
}

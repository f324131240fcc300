//! A plot for a terminal, in Braille characters, each of which has 2 by 4 dots.

use super::{Marks, Plot, Point};
use crate::base::printable;

const COLUMNS: usize = 64;
const COLORS: [u8; 6] = [34, 31, 32, 35, 33, 36];
/// Without colour, the curves after the first are told apart by these.
const SYMBOLS: [char; 6] = ['⣿', '*', '+', 'o', 'x', '#'];

struct Canvas<'a> {
    plot: &'a Plot,
    rows: usize,
    /// Each cell's dots, and which curve was last drawn in it.
    cells: Vec<[(u8, usize); COLUMNS]>,
}

impl Canvas<'_> {
    /// In dots, from the top left. A tick lies in the middle of its row.
    fn place(&self, (x, y): Point) -> Point {
        (
            self.plot.x.share(x) * (2 * COLUMNS - 1) as f64,
            1.4 + (1.0 - self.plot.y.share(y)) * (4 * (self.rows - 1)) as f64,
        )
    }

    fn dot(&mut self, (x, y): Point, curve: usize) {
        let (column, row) = (x.round() as usize, y.round() as usize);
        if let Some(cell) =
            self.cells.get_mut(row / 4).and_then(|it| it.get_mut(column / 2)).filter(|_| y > -0.5)
        {
            *cell = (cell.0 | [[1, 2, 4, 64], [8, 16, 32, 128]][column % 2][row % 4], curve);
        }
    }

    fn line(&mut self, from: Point, to: Point, curve: usize) {
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
        for share in (0..=steps as usize).map(|step| step as f64 / steps) {
            self.dot((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share), curve);
        }
    }

    fn mark(&mut self) {
        match &self.plot.marks {
            Marks::Curves(curves) => {
                for (curve, (_, runs)) in curves.iter().enumerate() {
                    for pair in runs.iter().flat_map(|run| run.windows(2)) {
                        self.line(self.place(pair[0]), self.place(pair[1]), curve);
                    }
                }
            }
            Marks::Dots(points) => points.iter().for_each(|&point| self.dot(self.place(point), 0)),
            Marks::Bars(bars, width) => {
                for &(left, height) in bars.iter().filter(|bar| bar.1 > 0.0) {
                    let (top, bottom) =
                        (self.place((left, height)), self.place((left + width, 0.0)));
                    for x in top.0.round() as usize..bottom.0.round() as usize - 1 {
                        self.line((x as f64, top.1), (x as f64, bottom.1), 0);
                    }
                }
            }
        }
    }
}

pub(super) fn draw(plot: &Plot, color: bool) -> String {
    let ticks = plot.y.ticks();
    let rows_to_a_tick = 16 / (ticks.len() - 1);
    let rows = rows_to_a_tick * (ticks.len() - 1) + 1;
    let mut canvas = Canvas { plot, rows, cells: vec![[(0, 0); COLUMNS]; rows] };
    canvas.mark();
    let show = |(dots, curve): (u8, usize)| {
        let braille = char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' ');
        match (dots, &plot.marks) {
            (0, _) => " ".to_owned(),
            (_, Marks::Dots(_)) => "•".to_owned(),
            _ if color => format!("\x1b[{}m{braille}\x1b[0m", COLORS[curve]),
            _ => (if curve == 0 { braille } else { SYMBOLS[curve] }).to_string(),
        }
    };
    let margin = ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0);
    let mut lines = Vec::from_iter(
        (!plot.title.is_empty()).then(|| format!("{:margin$}  {}", "", printable(&plot.title))),
    );
    lines.extend((!plot.y.unit.is_empty()).then(|| format!("{:>margin$}", plot.y.unit)));
    for (row, cells) in canvas.cells.iter().enumerate() {
        let tick =
            (row % rows_to_a_tick == 0).then(|| &*ticks[ticks.len() - 1 - row / rows_to_a_tick].1);
        let edge = if tick.is_some() { '┤' } else { '│' };
        lines.push(format!("{:>margin$} {edge}{}", tick.unwrap_or(""), cells.map(show).concat()));
    }
    let (mut rule, mut labels) = (['─'; COLUMNS], String::new());
    for (share, label) in plot.x.ticks() {
        let column = ((share * (2 * COLUMNS - 1) as f64).round() as usize / 2).min(COLUMNS - 1);
        rule[column] = '┬';
        if let Some(gap @ 1..) = (margin + 2 + column).checked_sub(label.len() / 2 + labels.len()) {
            labels += &(" ".repeat(gap) + &label);
        }
    }
    lines.extend([format!("{:margin$} └{} {}", "", String::from_iter(rule), plot.x.unit), labels]);
    if let Marks::Curves(curves) = &plot.marks
        && curves.len() > 1
    {
        let keys = curves
            .iter()
            .enumerate()
            .map(|(curve, (name, _))| format!("  {} {name}", show((0x12, curve)).repeat(2)));
        lines.push(" ".repeat(margin) + &keys.collect::<String>());
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

//! A plot as SVG.

use std::fmt::Write;

use super::{Marks, Plot, Point};
use crate::base::escape_xml;

pub(super) const COLORS: [&str; 6] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// The size of the frame, whose top left corner is the origin.
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 360.0;

fn marks(plot: &Plot, out: &mut String) -> std::fmt::Result {
    let place = |(x, y): Point| (plot.x.share(x) * WIDTH, (1.0 - plot.y.share(y)) * HEIGHT);
    let first = COLORS[0];
    match &plot.marks {
        Marks::Curves(curves) => {
            for (((name, runs), color), index) in curves.iter().zip(COLORS).zip(0..) {
                for run in runs {
                    let points: Vec<_> = run
                        .iter()
                        .map(|&it| place(it))
                        .map(|(x, y)| format!("{x:.1},{y:.1}"))
                        .collect();
                    writeln!(
                        out,
                        r#"<polyline points="{}" fill="none" stroke="{color}" stroke-width="2" stroke-linejoin="round" clip-path="url(#frame)"/>"#,
                        points.join(" ")
                    )?;
                }
                if curves.len() > 1 {
                    let (x, y) = (f64::from(index) * WIDTH / 6.0, HEIGHT + 42.0);
                    writeln!(out, r#"<path d="M{x},{y}h18" stroke="{color}" stroke-width="3"/>"#)?;
                    writeln!(
                        out,
                        r#"<text x="{}" y="{}">{}</text>"#,
                        x + 22.0,
                        y + 4.0,
                        escape_xml(name)
                    )?;
                }
            }
        }
        Marks::Dots(points) => {
            for (x, y) in points.iter().map(|&point| place(point)) {
                writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{first}"/>"#)?;
            }
        }
        Marks::Bars(bars, width) => {
            for &(left, height) in bars {
                let ((x, y), (right, _)) = (place((left, height)), place((left + width, 0.0)));
                writeln!(
                    out,
                    r#"<path d="M{x:.1},{y:.1}H{right:.1}V{HEIGHT}H{x:.1}z" fill="{first}" stroke="white"/>"#
                )?;
            }
        }
    }
    Ok(())
}

fn document(plot: &Plot, out: &mut String) -> std::fmt::Result {
    let (title, ticks) = (escape_xml(&plot.title), plot.y.ticks());
    let left = 24.0 + 8.0 * ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0) as f64;
    let (width, height, frame) =
        (WIDTH + left + 32.0, HEIGHT + 100.0, format!(r#"width="{WIDTH}" height="{HEIGHT}""#));
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-{left} -44 {width} {height}" role="img" font-family="sans-serif" font-size="13" fill="#1f2933">"##
    )?;
    writeln!(out, "<title>{}</title>", if title.is_empty() { "plot" } else { &title })?;
    writeln!(out, r#"<clipPath id="frame"><rect {frame}/></clipPath>"#)?;
    writeln!(out, r#"<rect x="-{left}" y="-44" width="{width}" height="{height}" fill="white"/>"#)?;
    writeln!(
        out,
        r#"<text x="{}" y="-16" text-anchor="middle" font-size="17">{title}</text>"#,
        WIDTH / 2.0
    )?;
    for (unit, x, y, anchor) in
        [(&plot.x.unit, WIDTH, HEIGHT + 38.0, "end"), (&plot.y.unit, 0.0, -10.0, "start")]
    {
        if !unit.is_empty() {
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{}</text>"#,
                escape_xml(unit)
            )?;
        }
    }
    let stroke = |label: &str| if label == "0" { "#9aa5b1" } else { "#e4e7eb" };
    for (share, label) in plot.x.ticks() {
        let x = share * WIDTH;
        writeln!(out, r#"<path d="M{x:.1},0V{HEIGHT}" stroke="{}"/>"#, stroke(&label))?;
        writeln!(
            out,
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#,
            HEIGHT + 20.0
        )?;
    }
    for (share, label) in ticks {
        let y = (1.0 - share) * HEIGHT;
        writeln!(out, r#"<path d="M0,{y:.1}H{WIDTH}" stroke="{}"/>"#, stroke(&label))?;
        writeln!(out, r#"<text x="-8" y="{:.1}" text-anchor="end">{label}</text>"#, y + 4.5)?;
    }
    writeln!(out, r##"<rect {frame} fill="none" stroke="#52606d"/>"##)?;
    marks(plot, out)?;
    writeln!(out, "</svg>")
}

pub(super) fn draw(plot: &Plot) -> String {
    let mut out = String::new();
    document(plot, &mut out).expect("a string can always be written");
    out
}

//! One of our own SVG pictures, drawn again with LaTeX's `picture`, so that a note needs no other file.

use std::fmt::Write;

use roxmltree::{Document, Node};

use crate::learn::render::latex::escape;

/// The widest that a picture is drawn, in points.
const WIDTH: f64 = 380.0;
/// TeX draws a slanted line as many dots, and has room for only so many.
const MOST_SEGMENTS: usize = 150;

fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ',']).filter_map(|it| it.parse().ok()).collect()
}

/// The corners of a path of straight lines, for each of its parts.
fn strokes(path: &str) -> Vec<Vec<[f64; 2]>> {
    let (mut all, mut at) = (Vec::<Vec<_>>::new(), [0.0; 2]);
    for (command, rest) in
        path.matches(char::is_alphabetic).zip(path.split(char::is_alphabetic).skip(1))
    {
        at = match (command, &numbers(rest)[..]) {
            ("M" | "L", &[x, y]) => [x, y],
            ("H", &[x]) => [x, at[1]],
            ("V", &[y]) => [at[0], y],
            ("h", &[x]) => [at[0] + x, at[1]],
            ("v", &[y]) => [at[0], at[1] + y],
            _ => continue,
        };
        all.extend((command == "M").then(Vec::new));
        all.last_mut().into_iter().for_each(|stroke| stroke.push(at));
    }
    all
}

fn colour(node: Node<'_, '_>, name: &str) -> Option<String> {
    let written = node.ancestors().find_map(|it| it.attribute(name))?;
    let rgb =
        u32::from_str_radix(written.replace("white", "#ffffff").strip_prefix('#')?, 16).ok()?;
    let [_, red, green, blue] = rgb.to_be_bytes().map(|it| f64::from(it) / 255.0);
    Some(format!("\\color[rgb]{{{red:.2},{green:.2},{blue:.2}}}"))
}

/// In SVG, y grows downwards, so every y is negated.
fn shape(node: Node<'_, '_>, frame: [f64; 2], scale: f64, out: &mut String) -> std::fmt::Result {
    let number = |name| node.attribute(name).and_then(|it| it.parse().ok()).unwrap_or(0.0_f64);
    let (fill, stroke) = (colour(node, "fill"), colour(node, "stroke"));
    let filled = |out: &mut String, [x, y]: [f64; 2], [width, height]: [f64; 2]| match &fill {
        Some(fill) => writeln!(
            out,
            "\\put({x:.1},{:.1}){{{fill}\\rule{{{:.2}pt}}{{{:.2}pt}}}}",
            -y - height,
            width * scale,
            height * scale
        ),
        None => Ok(()),
    };
    let ([x, y], [width, height]) = (["x", "y"].map(number), ["width", "height"].map(number));
    let lines = match node.tag_name().name() {
        "text" => {
            let side = match node.ancestors().find_map(|it| it.attribute("text-anchor")) {
                Some("middle") => "",
                Some("end") => "r",
                _ => "l",
            };
            return writeln!(
                out,
                "\\put({x},{}){{\\makebox(0,0)[{side}b]{{\\footnotesize {}}}}}",
                -y,
                escape(node.text().unwrap_or(""))
            );
        }
        "circle" => {
            return writeln!(
                out,
                "\\put({},{}){{{}\\circle*{{{}}}}}",
                number("cx"),
                -number("cy"),
                fill.clone().unwrap_or_default(),
                2.0 * number("r")
            );
        }
        "rect" => {
            filled(out, [x, y], [width, height])?;
            vec![vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]]
        }
        "polyline" => {
            let points = numbers(node.attribute("points").unwrap_or(""));
            let points = points.as_chunks::<2>().0;
            let kept = points.iter().step_by(points.len() / MOST_SEGMENTS + 1).chain(points.last());
            let height = if node.has_attribute("clip-path") { frame[1] } else { f64::MAX };
            vec![kept.map(|&[x, y]| [x, y.clamp(0.0, height)]).collect()]
        }
        "path" => strokes(node.attribute("d").unwrap_or("")),
        _ => Vec::new(),
    };
    for line in lines {
        if let ([a, _, b, _], true) =
            (line.clone().try_into().unwrap_or([[0.0; 2]; 4]), line.len() == 4)
        {
            filled(
                out,
                [a[0].min(b[0]), a[1].min(b[1])],
                [(b[0] - a[0]).abs(), (b[1] - a[1]).abs()],
            )?;
        }
        let Some(stroke) = &stroke else { continue };
        write!(
            out,
            "\\put(0,0){{{stroke}\\linethickness{{{:.2}pt}}",
            number("stroke-width").max(1.0) * scale
        )?;
        for &[[x, y], [to_x, to_y]] in line.array_windows() {
            match (x == to_x, y == to_y) {
                (true, true) => {}
                (true, _) => writeln!(
                    out,
                    "\\put({x},{}){{\\line(0,1){{{:.1}}}}}%",
                    -y.max(to_y),
                    (y - to_y).abs()
                )?,
                (_, true) => writeln!(
                    out,
                    "\\put({},{}){{\\line(1,0){{{:.1}}}}}%",
                    x.min(to_x),
                    -y,
                    (x - to_x).abs()
                )?,
                _ => writeln!(
                    out,
                    "\\qbezier({x},{})({:.2},{:.2})({to_x},{})%",
                    -y,
                    x.midpoint(to_x),
                    -y.midpoint(to_y),
                    -to_y
                )?,
            }
        }
        writeln!(out, "}}")?;
    }
    Ok(())
}

pub(super) fn latex(svg: &str) -> String {
    let document = Document::parse(svg).expect("our pictures are well formed");
    let [left, top, width, height] =
        numbers(document.root_element().attribute("viewBox").unwrap_or(""))[..]
    else {
        unreachable!("our pictures have a view box")
    };
    let (scale, mut out) = ((WIDTH / width.max(height)).min(1.0), String::new());
    let is_clip = |node: &Node<'_, '_>| node.parent().is_some_and(|it| it.has_tag_name("clipPath"));
    let frame = document.descendants().find(is_clip);
    let frame = ["width", "height"]
        .map(|name| frame.and_then(|it| it.attribute(name)?.parse().ok()).unwrap_or(f64::MAX));
    for node in document.descendants().filter(|it| !is_clip(it)) {
        let _ = shape(node, frame, scale, &mut out);
    }
    format!(
        "\\begin{{center}}\\setlength{{\\unitlength}}{{{scale:.4}pt}}\n\
         \\begin{{picture}}({width},{height})({left},{})\n{out}\\end{{picture}}\n\\end{{center}}\n",
        -top - height
    )
}

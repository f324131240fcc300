//! Tables and trees as LaTeX. It needs only the packages that come with every installation.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::Table;
use super::tree::Placement;
use crate::base::{plain_spelling, printable};
use crate::learn::Outline;

/// Characters that LaTeX has only as mathematics, and their commands. Some Greek capitals are Latin ones.
const SYMBOLS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota \
    κkappa λlambda μmu µmu νnu ξxi οmathit{o} πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi \
    ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega \u{2126}Omega \
    Αmathrm{A} Βmathrm{B} Εmathrm{E} Ζmathrm{Z} Ηmathrm{H} Ιmathrm{I} Κmathrm{K} Μmathrm{M} Νmathrm{N} \
    Οmathrm{O} Ρmathrm{P} Τmathrm{T} Χmathrm{X} ×times ÷div ·cdot ⋅cdot ∗ast √surd ≈approx ≤leq ≥geq \
    ≠neq →rightarrow ↑uparrow …ldots │mid ‹langle ›rangle ∞infty";

/// Chinese, with its punctuation.
fn is_chinese(character: char) -> bool {
    matches!(character, '\u{3001}'..='\u{3011}' | '\u{4e00}'..='\u{9fa5}' | '！'..='～')
}

/// Whether the fonts that come with LaTeX have a character.
fn is_in_fonts(character: char) -> bool {
    (character < '\u{180}' && !"ĦħĸĿŀŉŦŧſ".contains(character)) || "‘’“”€".contains(character)
}

/// Text that LaTeX shows as it is, in any font.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::new();
    for character in printable(text).chars() {
        let _ = match SYMBOLS.split(' ').find_map(|symbol| symbol.strip_prefix(character)) {
            Some(name) => write!(out, "\\ensuremath{{\\{name}}}"),
            // The typewriter font has every ASCII sign at its own code, and joins none to the next.
            None if "\\{}$&#^_%~<>|\"`[]*".contains(character) => {
                write!(out, "\\texttt{{\\symbol{{{}}}}}", u32::from(character))
            }
            None if plain_spelling(character) == '-' => write!(out, "-{{}}"),
            None if is_in_fonts(character) || is_chinese(character) => write!(out, "{character}"),
            None => write!(out, "(U+{:04X})", u32::from(character)),
        };
    }
    out
}

pub(crate) fn code(text: &str) -> String {
    format!("\\texttt{{{}}}", escape(text))
}

pub(super) fn document(body: &str) -> String {
    document_with("", body)
}

/// It compiles with pdflatex, xelatex or lualatex. Chinese needs a package, which differs between them.
pub(crate) fn document_with(preamble: &str, body: &str) -> String {
    const CHINESE: &str = "\\usepackage{iftex}\n\\ifPDFTeX\\usepackage{CJKutf8}\n\
        \\AtBeginDocument{\\begin{CJK*}{UTF8}{gbsn}}\\AtEndDocument{\\clearpage\\end{CJK*}}\n\
        \\else\\usepackage{ctex}\\fi\n";
    let fonts = if body.contains(is_chinese) { CHINESE } else { "" };
    let accents = match body.contains(|it: char| !it.is_ascii() && is_in_fonts(it)) {
        true => "\\usepackage{iftex}\n\\ifPDFTeX\\usepackage[T1]{fontenc}\\fi\n",
        false => "",
    };
    format!(
        "\\documentclass[11pt]{{article}}\n{accents}{fonts}\\usepackage[a4paper,margin=18mm]{{geometry}}\n\\usepackage{{array,graphicx,longtable}}\n\
         \\pagestyle{{plain}}\n\\setlength{{\\parindent}}{{0pt}}\n\\frenchspacing\n{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"
    )
}

/// The rows of a table, each with a rule under it.
pub(super) fn rows(table: &Table) -> String {
    let header = table.header.iter().map(|cell| format!("\\textbf{{{}}}", escape(cell)));
    let cell = |(index, text): (usize, &String)| match table.ends_in_prose
        && index + 1 == table.header.len()
    {
        true => escape(text),
        false => code(text),
    };
    let rows = table.rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>());
    let line = |cells: Vec<String>| cells.join(" & ") + " \\tabularnewline\\hline\n";
    "\\hline\n".to_owned()
        + &[header.collect()].into_iter().chain(rows).map(line).collect::<String>()
}

fn foot(lines: &[String]) -> String {
    lines
        .iter()
        .map(|line| format!("\\par\\smallskip {}\n", code(line).replace("  ", "~~")))
        .collect()
}

pub(super) fn table(table: &Table) -> String {
    // Each column has a share of the page by how much it holds, so that a long cell wraps.
    let width = |index: usize| {
        let cells = table.rows.iter().chain([&table.header]).map(|row| row[index].width());
        cells.max().unwrap_or(0).min(40) as f64 * 2.15 + 1.0
    };
    let widths: Vec<_> = (0..table.header.len()).map(width).collect();
    let scale = ((172.0 - 4.4 * widths.len() as f64) / widths.iter().sum::<f64>()).min(1.0);
    let columns: String =
        widths.iter().map(|it| format!(">{{\\raggedright}}p{{{:.1}mm}}|", it * scale)).collect();
    document(&format!(
        "\\renewcommand{{\\arraystretch}}{{1.25}}\n\\begin{{longtable}}[l]{{|{columns}}}\n{}\\end{{longtable}}\n{}",
        rows(table),
        foot(&table.foot)
    ))
}

pub(super) fn tree(outline: &Outline, lines: &[String]) -> String {
    const LEVEL: f64 = 6.0;
    let placement = Placement::of(outline);
    let (width, height) = (placement.width, outline.height() as f64 * LEVEL);
    // A unit is a character of the typewriter font, unless the tree would not fit the page.
    let scale = (84.0 / width).min(110.0 / height).min(1.0);
    let centre = |index: usize| {
        (placement.centres[index], height - (outline.branches[index].depth as f64 + 0.5) * LEVEL)
    };
    let mut body = format!(
        "\\setlength{{\\unitlength}}{{{:.3}pt}}\n\\begin{{picture}}({width:.1},{height})\n",
        5.75 * scale
    );
    for (index, branch) in outline.branches.iter().enumerate() {
        let (x, y) = centre(index);
        let (label, box_width) = (code(&branch.label), branch.label.width().max(1) + 2);
        let _ = writeln!(
            body,
            "\\put({x:.1},{y}){{\\oval({box_width},3)}}\\put({x:.1},{y}){{\\makebox(0,0){{\\scalebox{{{scale:.3}}}{{{label}}}}}}}"
        );
        for (to_x, to_y) in branch.children.iter().map(|&child| centre(child)) {
            let (middle_x, middle_y) = (x.midpoint(to_x), y.midpoint(to_y));
            let _ = writeln!(
                body,
                "\\qbezier({x:.1},{})({middle_x:.2},{middle_y})({to_x:.1},{})",
                y - 1.5,
                to_y + 1.5
            );
        }
    }
    document(&format!("{body}\\end{{picture}}\n{}", foot(lines)))
}

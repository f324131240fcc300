//! Lays a note out.

use super::typeset::Setter;
use super::working::Worked;
use super::{Format, Item, Line, Verdict};
use crate::base::{escape_xml, printable};
use crate::learn::render::latex;

const STYLE: &str = include_str!("note.css");

/// A whole file. An error that stopped the script is in it too, so that it cannot pass for finished.
pub(crate) fn note(worked: &Worked, name: &str, format: Format) -> String {
    let error = worked
        .failure
        .iter()
        .flat_map(|it| it.diagnostics())
        .next()
        .filter(|_| format != Format::Text);
    let error = error.map(|it| Item::Remark(it.in_one_line().trim_end().to_owned()));
    document(&(body(&worked.items, format) + &body(error.as_slice(), format)), name, format)
}

pub(super) fn document(body: &str, name: &str, format: Format) -> String {
    match format {
        Format::Text | Format::Markdown if body.is_empty() => String::new(),
        Format::Text | Format::Markdown => body.trim_end().to_owned() + "\n",
        Format::Html => format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<style>\n{STYLE}</style>\n<main>\n{body}</main>\n",
            escape_xml(name)
        ),
        Format::Latex => latex::document_with(
            "\\usepackage{amsmath,amssymb,color}\n\\newcommand{\\lt}{<}\\newcommand{\\gt}{>}\n\
             \\setlength{\\parskip}{7pt}\\setlength{\\lineskip}{5pt}\\setlength{\\lineskiplimit}{3pt}\\raggedright\n",
            body,
        ),
    }
}

pub(super) fn body(items: &[Item], format: Format) -> String {
    let mut out = String::new();
    for item in items {
        if matches!(item, Item::Prose(_) | Item::Gap)
            && format == Format::Text
            && !out.is_empty()
            && !out.ends_with("\n\n")
        {
            out.push('\n');
        }
        out += &match item {
            Item::Prose(markdown) => format.prose(markdown, &mut std::iter::empty()),
            Item::Gap => format.pick(["", "", "<div class=\"gap\"></div>\n", "\\medskip\n"]).into(),
            Item::Line(it) if it.parts.is_empty() => String::new(),
            Item::Line(it) => line(it, format),
            Item::Code(code) => format.block(code, "code"),
            Item::Table { header, rows } => format.table(header, rows),
            Item::Picture { svg, .. } if format == Format::Html => {
                format!("<figure>{svg}</figure>\n")
            }
            #[cfg(feature = "cli")]
            Item::Picture { svg, .. } if format == Format::Latex => super::sketch::latex(svg),
            Item::Printed(text) | Item::Picture { text, .. } => format.block(text, "printed"),
            Item::Remark(text) => {
                let (open, close) = format.pick([
                    ("    ", "\n"),
                    ("> ", "\n\n"),
                    ("<p class=\"remark\">", "</p>\n"),
                    ("\\emph{", "}\n\n"),
                ]);
                [open, &format.escape(text), close].concat()
            }
        };
    }
    out
}

fn line(Line { parts, verdict, description }: &Line, format: Format) -> String {
    let ending = match verdict {
        None => "",
        Some(Verdict::Check(true)) => format.pick([
            " ✓",
            " ✓",
            " <b class=\"passed\">✓</b>",
            " \\quad\\textcolor[rgb]{0,.5,0}{\\checkmark}",
        ]),
        Some(Verdict::Check(false)) => format.pick([
            " ✗",
            " ✗",
            " <b class=\"failed\">✗ fails</b>",
            " \\quad\\textcolor{red}{$\\times$ \\textbf{fails}}",
        ]),
        Some(Verdict::Condition(true)) => " is true",
        Some(Verdict::Condition(false)) => " is false",
    };
    let typed = || {
        let part = |(sign, math): &(&str, _)| {
            format!("{}{sign} {math}", if *sign == ":" { "" } else { " " })
        };
        printable(String::from_iter(parts.iter().map(part)).trim_start())
    };
    let setter = Setter(format);
    let set = parts.iter().map(|(sign, math)| {
        (if sign.is_empty() { String::new() } else { setter.sign(&format!(" {sign}")) })
            + &setter.math(math)
    });
    let words = format.escape(description);
    match format {
        Format::Text => format!("{}{ending}    {words}", typed()).trim_end().to_owned() + "\n",
        Format::Markdown => {
            let has_code = parts.iter().any(|it| it.1.has_code());
            let math = if has_code {
                format.inline_code(&typed())
            } else {
                format!("$\\displaystyle {}$", String::from_iter(set).trim_end())
            };
            format!("{math}{ending}{}{words}\n\n", if words.is_empty() { "" } else { " — " })
        }
        Format::Html => {
            // A line can break between two of these.
            let math =
                Vec::from_iter(set.map(|it| format!("<math displaystyle=\"true\">{it}</math>")))
                    .join("<wbr>");
            format!("<div class=\"line\"><div>{math}{ending}</div><span>{words}</span></div>\n")
        }
        Format::Latex => {
            let math = Vec::from_iter(set.map(|it| format!("$\\displaystyle {{}}{it}$")))
                .join("\\allowbreak");
            format!(
                "\\hangindent=2em {math}{ending}\\hspace*{{1em plus 1filll}}\\hbox{{\\small {words}}}\n\n"
            )
        }
    }
}

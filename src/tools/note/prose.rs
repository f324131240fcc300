//! Markdown in each format. It is written anew from its parts, so raw HTML and scripts stay text.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::Format;
use crate::base::{escape_xml, printable};
use crate::learn::render::latex;
use crate::learn::render::table::{escape_markdown, markdown_table, padded};

pub(super) fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
}

pub(super) fn is_calc(tag: &Tag<'_>) -> bool {
    matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(info)) if info.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case("calc")))
}

/// Whether following an address can run nothing.
fn is_safe(address: &str) -> bool {
    let scheme = address.split(['/', '?', '#']).next().and_then(|it| it.split_once(':'));
    scheme.is_none_or(|it| ["http", "https", "mailto"].contains(&&*it.0.to_lowercase()))
}

impl Format {
    /// One of four, in the order of the formats.
    pub(super) fn pick<T>(self, [text, markdown, html, latex]: [T; 4]) -> T {
        match self {
            Self::Text => text,
            Self::Markdown => markdown,
            Self::Html => html,
            Self::Latex => latex,
        }
    }

    pub(super) fn escape(self, text: &str) -> String {
        self.pick([printable, escape_markdown, escape_xml, latex::escape])(text)
    }

    pub(super) fn inline_code(self, code: &str) -> String {
        match self {
            Self::Markdown => format!("{0} {1} {0}", fence(code, 1), printable(code)),
            Self::Html => format!("<code>{}</code>", escape_xml(code)),
            Self::Latex => latex::code(code),
            Self::Text => printable(code),
        }
    }

    pub(super) fn block(self, text: &str, class: &str) -> String {
        let escape = self.pick([printable, printable, escape_xml, |it: &str| {
            format!("\\mbox{{{}}}\\par", latex::code(it).replace(' ', "~"))
        }]);
        let lines: String =
            text.lines().map(|line| escape(&line.replace('\t', "    ")) + "\n").collect();
        match self {
            Self::Text => lines,
            Self::Markdown => format!("{0}\n{lines}{0}\n\n", fence(text, 3)),
            Self::Html => format!("<pre class=\"{class}\">\n{lines}</pre>\n"),
            Self::Latex => {
                format!("{{\\small\\setlength{{\\parskip}}{{0pt}}\\smallskip\n{lines}}}\n")
            }
        }
    }

    /// Every row has as many cells as the first. There may be no header.
    pub(super) fn table(self, header: &[String], rows: &[Vec<String>]) -> String {
        let count = rows.first().map_or(header.len(), Vec::len);
        let all = || {
            [header].into_iter().filter(|it| !it.is_empty()).chain(rows.iter().map(Vec::as_slice))
        };
        let escaped = |row: &[String], between| {
            Vec::from_iter(row.iter().map(|it| self.escape(it))).join(between)
        };
        match self {
            Self::Text => {
                let width = |column: usize| {
                    all()
                        .map(|row| unicode_width::UnicodeWidthStr::width(&*row[column]))
                        .max()
                        .unwrap_or(0)
                };
                let widths: Vec<_> = (0..count).map(width).collect();
                let line = |row: &[String]| {
                    String::from_iter(
                        row.iter()
                            .zip(&widths)
                            .map(|(it, width)| padded(&printable(it), width + 2)),
                    )
                };
                all().map(|row| format!("  {}\n", line(row).trim_end())).collect()
            }
            Self::Markdown if header.is_empty() => markdown_table(&vec![""; count], rows) + "\n",
            Self::Markdown => markdown_table(header, rows) + "\n",
            Self::Html => {
                let head = if header.is_empty() {
                    String::new()
                } else {
                    format!("<thead><tr><th>{}</thead>\n", escaped(header, "<th>"))
                };
                format!(
                    "<table>{head}{}</table>\n",
                    String::from_iter(
                        rows.iter().map(|row| format!("<tr><td>{}\n", escaped(row, "<td>")))
                    )
                )
            }
            Self::Latex => {
                let rule = |index| if index == 0 && !header.is_empty() { "\\hline" } else { "" };
                let lines = all().enumerate().map(|(index, row)| {
                    format!("{} \\tabularnewline{}\n", escaped(row, " & "), rule(index))
                });
                format!(
                    "\\begin{{longtable}}[l]{{{}}}\n\\hline\n{}\\hline\n\\end{{longtable}}\n",
                    "r".repeat(count),
                    String::from_iter(lines)
                )
            }
        }
    }

    /// `worked` gives what takes the place of each `calc` block, if anything does.
    pub(super) fn prose(self, markdown: &str, worked: &mut dyn Iterator<Item = String>) -> String {
        // The elements that are open, each with what has been written inside it.
        let (mut open, mut out) = (Vec::new(), String::new());
        let mut cells = Vec::<Vec<String>>::new();
        for (event, place) in parser(markdown).into_offset_iter() {
            let is_raw = open
                .iter()
                .rev()
                .take(8)
                .any(|(tag, _)| matches!(tag, Tag::CodeBlock(_) | Tag::TableCell));
            match event {
                Event::Start(tag) => {
                    cells.extend(matches!(tag, Tag::TableHead | Tag::TableRow).then(Vec::new));
                    open.push((tag, std::mem::take(&mut out)));
                }
                Event::End(end) if let Some((tag, before)) = open.pop() => {
                    let inside = std::mem::replace(&mut out, before);
                    match end {
                        TagEnd::TableCell => {
                            cells.last_mut().into_iter().for_each(|row| row.push(inside.clone()))
                        }
                        TagEnd::Table => {
                            out += &self.table(&cells.remove(0), &std::mem::take(&mut cells))
                        }
                        _ if is_calc(&tag)
                            && let Some(block) = worked.next() =>
                        {
                            out += &block
                        }
                        TagEnd::Emphasis | TagEnd::Strong
                            if markdown[place.start..].starts_with('*')
                                && ends_in_factor(&markdown[..place.start]) =>
                        {
                            let stars = if end == TagEnd::Strong { "**" } else { "*" };
                            let stars = if is_raw { stars.to_owned() } else { self.escape(stars) };
                            out.extend([&stars, &inside, &stars].map(String::as_str))
                        }
                        // Deeper than this, each level would copy all that is inside it.
                        _ if is_raw && !matches!(tag, Tag::CodeBlock(_)) || open.len() > 16 => {
                            out += &inside
                        }
                        _ => out += &self.element(&tag, open.last().map(|it| &it.0), &inside),
                    }
                    if let (TagEnd::Item, Some((Tag::List(Some(number)), _))) =
                        (end, open.last_mut())
                    {
                        *number += 1;
                    }
                }
                Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) if is_raw => {
                    out += &text
                }
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    out +=
                        &Vec::from_iter(text.split('\n').map(|line| self.escape(line))).join("\n")
                }
                Event::Code(code) => out += &self.inline_code(&code),
                Event::SoftBreak => out.push('\n'),
                Event::HardBreak => {
                    out += self.pick(["\n", "\\\n", "<br>", "\\leavevmode\\newline\n"])
                }
                Event::Rule => out += self.pick(["\n", "---\n\n", "<hr>\n", "\\hrulefill\n\n"]),
                _ => {}
            }
        }
        out
    }

    fn element(self, tag: &Tag<'_>, parent: Option<&Tag<'_>>, inside: &str) -> String {
        let around =
            |pairs: [(&str, &str); 4]| [self.pick(pairs).0, inside, self.pick(pairs).1].concat();
        let indented = |first: &str, later: &str| {
            format!("{first}{}\n", inside.trim_end().replace('\n', &format!("\n{later}")))
        };
        let is_plain = matches!(self, Self::Text | Self::Markdown);
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => {
                around([("", "\n\n"), ("", "\n\n"), ("<p>", "</p>\n"), ("", "\n\n")])
            }
            Tag::Heading { level, .. } => {
                let (marks, section) =
                    ("#".repeat(*level as usize) + " ", "sub".repeat((*level as usize).min(3) - 1));
                around([
                    ("", "\n"),
                    (&marks, "\n\n"),
                    (&format!("<{level}>"), &format!("</{level}>\n")),
                    (&format!("\\{section}section*{{"), "}\n"),
                ])
            }
            Tag::Emphasis => around([("", ""), ("*", "*"), ("<em>", "</em>"), ("\\emph{", "}")]),
            Tag::Strong => {
                around([("", ""), ("**", "**"), ("<strong>", "</strong>"), ("\\textbf{", "}")])
            }
            Tag::CodeBlock(_) => self.block(inside, "code"),
            Tag::BlockQuote(_) if is_plain => indented("> ", "> ") + "\n",
            Tag::List(_) if is_plain => {
                format!("{}{inside}\n", if parent.is_some() { "\n" } else { "" })
            }
            // Steps keep their numbers, though formulas stand between them.
            Tag::Item if let Some(Tag::List(Some(number))) = parent => match self {
                Self::Html => format!("<li value=\"{number}\">{inside}</li>\n"),
                Self::Latex => format!("\\item[{number}.] {inside}\n"),
                _ => indented(&format!("{number}. "), &" ".repeat(number.to_string().len() + 2)),
            },
            Tag::Item if is_plain => indented("- ", "  "),
            Tag::Item => around([("", ""), ("", ""), ("<li>", "</li>\n"), ("\\item ", "\n")]),
            Tag::BlockQuote(_) | Tag::List(_) => {
                let [html, latex] = match tag {
                    Tag::List(Some(_)) => ["ol", "enumerate"],
                    Tag::List(None) => ["ul", "itemize"],
                    _ => ["blockquote", "quote"],
                };
                if self == Self::Html {
                    format!("<{html}>{inside}</{html}>\n")
                } else {
                    format!("\\begin{{{latex}}}\n{inside}\\end{{{latex}}}\n")
                }
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } if is_safe(dest_url) => {
                let (address, is_image) = (self.escape(dest_url), matches!(tag, Tag::Image { .. }));
                match self {
                    Self::Html if is_image && !inside.contains('<') => {
                        format!("<img src=\"{address}\" alt=\"{inside}\">")
                    }
                    Self::Html => format!("<a href=\"{address}\">{inside}</a>"),
                    Self::Markdown => {
                        format!("{}[{inside}](<{address}>)", if is_image { "!" } else { "" })
                    }
                    _ if inside == address => address,
                    _ => format!("{inside} ({address})"),
                }
            }
            Tag::MetadataBlock(_) => String::new(),
            _ => inside.to_owned(),
        }
    }
}

/// Whether a `*` after this text multiplies, as in `2*w*L`. Chinese has no spaces before its emphasis.
fn ends_in_factor(text: &str) -> bool {
    text.ends_with(|it: char| ")]%°".contains(it) || (it.is_alphanumeric() && it < '\u{2e80}'))
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|it| it != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

//! A worksheet, or its key.

use serde_json::json;

use super::table::{escape_markdown, padded, wrapped};
use super::{Table, latex, svg};
use crate::learn::classroom::problems::{Problem, answer_in_words};
use crate::learn::{Language, say};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum SheetFormat {
    #[default]
    Text,
    Markdown,
    Latex,
    Html,
    Json,
}

pub(crate) struct Worksheet {
    pub problems: Vec<Problem>,
    pub seed: u64,
    pub level: usize,
    pub is_key: bool,
    pub language: Language,
}

const STYLE: &str = "\
@page { margin: 16mm }
body { font: 11pt/1.35 system-ui, sans-serif; color: #111; max-width: 180mm; margin: auto }
h1 { font-size: 17pt; margin: 0 }
header { border-bottom: 1.5pt solid; margin-bottom: 5mm }
header p { display: flex; justify-content: space-between; gap: 6mm; flex-wrap: wrap }
section { break-inside: avoid; margin-bottom: 7mm }
p { margin: 2mm 0 }
code, td { font-family: 'DejaVu Sans Mono', Consolas, monospace; font-variant-ligatures: none }
code { font-size: 12pt }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { border: .5pt solid #777; padding: 0 2mm; height: 6mm; text-align: left }
th { background: #eee; print-color-adjust: exact }
th:first-child { width: 11mm }
th:nth-child(2) { width: 18mm }
.answer { margin-top: 4mm }
.line { display: inline-block; min-width: 75mm; border-bottom: .5pt solid }
";

impl Worksheet {
    pub fn draw(&self, format: SheetFormat) -> String {
        match format {
            SheetFormat::Text => self.text(),
            SheetFormat::Markdown => self.markdown(),
            SheetFormat::Latex => self.latex(),
            SheetFormat::Html => self.html(),
            SheetFormat::Json => {
                let problem = |Problem { topic, prompt, question, step, answer, .. }: &Problem| json!({"topic": topic.name(), "question": question, "answer": answer, "prompt": prompt, "step": step});
                let problems: Vec<_> = self.problems.iter().map(problem).collect();
                format!(
                    "{}\n",
                    json!({"seed": self.seed, "level": self.level, "problems": problems})
                )
            }
        }
    }

    fn title(&self) -> String {
        match self.is_key {
            true => {
                say!(self.language, "Stacks and expressions: answer key", "栈与表达式：参考答案")
            }
            false => say!(self.language, "Stacks and expressions", "栈与表达式练习"),
        }
    }

    /// The level and the seed, and then each thing that a student fills in.
    fn details(&self) -> (String, Vec<String>) {
        let Self { language, level, seed, .. } = *self;
        let blanks = [say!(language, "Name:", "姓名："), say!(language, "Date:", "日期：")];
        (
            say!(language, "level {level}, seed {seed}", "难度 {level}，种子 {seed}"),
            blanks.into_iter().filter(|_| !self.is_key).collect(),
        )
    }

    fn answer_label(&self) -> String {
        say!(self.language, "Answer: ", "答案：")
    }

    /// Each problem with its number, its table, and its answer if this is the key.
    fn parts(&self) -> impl Iterator<Item = (usize, &Problem, Table, Option<String>)> {
        (1..).zip(&self.problems).map(|(number, problem)| {
            let table = Table::new(
                &problem.header,
                if self.is_key { problem.key.clone() } else { problem.blank.clone() },
            );
            (
                number,
                problem,
                table,
                self.is_key.then(|| answer_in_words(&problem.answer, self.language)),
            )
        })
    }

    fn text(&self) -> String {
        let (details, blanks) = self.details();
        let mut out = format!("{} ({details})\n", self.title());
        out.extend(blanks.iter().map(|blank| format!("\n{blank} {}\n", "_".repeat(30))));
        for (number, problem, mut table, answer) in self.parts() {
            // Room to write in.
            table.header.iter_mut().skip(2).for_each(|title| *title = padded(title, 26));
            let prompt = wrapped(&format!("{number}. {}", problem.prompt), 80).join("\n");
            let answer = answer.unwrap_or("_".repeat(30));
            out += &format!(
                "\n{prompt}\n\n    {}\n\n{}\n{}{answer}\n",
                problem.question,
                table.text(None),
                self.answer_label()
            );
        }
        out
    }

    fn markdown(&self) -> String {
        let ((details, blanks), line) = (self.details(), "\\_".repeat(24));
        let mut out = format!("# {}\n\n{details}\n", self.title());
        out.extend(blanks.iter().map(|blank| format!("\n{blank} {line}\n")));
        for (number, problem, table, answer) in self.parts() {
            let answer = answer.map_or(line.clone(), |answer| escape_markdown(&answer));
            let (prompt, label) = (escape_markdown(&problem.prompt), self.answer_label());
            out += &format!(
                "\n**{number}.** {prompt}\n\n`{}`\n\n{}\n{label}{answer}\n",
                problem.question,
                table.markdown()
            );
        }
        out
    }

    fn html(&self) -> String {
        let ((details, blanks), title) = (self.details(), self.title());
        let blanks: String = blanks
            .iter()
            .map(|blank| {
                format!(
                    "<span>{blank} <span class=\"line\" style=\"min-width: 45mm\"></span></span>"
                )
            })
            .collect();
        let mut out = format!(
            "<!DOCTYPE html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<header><h1>{title}</h1><p>{blanks}<span>{details}</span></p></header>\n",
            say!(self.language, "en", "zh-CN")
        );
        let row = |tag: &str, cells: &[String]| {
            format!(
                "<tr>{}</tr>\n",
                cells
                    .iter()
                    .map(|cell| format!("<{tag}>{}</{tag}>", svg::escape(cell)))
                    .collect::<String>()
            )
        };
        for (number, problem, table, answer) in self.parts() {
            let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
            out += &format!(
                "<section>\n<p><b>{number}.</b> {}</p>\n<p><code>{}</code></p>\n<table>\n{}{rows}</table>\n\
                 <p class=\"answer\">{}<code class=\"line\">{}</code></p>\n</section>\n",
                svg::escape(&problem.prompt),
                svg::escape(&problem.question),
                row("th", &table.header),
                self.answer_label(),
                svg::escape(&answer.unwrap_or_default()),
            );
        }
        out + "</html>\n"
    }

    fn latex(&self) -> String {
        let (details, blanks) = self.details();
        let blanks: String =
            blanks.iter().map(|blank| format!("{blank} \\rule{{45mm}}{{0.4pt}}\\quad ")).collect();
        let mut body = format!(
            "\\raggedbottom\\renewcommand{{\\arraystretch}}{{1.2}}\n{{\\Large\\bfseries {}}}\\par\\bigskip\n{blanks}\\hfill {details}\\par\\smallskip\\hrule\n",
            self.title()
        );
        for (number, problem, table, answer) in self.parts() {
            let open = table.header.len() - 2;
            let columns = format!("p{{{:.1}mm}}|", 136.0 / open as f64 - 4.4).repeat(open);
            body += &format!(
                "\n\\vspace{{6mm}}\\begin{{minipage}}{{\\linewidth}}\n\\textbf{{{number}.}} {}\\par\\smallskip\n{{\\large {}}}\\par\\smallskip\n\
                 \\begin{{tabular}}{{|p{{10mm}}|p{{16mm}}|{columns}}}\n{}\\end{{tabular}}\\par\\bigskip\n{}{}\n\\end{{minipage}}\\par\n",
                latex::escape(&problem.prompt),
                latex::code(&problem.question),
                latex::rows(&table),
                self.answer_label(),
                answer.map_or("\\rule{75mm}{0.4pt}".to_owned(), |answer| latex::code(&answer)),
            );
        }
        latex::document(&body)
    }
}

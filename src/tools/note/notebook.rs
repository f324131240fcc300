//! A Markdown file whose `calc` blocks are run. What a statement prints stands beside it, after `# →`.

use std::path::Path;
use std::sync::Arc;

use pulldown_cmark::{Event, TagEnd};

use super::capture::Capture;
use super::{Format, prose, working, writing};
use crate::base::{Diagnostic, Source, Span, abbreviate, printable};
use crate::compiler::Part;
use crate::session::{Failure, Names, Session};
use crate::syntax::token::{Kind, lex};
use crate::value::Fault;

const MARK: &str = "# →";
/// A block that has this comment, and then some words of an error, is meant to end in that error.
const EXPECTED: &str = "# error:";

pub(crate) struct Notebook {
    file: Arc<Source>,
    /// Each line as it was saved, with its own line end.
    lines: Vec<String>,
    blocks: Vec<Arc<Source>>,
    /// The results that were missing or wrong.
    pub stale: Vec<Diagnostic>,
}

/// The first and last lines of some statements, and the lines that they print.
type Printed = (usize, usize, Vec<String>);

impl Notebook {
    pub fn new(path: &Path, saved: &str) -> Self {
        let file = Source::from_file(path, saved.to_owned());
        let mut lines: Vec<String> = Vec::new();
        for piece in saved.split_inclusive(['\n', '\r']) {
            match lines.last_mut() {
                Some(last) if piece == "\n" && last.ends_with('\r') => last.push('\n'),
                _ => lines.push(piece.to_owned()),
            }
        }
        let (mut blocks, mut open) = (Vec::new(), None);
        for (event, place) in prose::parser(&file.text).into_offset_iter() {
            match (event, &mut open) {
                (Event::Start(tag), _) if prose::is_calc(&tag) => {
                    open = Some((file.line_number(place.start as u32) + 1, String::new()))
                }
                (Event::Text(text), Some((_, code))) => code.push_str(&text),
                (Event::End(TagEnd::CodeBlock), _) => {
                    blocks.extend(open.take().map(|(line, code)| file.part(line, code)))
                }
                _ => {}
            }
        }
        Self { file, lines, blocks, stale: Vec::new() }
    }

    pub fn text(&self) -> String {
        self.lines.concat()
    }

    /// Runs the blocks, and brings their results up to date. `fresh` gives each a session of its own.
    pub fn run(
        &mut self,
        session: &mut Session,
        fresh: Option<&dyn Fn() -> Session>,
    ) -> Result<(), Failure> {
        for block in self.blocks.clone() {
            let mut own = fresh.map(|make| make());
            let names = if own.is_some() { Names::All } else { Names::OutsideFunctions };
            let mut printed = Vec::new();
            let outcome = run_block(own.as_mut().unwrap_or(session), &block, names, &mut printed);
            meet_expectation(&block, outcome.err())?;
            self.update(&block, printed);
        }
        Ok(())
    }

    /// The file as a worked note, and how many of its checks fail.
    pub fn render(
        &self,
        session: &mut Session,
        fresh: Option<&dyn Fn() -> Session>,
        format: Format,
    ) -> Result<(String, usize), Failure> {
        let (mut bodies, mut failed_checks) = (Vec::new(), 0);
        for block in &self.blocks {
            let mut own = fresh.map(|make| make());
            let mut worked =
                working::work(own.as_mut().unwrap_or(session), block, Names::OutsideFunctions);
            let error = worked.failure.iter().flat_map(Failure::diagnostics).next();
            meet_expectation(block, worked.failure.take())?;
            worked.items.extend(error.into_iter().flat_map(|it| {
                [super::Item::Code(block.text.clone()), super::Item::Remark(it.message)]
            }));
            bodies.push(writing::body(&worked.items, format));
            failed_checks += worked.failed_checks;
        }
        let body = format.prose(&self.file.text, &mut bodies.into_iter());
        Ok((writing::document(&body, &self.file.name, format), failed_checks))
    }

    fn update(&mut self, block: &Source, printed: Vec<Printed>) {
        // Each result that is written down: its line, and the comment from its mark on.
        let mark = |span: Span| {
            Some((
                block.line_number(span.start),
                &block.slice(span)[block.slice(span).find(MARK)?..],
            ))
        };
        let marks: Vec<_> = comments(block).filter_map(mark).collect();
        let says = |mark: &(usize, &str), result: &String| mark.1.trim_end() == marked(result);
        let all = || printed.iter().flat_map(|it| &it.2);
        if marks.len() == all().count()
            && marks.iter().zip(all()).all(|(mark, result)| says(mark, result))
        {
            return;
        }
        let mut rest = &marks[..];
        let none = [(block.first_line, block.first_line, Vec::new())];
        let groups = if printed.is_empty() { &none[..] } else { &printed };
        for (index, (_, last, results)) in groups.iter().enumerate() {
            let next = groups.get(index + 1).map_or(usize::MAX, |it| it.0);
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|mark| mark.0 < next));
            let same =
                own.iter().zip(results).take_while(|(mark, result)| says(mark, result)).count();
            if same == own.len() && same == results.len() {
                continue;
            }
            let message = match results.get(same) {
                Some(result) => {
                    format!("the result here is stale: it is now {}", abbreviate(result, 60))
                }
                None => "the result here is stale: there is none now".to_owned(),
            };
            let span = self.file.line_span(own.get(same).map_or(*last, |mark| mark.0));
            self.stale.push(
                Diagnostic::new(span, message)
                    .help("`--update` rewrites the results")
                    .within(&self.file),
            );
            self.rewrite(block, own, *last, results);
        }
    }

    fn rewrite(
        &mut self,
        block: &Source,
        marks: &[(usize, &str)],
        last: usize,
        results: &[String],
    ) {
        let keeps_places = marks.len() == results.len();
        for (index, &(number, old)) in marks.iter().enumerate() {
            let line = &mut self.lines[number - 1];
            let (text, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            let before = &text[..text.len().saturating_sub(old.len())];
            *line = match block.slice(block.line_span(number)).trim_start() == old {
                _ if keeps_places => [before, &marked(&results[index]), end].concat(),
                true => String::new(),
                false => [before.trim_end(), end].concat(),
            };
        }
        if keeps_places || results.is_empty() {
            return;
        }
        // In a quotation or a list, a new line starts as the block's others do.
        let (whole, code) =
            (self.file.slice(self.file.line_span(last)), block.slice(block.line_span(last)));
        let margin = &whole[..whole.len()
            - whole.trim_start_matches([' ', '\t', '>']).len().max(code.trim_start().len())];
        let usual_end =
            self.lines[0][self.lines[0].trim_end_matches(['\r', '\n']).len()..].to_owned();
        let line = &mut self.lines[last - 1];
        let (text, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        let between = if results.len() == 1 {
            "  ".to_owned()
        } else {
            [if end.is_empty() { &usual_end } else { end }, margin].concat()
        };
        *line =
            [text, &String::from_iter(results.iter().map(|it| between.clone() + &marked(it))), end]
                .concat();
    }
}

fn marked(result: &str) -> String {
    format!("{MARK} {}", printable(result)).trim_end().to_owned()
}

fn comments(block: &Source) -> impl Iterator<Item = Span> {
    lex(&block.text, 0).filter(|it| it.kind == Kind::Comment).map(|it| it.span)
}

fn run_block(
    session: &mut Session,
    block: &Arc<Source>,
    names: Names,
    printed: &mut Vec<Printed>,
) -> Result<(), Failure> {
    let pieces = session.open(block, names)?;
    let mut texts = Vec::<(usize, usize, String)>::new();
    let outcome = Capture::during(session, false, |session, capture| {
        pieces.file.ast.statements.iter().try_for_each(|&statement| {
            let span = pieces.file.ast.extent(statement);
            let [first, last] = [span.start, span.end].map(|it| block.line_number(it));
            let code = session.piece(&pieces, Part::Statement(statement))?;
            let outcome = session.call(&code, &[]);
            match texts.last_mut() {
                Some(earlier) if earlier.1 == first => {
                    (earlier.1, earlier.2) =
                        (last, std::mem::take(&mut earlier.2) + &capture.take_text())
                }
                _ => texts.push((first, last, capture.take_text())),
            }
            Ok(outcome.map(drop)?)
        })
    });
    // A line that `write` has begun belongs to the statement that ends it.
    let (mut begun, count) = (String::new(), texts.len());
    for (index, (first, last, text)) in texts.into_iter().enumerate() {
        let mut text = std::mem::take(&mut begun) + &text;
        begun = text.split_off(if index + 1 == count {
            text.len()
        } else {
            text.rfind('\n').map_or(0, |at| at + 1)
        });
        printed.push((first, last, text.lines().map(String::from).collect()));
    }
    session.close(pieces, outcome.is_ok());
    outcome
}

/// Fails unless a block has ended as it says that it will.
fn meet_expectation(block: &Arc<Source>, failure: Option<Failure>) -> Result<(), Failure> {
    let expected = comments(block)
        .find_map(|span| Some((span, block.slice(span).strip_prefix(EXPECTED)?.trim())));
    let has_words = |it: &Diagnostic, words| {
        it.message.contains(words) || it.help.as_ref().is_some_and(|it| it.contains(words))
    };
    match (failure, expected) {
        (Some(Failure::Run(error)), None) if matches!(error.fault(), Fault::Exit(0)) => Ok(()),
        (Some(failure), Some((_, words)))
            if failure.diagnostics().iter().any(|it| has_words(it, words)) =>
        {
            Ok(())
        }
        (Some(failure), _) => Err(failure),
        (None, Some((span, _))) => {
            Err(Diagnostic::new(span, "this block ends in no error").within(block).into())
        }
        (None, None) => Ok(()),
    }
}

//! A result for each line of a text. A line that fails takes with it only the lines that need it.

use std::sync::Arc;

use foldhash::HashMap;

use super::Item;
use super::capture::Capture;
use super::numbers::{DIGITS, show};
use crate::base::{Diagnostic, Source, abbreviate};
use crate::bytecode::{Op, Variable};
use crate::learn::debug::listing::with_functions;
use crate::session::{Failure, Names, Session};
use crate::syntax::Progress;
use crate::syntax::token::{Kind, lex};
use crate::value::Value;
use crate::vm::Echo;

/// What stands beside a statement.
#[derive(Default)]
pub(crate) struct Answer {
    pub text: String,
    pub svg: Option<String>,
    pub error: Option<Diagnostic>,
}

/// Each statement by itself. One that never ends is only its first line, so that the rest still work.
pub(crate) fn statements(session: &Session, pad: &Source) -> Vec<Arc<Source>> {
    let lines: Vec<_> = pad.text.split_inclusive('\n').collect();
    let (mut all, mut first) = (Vec::new(), 0);
    while first < lines.len() {
        let (mut layout, mut text) = (session.layout(false), String::new());
        let end = (first..lines.len()).find(|&line| {
            text += lines[line].trim_end_matches('\n');
            text.push('\n');
            let goes_on = lines
                .get(line + 1)
                .and_then(|it| lex(it, 0).next())
                .is_some_and(|it| matches!(it.kind, Kind::Else | Kind::Dot));
            layout.resume(&text) != Progress::Unfinished && !goes_on
        });
        // While `a = 2 *` is being typed, the line below is not yet its rest.
        let has_bracket =
            lex(lines[first], 0).any(|it| it.kind.opens() || it.kind == Kind::Invalid);
        let is_indented = lines.get(first + 1).is_some_and(|it| it.starts_with([' ', '\t', '.']));
        let end = end.filter(|_| has_bracket || is_indented).unwrap_or(first) + 1;
        if lex(lines[first], 0).any(|it| !matches!(it.kind, Kind::Comment | Kind::Newline)) {
            all.push(pad.part(first + 1, lines[first..end].concat()));
            first = end;
        } else {
            first += 1;
        }
    }
    all
}

#[derive(Default)]
pub(crate) struct Notepad {
    /// The variables that have no value, each with the line that failed to give it one.
    failed: HashMap<u32, usize>,
}

impl Notepad {
    /// Runs a statement, unless the user has stopped it before.
    pub fn answer(
        &mut self,
        session: &mut Session,
        source: &Arc<Source>,
        is_stopped: bool,
    ) -> Answer {
        session.set_echo(Echo::Silent);
        session.context().checks.notes.clear();
        let (mut answer, mut assigned) =
            (Answer::default(), assigned_name(source).map(String::from).into_iter().collect());
        let outcome = Capture::during(session, true, |session, capture| {
            let outcome = self.run(session, source, is_stopped, &mut assigned, &mut answer);
            for item in capture.take() {
                match item {
                    Item::Printed(text) | Item::Remark(text) => {
                        answer.text += &format!("\n{}", abbreviate(text.trim_end(), 2_000))
                    }
                    Item::Picture { svg, .. } => answer.svg = Some(svg),
                    _ => {}
                }
            }
            outcome
        });
        answer.text = answer.text.trim_start_matches('\n').to_owned();
        answer.error = outcome.err().and_then(|it| it.diagnostics().into_iter().next());
        if answer.error.is_some() {
            for name in
                assigned.iter().map(String::as_str).chain(assigned.is_empty().then_some("ans"))
            {
                self.failed.insert(session.set_global(name, Value::Unset), source.first_line);
            }
        }
        answer
    }

    fn run(
        &mut self,
        session: &mut Session,
        source: &Arc<Source>,
        is_stopped: bool,
        assigned: &mut Vec<String>,
        answer: &mut Answer,
    ) -> Result<(), Failure> {
        let refusal = |message: String| Err(Diagnostic::new(source.whole(), message).into());
        let script = session.compile(source, Names::OutsideFunctions, false)?;
        let (chunk, globals) = (&script.prototype.chunk, session.globals());
        let stored = chunk.code.iter().filter_map(|op| {
            if let Op::Store(Variable::Global(it)) = op { Some(*it) } else { None }
        });
        let stored: Vec<_> = stored.collect();
        assigned.extend(stored.iter().map(|&it| globals.name(it).to_owned()));
        let mut read = with_functions(chunk).into_iter().flat_map(|chunk| {
            chunk.code.iter().filter_map(|op| match *op {
                Op::Load(Variable::Global(global)) => Some(global),
                Op::Call(site) => chunk.calls[site as usize].callee.map(|it| it.1),
                _ => None,
            })
        });
        if let Some(global) = read
            .find(|it| self.failed.contains_key(it) && session.global(globals.name(*it)).is_none())
        {
            return refusal(format!(
                "this needs `{}`, from line {}",
                globals.name(global),
                self.failed[&global]
            ));
        } else if is_stopped {
            return refusal("this was stopped; change it to run it again".into());
        }
        let value = session.run(&script)?;
        let value = match assigned_name(source) {
            Some(name) if !script.ends_in_expression => {
                session.global(name).cloned().unwrap_or_default()
            }
            _ => value,
        };
        answer.svg = value.drawing();
        if answer.svg.is_none() && !matches!(value, Value::Nil) && !value.is_function() {
            let display = session.platform().display.clone();
            let digits = session.context().chosen_precision.get().map_or(DIGITS, |it| it as usize);
            let shown = show(&value, digits.max(DIGITS), display.as_ref(), session.context())?;
            answer.text = format!(
                "{}{}",
                if shown.rounded.is_some() { "≈ " } else { "" },
                abbreviate(&shown.text, 2_000)
            );
            session.report_notes(source, source.whole());
        } else if chunk.source.text.starts_with("assert(") {
            answer.text = "✓".into();
        }
        Ok(())
    }
}

/// The variable that a statement starts by assigning. It is known even if the rest cannot be read.
fn assigned_name(source: &Source) -> Option<&str> {
    let mut tokens = lex(&source.text, 0);
    let (name, sign) = (tokens.next()?, tokens.next()?);
    (name.kind == Kind::Name && matches!(sign.kind, Kind::Assign | Kind::Update))
        .then(|| source.slice(name.span))
}

//! Run-time errors and their wording.
//!
//! Arithmetic and builtins say what went wrong, the VM adds where, and the words are chosen here.
//! An error holds text and type names, never a value.

use std::rc::Rc;
use std::sync::Arc;
use std::{fmt, io};

use crate::base::{
    Binary, Diagnostic, Limit, Severity, Shortage, Source, Span, Stop, abbreviate, is_space,
    plural, with_article,
};
use crate::number::{Doubt, Note, NumberError, Verdict};

pub(crate) type Result<T> = std::result::Result<T, RuntimeError>;

/// A failure on its way out of the VM.
#[derive(Debug)]
pub(crate) struct RuntimeError(Box<Details>);

// Every fallible instruction returns this type, even when it succeeds.
const _: () = assert!(size_of::<RuntimeError>() == size_of::<usize>());

type Fix = fn([&str; 3]) -> String;

#[derive(Debug)]
struct Details {
    fault: Fault,
    help: Option<String>,
    /// Makes the help from the failing operator and its operands, as they are written.
    fix: Option<Fix>,
    quoting: Option<String>,
    /// The failing instruction, then each call that led to it.
    trace: Vec<Location>,
    /// The line of input that the code was run for.
    input_line: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Location {
    pub function: Rc<str>,
    pub source: Arc<Source>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Fault {
    Number(NumberError),
    Limit(Limit),
    Stop(Stop),
    /// The stepper has stopped the VM between two instructions.
    Paused,
    WrongType {
        expected: &'static str,
        found: &'static str,
    },
    Operands {
        operator: Binary,
        left: &'static str,
        right: &'static str,
    },
    NotACondition {
        found: &'static str,
    },
    NotCallable {
        found: &'static str,
    },
    ArgumentCount {
        function: String,
        least: usize,
        most: usize,
        given: usize,
    },
    OutOfRange {
        index: String,
        kind: &'static str,
        length: String,
    },
    /// What a script's `error`, or one particular builtin, has to say.
    Message(String),
    Output(io::Error),
    Exit(u8),
}

/// How many different frames a call stack shows at each end.
const FRAMES_AT_EACH_END: usize = 8;

impl RuntimeError {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Fault::Message(message.into()).into()
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub fn hint(self, help: &str) -> Self {
        self.help(help.to_owned())
    }

    pub fn fix(mut self, fix: Fix) -> Self {
        self.0.fix = Some(fix);
        self.help(fix(["a", "+", "b"]))
    }

    /// Gives help in which `‹operand›` stands for the code of the instruction's operand.
    pub fn quoting(mut self, help: &str) -> Self {
        self.0.quoting = Some(help.to_owned());
        self.help(help.replace("‹operand›", "x"))
    }

    /// For an error of `to` that another operator has met.
    pub fn unquoted(mut self) -> Self {
        self.0.quoting = None;
        self
    }

    /// Words the fix, given the spans of the code up to the operator that failed.
    pub fn name_operands(&mut self, source: &Source, spans: &[Span]) {
        if let (Some(help), &[.., operand, whole]) = (self.0.quoting.take(), spans)
            && operand.start < whole.end
            && whole.start <= operand.end
        {
            // A group's brackets have no instruction, so they are outside the operand's span.
            let before = source.text.get(whole.range().start..operand.range().start).unwrap_or("");
            if before.chars().all(|it| is_space(it) || it == '(') {
                self.0.help =
                    Some(help.replace("‹operand›", &abbreviate(source.slice(operand), 80)));
            }
        }
        let (Some(fix), &[.., right, whole]) = (self.0.fix.take(), spans) else { return };
        // The last instruction of an `if` is not all of that operand.
        let after = source.text.get(right.range().end..whole.range().end).unwrap_or("");
        if after.contains('}') {
            return;
        }
        let before = source.text.get(whole.range().start..right.range().start).unwrap_or("");
        let before = before.trim_end_matches(|it| is_space(it) || "(=".contains(it));
        let Some(sign) = before.chars().next_back().filter(char::is_ascii_punctuation) else {
            return;
        };
        let [left, right] = [&before[..before.len() - 1], source.slice(right)]
            .map(|side| abbreviate(side.trim(), 40))
            .map(|it| if it.contains(['+', '-']) { format!("({it})") } else { it });
        self.0.help = Some(fix([&left, &sign.to_string(), &right]));
    }

    #[cfg(feature = "cli")]
    pub fn on_input_line(mut self, line: usize) -> Self {
        self.0.input_line = Some(line);
        self
    }

    pub fn fault(&self) -> &Fault {
        &self.0.fault
    }

    pub fn is_catchable(&self) -> bool {
        !matches!(
            self.0.fault,
            Fault::Number(NumberError::Unchecked(_) | NumberError::Untraceable)
                | Fault::Stop(_)
                | Fault::Paused
                | Fault::Output(_)
                | Fault::Exit(_)
        )
    }

    /// Whether this is the stepper's pause, and no call has yet been abandoned for it.
    pub fn is_fresh_pause(&self) -> bool {
        matches!(self.0.fault, Fault::Paused) && self.0.trace.is_empty()
    }

    /// Records a place that the error passed through while unwinding.
    pub fn passed(&mut self, location: Location) {
        self.0.trace.push(location);
    }

    pub fn to_diagnostic(&self) -> Diagnostic {
        let Details { fault, help, trace, input_line, .. } = &*self.0;
        Diagnostic {
            message: input_line.map_or_else(
                || fault.to_string(),
                |line| format!("{fault}, for line {line} of the input"),
            ),
            source: trace.first().map(|location| Arc::clone(&location.source)),
            span: trace.first().map_or_else(Span::default, |location| location.span),
            label: matches!(fault, Fault::Number(NumberError::DivisionByZero))
                .then(|| "the divisor here is 0".to_owned()),
            help: help.clone().or_else(|| match (fault, trace.first()) {
                (Fault::NotACondition { .. }, Some(place)) if place.source.is_assembly() => {
                    Some("compare it first, as `PUSH 0; NE` does".to_owned())
                }
                _ => fault.usual_fix(),
            }),
            calls: if trace.len() > 1 { call_stack(trace) } else { Vec::new() },
            severity: Severity::Error,
        }
    }
}

impl Note {
    pub fn to_diagnostic(&self) -> Diagnostic {
        let error = RuntimeError::from(NumberError::Unchecked(self.doubt)).to_diagnostic();
        let (source, span) = self.place.clone().unzip();
        let message = match self.doubt {
            Doubt::Tie { places } => {
                format!("these agree to {places} places; taken as equal, but not proved")
            }
            Doubt::TooLong => "too long to check from here on; later digits may be wrong".into(),
            Doubt::Unsettled(_) => format!("{}; the other roots are", error.message),
            Doubt::Untraceable | Doubt::Sampled(_) => {
                format!("{}; the answer is from samples, and may be wrong", error.message)
            }
        };
        Diagnostic {
            severity: Severity::Note,
            message,
            source,
            span: span.unwrap_or_default(),
            ..error
        }
    }
}

/// A line for each frame, with repeats folded and the middle of a long stack left out.
fn call_stack(trace: &[Location]) -> Vec<String> {
    let runs: Vec<_> =
        trace.chunk_by(|a, b| a.span == b.span && Arc::ptr_eq(&a.source, &b.source)).collect();
    let describe = |run: &&[Location]| {
        let Location { function, source, span } = &run[0];
        let (line, column) = source.position(span.start);
        let repeats = if run.len() > 1 { format!(" ({} times)", run.len()) } else { String::new() };
        format!("{function}, at {}:{line}:{column}{repeats}", source.name)
    };
    if runs.len() <= 2 * FRAMES_AT_EACH_END + 1 {
        return runs.iter().map(describe).collect();
    }
    let (innermost, rest) = runs.split_at(FRAMES_AT_EACH_END);
    let (middle, outermost) = rest.split_at(rest.len() - FRAMES_AT_EACH_END);
    let gap = format!("… {} more calls …", middle.iter().map(|run| run.len()).sum::<usize>());
    innermost.iter().map(describe).chain([gap]).chain(outermost.iter().map(describe)).collect()
}

fn is_number(type_name: &str) -> bool {
    matches!(type_name, "int" | "fraction" | "float")
}

impl Fault {
    fn usual_fix(&self) -> Option<String> {
        let fix = match *self {
            Self::Number(NumberError::NeedsDigits { needed, .. }) => {
                return Some(format!(
                    "call `precision({})` before computing the number",
                    needed + 5
                ));
            }
            Self::Number(NumberError::Unchecked(Doubt::TooLong)) => {
                "if approximate is fine, start from `float(…)`, which gets no note"
            }
            Self::Number(NumberError::Unchecked(Doubt::Untraceable)) => {
                "a proof needs a function that only calculates: no `print`, `random` or `try`, and \
                 no change to a variable outside it"
            }
            Self::Number(NumberError::Verdict(Verdict::NoRoot)) => {
                "`plot(f, a, b)` shows where the function comes near 0"
            }
            Self::Number(NumberError::NotInteger { .. }) => {
                "`//` divides to an int, and `round` or `floor` makes one"
            }
            Self::Stop(Stop::OutOfMemory(_)) => {
                "a variable keeps its memory until it is given another value, such as `nil`"
            }
            Self::Limit(Limit::CallDepth | Limit::CallbackDepth) => {
                "check that the recursion reaches its base case"
            }
            Self::NotACondition { found } if is_number(found) => "compare it, as in `x != 0`",
            Self::NotACondition { .. } => "compare it, as in `x != nil` or `len(x) > 0`",
            Self::NotCallable { found } if is_number(found) => {
                "to multiply, write `*` before the bracket"
            }
            Self::OutOfRange { .. } => {
                "indexes start at 0, and -1 is the last; `a..<b` leaves out its end"
            }
            Self::Operands { operator, left, right } => match (operator, [left, right]) {
                (Binary::Multiply, ["list", _] | [_, "list"]) => {
                    "write `fill(3, 0)` to repeat an item, or `map(xs, x => 2x)` to scale a list; \
                     `dot` multiplies vectors and matrices"
                }
                (Binary::Multiply, ["string", _] | [_, "string"]) => {
                    "write `repeat(text, 3)` to repeat text, or `number(text)` to read a number"
                }
                (_, ["date", _] | [_, "date"]) if is_number(left) || is_number(right) => {
                    "`2024-12-25` is a date; to subtract, put spaces round each `-`"
                }
                (Binary::Add, ["list", _]) => "`push(xs, item)` adds an item",
                (Binary::Modulo, ["string", _]) => "format with an f-string: `f\"{x:.2}\"`",
                (Binary::BitAnd | Binary::BitOr | Binary::BitXor, ["bool", _]) => {
                    "conditions are joined with `and`, `or` and `!=`"
                }
                (_, ["string", _] | [_, "string"]) => {
                    "`number(text)` reads a number, and `str(x)` or `f\"{x}\"` makes text"
                }
                (_, ["function", _] | [_, "function"]) => {
                    "a function is called with brackets, as in `sqrt(2)` or `today()`; if this is \
                     meant to be a variable, assign it first"
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(fix.to_owned())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(error) => error.fmt(f),
            Self::Limit(limit) => limit.fmt(f),
            Self::Stop(stop) => stop.fmt(f),
            Self::Paused => f.write_str("paused"),
            Self::WrongType { expected, found } => {
                write!(f, "expected {expected}, found {}", with_article(found))
            }
            Self::Operands { operator, left, right } => write!(
                f,
                "`{}` cannot take {} and {}",
                operator.symbol().replace('_', " "),
                with_article(left),
                with_article(right)
            ),
            Self::NotACondition { found } => write!(
                f,
                "a condition must be `true` or `false`, but this is {}",
                with_article(found)
            ),
            Self::NotCallable { found } => {
                write!(f, "{} is not a function, so it cannot be called", with_article(found))
            }
            Self::ArgumentCount { function, least, most, given } => {
                let wanted = match *most {
                    usize::MAX => format!("at least {}", plural(*least, "argument")),
                    _ if most == least => plural(*least, "argument"),
                    _ => format!("{least} to {most} arguments"),
                };
                write!(f, "`{function}` takes {wanted}, but was given {given}")
            }
            Self::OutOfRange { index, kind, length } => write!(
                f,
                "index {index} is out of range for {} of length {length}",
                with_article(kind)
            ),
            Self::Message(message) => f.write_str(message),
            Self::Output(error) => write!(f, "cannot write the output: {}", io_reason(error)),
            Self::Exit(status) => write!(f, "the script exited with status {status}"),
        }
    }
}

/// The system's words for an error, without its number.
pub(crate) fn io_reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(reason, _)| reason.to_lowercase())
}

impl From<Fault> for RuntimeError {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self(Box::new(Details {
            fault,
            help: None,
            fix: None,
            quoting: None,
            trace: Vec::new(),
            input_line: None,
        }))
    }
}

impl From<NumberError> for RuntimeError {
    #[cold]
    fn from(error: NumberError) -> Self {
        Self::from(match error {
            NumberError::Limit(limit) => Fault::Limit(limit),
            NumberError::Stop(stop) => Fault::Stop(stop),
            other => Fault::Number(other),
        })
    }
}

impl From<Limit> for RuntimeError {
    fn from(limit: Limit) -> Self {
        Fault::Limit(limit).into()
    }
}

impl From<Stop> for RuntimeError {
    fn from(stop: Stop) -> Self {
        Fault::Stop(stop).into()
    }
}

impl From<Shortage> for RuntimeError {
    fn from(shortage: Shortage) -> Self {
        Stop::from(shortage).into()
    }
}

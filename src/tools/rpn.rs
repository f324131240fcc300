//! The RPN calculator, whose stack lasts from one line to the next. The REPL and the shell share it.
//!
//! It does the words that concern the whole stack itself. Any other word is compiled by
//! `notation::lower_on_stack`, as a function of the top few values.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::{Diagnostic, Source, Span, abbreviate, is_space};
use crate::builtins;
use crate::bytecode::{Op, Variable};
use crate::learn::notation;
use crate::number::Number;
use crate::session::{Failure, Names, Session};
use crate::value::{Args, Location, Quantity, RuntimeError, Value, print};

/// No word takes more values than this many for each of its bytes.
const REACH: usize = 4;

#[rustfmt::skip]
const FROM_DC: &[(&str, &str)] = &[
    ("d", "`dup`; the unit is `days`"), ("r", "`swap`"), ("c", "`clear`"), ("v", "`sqrt`"), ("z", "`depth`"),
    ("k", "the option `--precision`"), ("f", "nothing, since the stack is always shown"),
];

/// These take the whole stack, unless a list is on top.
const OF_THE_STACK: [&str; 7] = ["sum", "product", "mean", "median", "mode", "stdev", "variance"];

#[derive(Clone)]
enum Word {
    Written(Arc<Source>, Span),
    /// As in Forth, a definition keeps the meanings that its words had when it was made.
    Defined(usize),
}

#[derive(Default)]
pub(crate) struct Rpn {
    /// Bottom first.
    pub stack: Vec<Value>,
    /// The variables that the last line has stored.
    pub stored: Vec<String>,
    definitions: Vec<Vec<Word>>,
    names: HashMap<String, usize>,
    /// The `:` of a definition that has had no `;` yet, its name, and its words.
    open: Option<(Diagnostic, Option<String>, Vec<Word>)>,
}

/// What spaces divide. A `;` is a word even without them.
fn words(source: &Source) -> impl Iterator<Item = Span> {
    let code = source.text.split('#').next().unwrap_or("");
    let apart = code.split(is_space).flat_map(|word| {
        <[_; 2]>::from(word.split_at(word.strip_suffix(';').unwrap_or(word).len()))
    });
    apart.filter(|it| !it.is_empty()).map(move |word| {
        let start = word.as_ptr().addr() - code.as_ptr().addr();
        Span::new(start..start + word.len())
    })
}

/// The fixes for `1/3` and `15%`, which postfix with no spaces would take apart.
fn two_readings(word: &str) -> Option<String> {
    match word.split_once(['/', '%']).filter(|it| Number::is_well_formed(it.0))? {
        (number, "") if word.ends_with('%') => Some(format!(
            "write `{number} 100 /` for the percentage, or `{number} %` for a remainder"
        )),
        (above, below) if word.contains('/') && Number::is_well_formed(below) => {
            Some(format!("write `{above} {below} /` for the fraction, or `{above} / {below}`"))
        }
        _ => None,
    }
}

impl Rpn {
    pub fn line(&mut self, session: &mut Session, source: &Arc<Source>) -> Result<(), Failure> {
        self.stored.clear();
        // The textbook's `x 5 =` is one expression.
        if self.open.is_none()
            && words(source).last().is_some_and(|it| {
                source.slice(it).ends_with(['=', '＝'])
                    && !source.slice(it).ends_with("==")
                    && !source.slice(it).contains(['<', '>', '!'])
            })
        {
            return self.compile_and_run(session, source, source.whole());
        }
        for span in words(source) {
            let text = source.slice(span);
            let error = |message: &str| {
                Diagnostic::new(span, message)
                    .help("a word is defined as in `: square dup * ;`")
                    .within(source)
            };
            let word = self
                .names
                .get(text)
                .map_or_else(|| Word::Written(Arc::clone(source), span), |&it| Word::Defined(it));
            match (text, &mut self.open) {
                (":", None) => {
                    self.open = Some((error("this definition has no `;`"), None, Vec::new()))
                }
                (";", Some((_, Some(name), body))) => {
                    self.names.insert(std::mem::take(name), self.definitions.len());
                    self.definitions.push(std::mem::take(body));
                    self.open = None;
                }
                (":" | ";", _) => return Err(error("this is out of place").into()),
                (_, Some((_, None, _))) if Number::is_well_formed(text) => {
                    return Err(error("a number cannot name a word").into());
                }
                (_, Some((_, name @ None, _))) => *name = Some(text.to_owned()),
                (_, Some((.., body))) => body.push(word),
                (_, None) => self.run(session, word)?,
            }
        }
        Ok(())
    }

    /// Drops a definition that is unfinished, and says so.
    pub fn finish(&mut self) -> Result<(), Failure> {
        self.open.take().map_or(Ok(()), |open| Err(open.0.into()))
    }

    fn run(&mut self, session: &mut Session, word: Word) -> Result<(), Failure> {
        let mut waiting = vec![word];
        while let Some(word) = waiting.pop() {
            match word {
                Word::Defined(index) => {
                    session.context().budget.step().map_err(RuntimeError::from)?;
                    waiting.extend(self.definitions[index].iter().rev().cloned());
                }
                Word::Written(source, span) => match self.own_word(session, source.slice(span)) {
                    Ok(true) => {}
                    Ok(false) => self.compile_and_run(session, &source, span)?,
                    Err(mut error) => {
                        error.passed(Location { function: "main".into(), source, span });
                        return Err(error.into());
                    }
                },
            }
        }
        Ok(())
    }

    fn top(&self, word: &str) -> Result<&Value, RuntimeError> {
        self.stack.last().ok_or_else(|| {
            RuntimeError::new(format!(
                "too few operands: `{}` needs 1, and the stack holds 0",
                abbreviate(word, 30)
            ))
        })
    }

    /// Says whether the word is one of those that need no compiling.
    fn own_word(&mut self, session: &mut Session, word: &str) -> Result<bool, RuntimeError> {
        let is_free = |session: &Session, name: &str| session.global(name).is_none();
        let value = match word {
            "clear" => {
                self.stack.clear();
                return Ok(true);
            }
            _ if !is_free(session, word) => return Ok(false),
            // In dc `d` is `dup`, and to take it for days would give a wrong answer.
            _ if let Some((_, ours)) = FROM_DC.iter().find(|it| it.0 == word) => {
                return Err(RuntimeError::new(format!("`{word}` is not defined"))
                    .help(format!("for dc's `{word}`, write {ours}")));
            }
            "depth" => self.stack.len().into(),
            "p" => {
                let context = session.context().unlimited();
                return print(
                    session.platform(),
                    std::slice::from_ref(self.top(word)?),
                    ["", "\n"],
                    &context,
                )
                .map(|()| true);
            }
            _ if let Some(fixes) = two_readings(word) => {
                let message = format!(
                    "`{}` is ambiguous: it could be one number, or several words",
                    abbreviate(word, 30)
                );
                return Err(RuntimeError::new(message).help(fixes));
            }
            _ if word.starts_with(char::is_alphabetic)
                && let Some(builtin) =
                    builtins::find(word).filter(|it| OF_THE_STACK.contains(&it.name))
                && self.stack.last().is_none_or(|it| it.length().is_none()) =>
            {
                let all = [Value::from(self.stack.clone())];
                let result = builtin.run(Args::new(&all, &[], session.context()))?;
                self.stack.clear();
                result
            }
            _ if let Some(name) =
                word.strip_prefix('=').filter(|it| crate::syntax::token::is_name(it)) =>
            {
                session.set_global(name, self.top(word)?.clone());
                self.stack.pop();
                self.stored.push(name.to_owned());
                return Ok(true);
            }
            _ if !word.contains('/')
                && !word.starts_with('+')
                && let Some(number) = Number::parse(word, session.context())? =>
            {
                number.into()
            }
            // `5km`, `$5`, or the `km` of `5 km`
            _ => {
                let (sign, rest) = word.split_at(
                    word.find(|it: char| it.is_ascii_alphanumeric() || "-.".contains(it))
                        .unwrap_or(0),
                );
                let digits = rest.strip_prefix('-').unwrap_or(rest);
                let length = digits
                    .starts_with(|it: char| it.is_ascii_digit() || it == '.')
                    .then(|| crate::syntax::token::number_length(digits));
                let (number, name) =
                    match length.map(|it| rest.split_at(it + rest.len() - digits.len())) {
                        Some((number, "")) => (number, sign),
                        Some(parts) if sign.is_empty() => parts,
                        _ => ("", word),
                    };
                let is_taken = !is_free(session, name)
                    || (number.is_empty() && (builtins::find(name).is_some() || name == "$"));
                let Some(unit) = session.unit(name).filter(|_| !is_taken).map(std::rc::Rc::new)
                else {
                    return Ok(false);
                };
                let context = session.context();
                match Number::parse(number, context)? {
                    Some(number) => Quantity::attach(&number.into(), &unit, context)?,
                    None if !number.is_empty() => return Ok(false),
                    None => {
                        let top = self.top(word)?;
                        let value = if top.is_numeric() {
                            Quantity::attach(top, &unit, context)
                        } else {
                            top.convert(&crate::units::Target::Unit(unit), context)
                        }?;
                        self.stack.pop();
                        value
                    }
                }
            }
        };
        self.stack.push(value);
        Ok(true)
    }

    fn compile_and_run(
        &mut self,
        session: &mut Session,
        source: &Arc<Source>,
        span: Span,
    ) -> Result<(), Failure> {
        let depth = self.stack.len().min(REACH * span.range().len());
        let code = session.lower(Names::All, |globals, context| {
            notation::lower_on_stack(source, span, depth, globals, context)
                .map_err(|error| vec![error.within(source)])
        })?;
        let kept = self.stack.len() - depth;
        let left =
            session.call(&code, &self.stack[kept..])?.to_vec(&session.context().unlimited())?;
        self.stack.truncate(kept);
        self.stack.extend(left.into_iter().filter(|it| !matches!(it, Value::Nil)));
        for op in &code.chunk.code {
            if let Op::Store(Variable::Global(global)) = *op {
                self.stored.push(session.globals().name(global).to_owned());
            }
        }
        Ok(())
    }
}

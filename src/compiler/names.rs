//! Checks on global names, which must wait until a script and its imports are all compiled.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::bytecode::Globals;
use crate::diagnostic::{Diagnostic, abbreviate, did_you_mean};
use crate::limits;
use crate::source::{Source, Span};
use crate::units::{self, Term};

/// What the checks need to know about the builtins.
pub(crate) trait Known {
    fn names(&self) -> Vec<&'static str>;
    fn is_builtin(&self, name: &str) -> bool;
    fn is_constant(&self, name: &str) -> bool;
    /// Whether the builtin does nothing but return a value.
    fn only_returns(&self, name: &str) -> bool;
}

/// A call that is a mistake if it turns out to call the builtin.
#[derive(Clone, Copy)]
pub(super) enum Suspicion {
    UnusedResult,
    LogWithoutBase,
    /// `lib.name`, which must be one that the file assigns.
    Member,
    /// These two are mistakes if the name is a variable: the `m` of `0.5 m * v`, and of `6 / 2m`.
    UnitBesideOperator,
    UnitAfterOperator,
    /// So is this: a function assigns a local of the same name, and never reads it.
    UnreadLocal,
}

pub(super) fn unread_local(span: Span, name: &str) -> Diagnostic {
    let message = format!("this has no effect: it makes a new `{name}`, which nothing reads");
    Diagnostic::new(span, message).help(format!(
        "a name that a function assigns is local to it; to change the `{name}` outside, write \
         `outer {name}` first"
    ))
}

impl Suspicion {
    pub fn unit_or_variable(self, source: &Arc<Source>, span: Span, name: &str) -> Diagnostic {
        let written = abbreviate(source.slice(span), 40);
        let (before, after) = written.rsplit_once(name).unwrap_or((&written, ""));
        let word = Term::named(name).and_then(Term::word).filter(|word| word != name);
        let unit = word.map_or("rename the variable".to_owned(), |word| {
            format!("write `{before}{word}{after}`")
        });
        let product = match (self, before.strip_suffix(['*', '/'])) {
            (Self::UnitAfterOperator, _) => "use `*` and brackets".to_owned(),
            (_, Some(first)) => {
                format!("write `({first}) {} {name}{after}`", &before[first.len()..])
            }
            (_, None) => format!("write `{}*{name}{after}`", before.trim_end()),
        };
        Diagnostic::new(span, format!("this is ambiguous: `{name}` is both a unit and a variable"))
            .help(format!("for the variable, {product}; for the unit, {unit}"))
            .within(source)
    }
}

/// What the REPL says about how it read an entry.
#[derive(Clone)]
pub(crate) struct Remark {
    pub text: String,
    pub is_said_once: bool,
}

struct Place {
    source: Arc<Source>,
    span: Span,
}

struct Read {
    place: Place,
    /// The variables of the function that it is in.
    locals: Option<Rc<[Rc<str>]>>,
}

/// Where each global is first read and first assigned.
#[derive(Default)]
pub(crate) struct Usage {
    pub has_imports: bool,
    pub remarks: Vec<Remark>,
    reads: BTreeMap<u32, Read>,
    writes: BTreeMap<u32, Place>,
    suspects: Vec<(Suspicion, u32, Place)>,
    /// With imports, what each file does with each global.
    by_file: BTreeMap<u32, Vec<FileUse>>,
}

struct FileUse {
    source: Arc<Source>,
    written_at: Option<Span>,
    is_function: bool,
    is_read_in_function: bool,
    is_read: bool,
}

impl Place {
    fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    fn error(&self, message: String, help: Option<String>) -> Diagnostic {
        Diagnostic { help, ..Diagnostic::new(self.span, message).within(&self.source) }
    }
}

impl Usage {
    pub fn read(
        &mut self,
        global: u32,
        source: &Arc<Source>,
        span: Span,
        locals: Option<&Rc<[Rc<str>]>>,
    ) {
        if let Some(file) = self.file_use(global, source) {
            file.is_read = true;
            file.is_read_in_function |= locals.is_some();
        }
        // A read at the top level is checked in more cases, so it takes the place of one in a function.
        if self
            .reads
            .get(&global)
            .is_none_or(|earlier| earlier.locals.is_some() && locals.is_none())
        {
            self.reads
                .insert(global, Read { place: Place::new(source, span), locals: locals.cloned() });
        }
    }

    pub fn write(&mut self, global: u32, source: &Arc<Source>, span: Span, is_function: bool) {
        if let Some(file) = self.file_use(global, source) {
            file.written_at.get_or_insert(span);
            file.is_function |= is_function;
        }
        self.writes.entry(global).or_insert_with(|| Place::new(source, span));
    }

    fn file_use(&mut self, global: u32, source: &Arc<Source>) -> Option<&mut FileUse> {
        (self.has_imports && global != Globals::ANS).then_some(())?;
        let files = self.by_file.entry(global).or_default();
        if files.last().is_none_or(|last| !Arc::ptr_eq(&last.source, source)) {
            files.push(FileUse {
                source: Arc::clone(source),
                written_at: None,
                is_function: false,
                is_read_in_function: false,
                is_read: false,
            });
        }
        files.last_mut()
    }

    /// The names by which one file would change, probably by accident, what another works out.
    pub fn clashes(
        &self,
        main: &Arc<Source>,
        globals: &Globals,
        known: &dyn Known,
    ) -> Vec<Diagnostic> {
        let clash = |(&global, files): (&u32, &Vec<FileUse>)| {
            let name = globals.plain_name(global);
            let (own, span) = files.iter().find_map(|it| Some((it, it.written_at?)))?;
            let mut others = files.iter().filter(|it| !Arc::ptr_eq(&it.source, &own.source));
            let (other, does) = match others.clone().find(|it| it.written_at.is_some()) {
                Some(other) if own.is_read_in_function || other.is_read_in_function => {
                    (other, "defines it too")
                }
                None if Arc::ptr_eq(&own.source, main)
                    && (known.is_constant(name) || (own.is_function && known.is_builtin(name))) =>
                {
                    (others.find(|it| it.is_read)?, "uses the builtin of that name")
                }
                _ => return None,
            };
            let message = format!("`{name}` is defined here, and {} {does}", other.source.name);
            let help = format!(
                "rename one, or write `import \"…\" as lib` and call that file's own `lib.{name}`"
            );
            Some(Place::new(&own.source, span).error(message, Some(help)))
        };
        self.by_file.iter().filter_map(clash).take(limits::SYNTAX_ERRORS).collect()
    }

    pub(super) fn suspect(
        &mut self,
        suspicion: Suspicion,
        global: u32,
        source: &Arc<Source>,
        span: Span,
    ) {
        self.suspects.push((suspicion, global, Place::new(source, span)));
    }

    fn add_remark(&mut self, text: String, is_said_once: bool) {
        if self.remarks.len() < limits::SYNTAX_ERRORS {
            self.remarks.push(Remark { text, is_said_once });
        }
    }

    pub(super) fn remark(&mut self, text: String) {
        self.add_remark(text, false);
    }

    pub(super) fn note_variable_for(&mut self, name: &str, other_meaning: &str) {
        self.add_remark(format!("`{name}` here is your variable, and not {other_meaning}"), true);
    }

    pub fn written(&self) -> impl Iterator<Item = u32> {
        self.writes.keys().copied()
    }

    pub fn is_read(&self, global: u32) -> bool {
        self.reads.contains_key(&global)
    }

    pub(super) fn is_assigned(&self, global: u32, globals: &Globals) -> bool {
        globals.is_assigned(global) || self.writes.contains_key(&global)
    }

    /// The names that nothing defines; `in_functions` includes those in functions' bodies.
    pub fn undefined(
        &self,
        globals: &Globals,
        known: &dyn Known,
        in_functions: bool,
    ) -> Vec<Diagnostic> {
        let is_undefined = |global: u32| {
            !self.is_assigned(global, globals) && !known.is_builtin(globals.plain_name(global))
        };
        let reads = self.reads.iter().filter(|(global, read)| {
            is_undefined(**global) && (in_functions || read.locals.is_none())
        });
        let report = |(index, (&global, read)): (usize, (&u32, &Read))| {
            let name = globals.plain_name(global);
            let assigned = (0..)
                .zip(globals.names())
                .filter(|(other, _)| self.is_assigned(*other, globals))
                .map(|(_, name)| name);
            let variables = assigned
                .chain(read.locals.iter().flat_map(|locals| locals.iter()))
                .map(|name| &**name);
            // Each suggestion looks at every name, so a flood of errors goes without.
            let help = (index < limits::SYNTAX_ERRORS)
                .then(|| Self::suggest(name, variables.chain(known.names())))
                .flatten();
            read.place.error(format!("`{name}` is not defined"), help)
        };
        reads.enumerate().map(report).collect()
    }

    /// What an undefined name may have been meant to be.
    pub fn suggest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
        let ours = match name {
            "True" => "true",
            "False" => "false",
            "None" | "null" | "NULL" => "nil",
            "append" => "push",
            "length" | "size" => "len",
            "top" => "peek",
            "sorted" => "sort",
            "reversed" => "reverse",
            "strip" => "trim",
            "range" => "0..<n",
            "pow" => "a^b",
            "mod" => "a % b",
            "comb" | "binomial" => "choose",
            "avg" | "average" => "mean",
            "arcsin" | "arccos" | "arctan" => &name.replacen("arc", "a", 1),
            "std" | "sd" | "stddev" | "std_dev" => "stdev",
            "var" => "variance",
            "fact" | "factorial" => "n!",
            "prod" => "product",
            "lg" => "log10",
            "deque" => "queue",
            "heapq" | "heappush" | "heappop" => "heap",
            "dict" => "{}",
            "Infinity" | "infinity" => "inf",
            "last" | "_" => "ans",
            "quit" | "halt" => "exit()",
            "println" | "printf" => "print",
            "elif" => "else if",
            "math" | "Math" => {
                return Some(
                    "the functions and constants need no prefix: `sqrt(2)`, `pi`".to_owned(),
                );
            }
            "console" => "print(…)",
            "help" => return Some("in the REPL, write `:help` or `:help NAME`".to_owned()),
            _ if let Some(factor) =
                name.strip_prefix('x').filter(|rest| rest.parse::<u64>().is_ok_and(|n| n > 2)) =>
            {
                return did_you_mean(name, candidates)
                    .or(Some(format!("to multiply, write `* {factor}`")));
            }
            _ if Term::named(name).is_some() => {
                let unit =
                    format!("as a unit it follows a number and a space, as in `2 {name}`, or `to`");
                return did_you_mean(name, candidates).or(Some(unit));
            }
            _ => {
                return did_you_mean(name, candidates).or_else(|| {
                    Some(format!("as a unit, {}", units::advice(name).filter(|_| name.len() > 1)?))
                });
            }
        };
        Some(format!("did you mean `{ours}`?"))
    }

    /// The suspects that turn out to be mistakes.
    pub fn refused_calls(&self, globals: &Globals, known: &dyn Known) -> Vec<Diagnostic> {
        let applies = |(suspicion, global, _): &&(Suspicion, u32, Place)| {
            use Suspicion::*;
            let needs_variable =
                matches!(suspicion, UnitBesideOperator | UnitAfterOperator | UnreadLocal);
            self.is_assigned(*global, globals) == needs_variable
        };
        let refusal = |(suspicion, global, place): &(Suspicion, u32, Place)| {
            let name = globals.plain_name(*global);
            let (message, help) = match suspicion {
                Suspicion::UnitBesideOperator | Suspicion::UnitAfterOperator => {
                    return Some(suspicion.unit_or_variable(&place.source, place.span, name));
                }
                Suspicion::UnreadLocal => {
                    return Some(unread_local(place.span, name).within(&place.source));
                }
                Suspicion::Member => {
                    let prefix = globals.name(*global).strip_suffix(name).unwrap_or_default();
                    let members =
                        self.writes.keys().filter_map(|it| globals.name(*it).strip_prefix(prefix));
                    let message = format!("the imported file does not define `{name}`");
                    return Some(place.error(message, did_you_mean(name, members)));
                }
                Suspicion::LogWithoutBase => (
                    "`log` with no base is ambiguous".to_owned(),
                    "write `ln(x)`, `log10(x)` or `log(x, base)`".to_owned(),
                ),
                Suspicion::UnusedResult if known.only_returns(name) => (
                    format!(
                        "this has no effect: `{name}` only returns a value, which goes nowhere"
                    ),
                    format!("`print` the value, or assign it: `x = {name}(x)`"),
                ),
                Suspicion::UnusedResult => return None,
            };
            Some(place.error(message, Some(help)))
        };
        self.suspects
            .iter()
            .filter(applies)
            .filter_map(refusal)
            .take(limits::SYNTAX_ERRORS)
            .collect()
    }

    /// Those of bc's settings that are assigned here, and have not been before. Ignoring `scale` only
    /// gives more digits, so that is a warning.
    pub fn bc_settings(&self, globals: &Globals) -> impl Iterator<Item = (u32, Diagnostic)> {
        let warning = |(&global, place): (&u32, &Place)| {
            let name = globals.name(global);
            let help = match name {
                _ if globals.is_assigned(global) => return None,
                "scale" => {
                    "division is exact here; `precision(n)` sets the digits shown, and `round(x, \
                     n)` rounds to n places"
                }
                "ibase" => "write `0xff`, `0b101`, `0o17` or `number(\"zz\", 36)`",
                "obase" => "write `hex(n)`, `bin(n)`, `oct(n)` or `base(n, radix)`",
                _ => return None,
            };
            let error = place.error(
                format!(
                    "`{name}` is set but never read: it is a setting in bc, and does nothing here"
                ),
                Some(help.to_owned()),
            );
            Some((global, if name == "scale" { error.warning() } else { error }))
        };
        self.writes.iter().filter_map(warning)
    }
}

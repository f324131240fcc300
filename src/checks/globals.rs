//! Checks on the global names of a whole program.

use std::sync::Arc;

use crate::base::{Diagnostic, MOST_ERRORS, Source, Span, did_you_mean};
use crate::builtins;
use crate::bytecode::Globals;
use crate::resolver::{Usage, Use};
use crate::units::{Unit, Vocabulary, spellings};

fn error(file: &Use, span: Span, message: String, help: Option<String>) -> Diagnostic {
    Diagnostic { help, ..Diagnostic::new(span, message).within(&file.source) }
}

/// The names that nothing defines; `in_functions` includes those in functions' bodies.
pub(crate) fn undefined(usage: &Usage, globals: &Globals, in_functions: bool) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (&global, files) in &usage.0 {
        let name = globals.plain_name(global);
        if usage.is_assigned(global, globals) || builtins::find(name).is_some() {
            continue;
        }
        let outside = files.iter().find_map(|it| Some((it, it.read?, &[][..])));
        let inside = files.iter().filter(|_| in_functions).find_map(|it| {
            it.read_in_function.as_ref().map(|(span, locals)| (it, *span, &**locals))
        });
        let Some((file, span, locals)) = outside.or(inside) else { continue };
        let assigned = (0..).zip(globals.names()).filter(|it| usage.is_assigned(it.0, globals));
        let variables = assigned.map(|it| it.1).chain(locals).map(|name| &**name);
        let candidates = variables.chain(builtins::all().map(|builtin| builtin.name));
        // Each suggestion looks at every name, so a flood of errors goes without.
        let help = if errors.len() < MOST_ERRORS { suggest(name, candidates) } else { None };
        errors.push(error(file, span, format!("`{name}` is not defined"), help));
    }
    errors
}

/// What an undefined name may have been meant to be.
pub(crate) fn suggest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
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
        "comb" | "binomial" | "nCr" => "choose",
        "normcdf" | "pnorm" => "normal_cdf",
        "avg" => "mean",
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
            return Some("the functions and constants need no prefix: `sqrt(2)`, `pi`".to_owned());
        }
        "console" => "print(…)",
        "h" => return Some(
            "assign it first; for an hour, write `1 h`, and for the physical constant, `planck`"
                .to_owned(),
        ),
        "c" | "G" | "g" | "R" | "k" => {
            let constant = match name {
                "c" => "speed_of_light",
                "G" => "gravitational_constant",
                "g" => "standard_gravity",
                "R" => "gas_constant",
                _ => "boltzmann",
            };
            return Some(format!("assign it first; for the physical constant, write `{constant}`"));
        }
        "help" => return Some("in the REPL, write `:help` or `:help NAME`".to_owned()),
        _ if let Some(factor) =
            name.strip_prefix('x').filter(|rest| rest.parse::<u64>().is_ok_and(|n| n > 2)) =>
        {
            return did_you_mean(name, candidates)
                .or(Some(format!("to multiply, write `* {factor}`")));
        }
        _ if spellings::is_ambiguous(name) && name.len() > 1 => {
            return Some(format!("as a unit, {}", spellings::advice(name)?));
        }
        _ if let Some(terms) = Vocabulary::default().terms(name, false) => {
            let unit = format!(
                "as a unit it follows a number or `to`; by itself, write `(1 {})`",
                Unit(terms)
            );
            return did_you_mean(name, candidates).or(Some(unit));
        }
        _ => {
            return did_you_mean(name, candidates).or_else(|| {
                Some(format!("as a unit, {}", spellings::advice(name).filter(|_| name.len() > 1)?))
            });
        }
    };
    Some(format!("did you mean `{ours}`?"))
}

/// The names by which one file would change, probably by accident, what another works out.
pub(crate) fn clashes(usage: &Usage, globals: &Globals, main: &Arc<Source>) -> Vec<Diagnostic> {
    let clash = |(global, own, span): (u32, &Use, Span)| {
        let name = globals.plain_name(global);
        let mut others = usage.of(global).iter().filter(|it| !Arc::ptr_eq(&it.source, &own.source));
        let (other, does) = match others.clone().find(|it| it.written.is_some()) {
            _ if global == Globals::ANS => return None,
            Some(other) if own.read_in_function.is_some() || other.read_in_function.is_some() => {
                (other, "defines it too")
            }
            None if Arc::ptr_eq(&own.source, main) => {
                let reader = others.find(|it| it.is_read())?;
                builtins::find(name).filter(|it| own.is_function || !it.is_function())?;
                (reader, "uses the builtin of that name")
            }
            _ => return None,
        };
        let message = format!("`{name}` is defined here, and {} {does}", other.source.name);
        let help = format!(
            "rename one, or write `import \"…\" as lib` and call that file's own `lib.{name}`"
        );
        Some(error(own, span, message, Some(help)))
    };
    usage.written().filter_map(clash).take(MOST_ERRORS).collect()
}

/// Those of bc's settings that are newly assigned, and not read. Ignoring `scale` only gives more
/// digits, so that is a warning.
pub(crate) fn bc_settings(usage: &Usage, globals: &Globals) -> Vec<(u32, Diagnostic)> {
    let complaint = |(global, file, span)| {
        let name = globals.name(global);
        let help = match name {
            _ if globals.is_assigned(global) || usage.is_read(global) => return None,
            "scale" => {
                "division is exact here; `precision(n)` sets the digits shown, and `round(x, n)` \
                 rounds to n places"
            }
            "ibase" => "write `0xff`, `0b101`, `0o17` or `number(\"zz\", 36)`",
            "obase" => "write `hex(n)`, `bin(n)`, `oct(n)` or `base(n, radix)`",
            _ => return None,
        };
        let message =
            format!("`{name}` is set but never read: it is a setting in bc, and does nothing here");
        let error = error(file, span, message, Some(help.to_owned()));
        Some((global, if name == "scale" { error.warning() } else { error }))
    };
    usage.written().filter_map(complaint).collect()
}

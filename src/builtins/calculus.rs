//! Equations, integrals and slopes. The methods are in `number::calculus`.

use crate::error::{Fault, Result, RuntimeError, with_article};
use crate::limits::Limit;
use crate::number::{self, Context, End, Number, NumberError, Sampler};
use crate::value::{Args, Builtin, Host, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::hosted("solve(f, guess)", solve)
        .doc("A real root of f near the guess.")
        .example("solve(x => cos(x) - x, 1)", "0.739085133215161"),
    Builtin::hosted("solve_all(f, a, b)", |host, args| {
        let (a, b) = (args.number(1)?, args.number(2)?);
        Ok(sampling(host, args, |sampler| sampler.all_roots(&a, &b))?.into_iter().collect())
    })
    .doc("The real roots of f that are found from a to b, in order.")
    .example("solve_all(x => x^2 - 49, -100, 100)", "[-7, 7]"),
    Builtin::hosted("integrate(f, a, b)", |host, args| {
        let end = |index: usize| {
            args[index]
                .infinite_sign()
                .map_or_else(|| args.number(index).map(End::At), |sign| Ok(End::Infinity(sign)))
        };
        let (from, to) = (end(1)?, end(2)?);
        Ok(sampling(host, args, |sampler| sampler.integrate(from, to))?.into())
    })
    .doc("The integral of f from a to b. An end may be `inf`, or a point where f has no value.")
    .example("integrate(x => exp(-x^2), -inf, inf)", "1.77245385090552"),
    Builtin::hosted("derivative(f, x)", |host, args| {
        let x = args.number(1)?;
        Ok(sampling(host, args, |sampler| sampler.slope(&x))?.into())
    })
    .doc("The slope of f at x.")
    .example("derivative(x => x^3, 2)", "12"),
];

/// `f(x)`; `None` where the arithmetic has no answer. Any other error is a mistake in `f`.
pub(super) fn value_at(
    host: &mut dyn Host,
    function: &Value,
    x: Number,
    context: &Context,
) -> Result<Option<Number>> {
    use NumberError::{DivisionByZero, Domain, NeedsDigits};
    match host.call(function, &[x.into()]) {
        Ok(y) if let Some(number) = y.as_number() => Ok(Some(number)),
        Ok(y) => y.as_real(context)?.as_number().map(Some).ok_or_else(|| {
            RuntimeError::new(format!(
                "the function must give a number, but gave {}",
                with_article(y.type_name())
            ))
            .hint("write an equation `a == b` as `a - b`, and divide a quantity by its unit")
        }),
        Err(error) => match error.fault() {
            Fault::Number(DivisionByZero | Domain(_) | NeedsDigits { .. })
            | Fault::Limit(Limit::FloatExponent | Limit::Angle) => Ok(None),
            _ => Err(error),
        },
    }
}

/// Runs a method on the function that is the first argument.
fn sampling<T>(
    host: &mut dyn Host,
    args: Args<'_>,
    method: impl FnOnce(&mut Sampler<'_>) -> number::Result<T>,
) -> Result<T> {
    let (function, mut mistake, mut has_value) = (args.function(0)?, None, false);
    let mut call = |x| match value_at(host, function, x, args.context) {
        Ok(y) => {
            has_value |= y.is_some();
            Ok(y)
        }
        // A method knows only the errors of arithmetic, so this one goes round it.
        Err(error) => {
            mistake = Some(error);
            Err(NumberError::Unsettled(""))
        }
    };
    let outcome = method(&mut Sampler::new(&mut call, args.context));
    match mistake {
        Some(error) => Err(error),
        None if !has_value && outcome.is_ok() => {
            Err(RuntimeError::new("the function has no value anywhere that was tried"))
        }
        None => Ok(outcome?),
    }
}

fn solve(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let guess = args.number(1)?;
    sampling(host, args, |sampler| sampler.root_near(&guess))?.map(Value::from).ok_or_else(|| {
        RuntimeError::new("no real root was found")
            .hint("`plot(f, a, b)` shows where the function comes near 0")
    })
}

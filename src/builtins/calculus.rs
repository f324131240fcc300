//! Equations, integrals, slopes and extremes. This takes off the units, and puts them back; the
//! methods are in `number::calculus`.

use std::cell::RefCell;

use crate::base::{Binary, Limit, with_article};
use crate::number::{self, Context, End, Number, NumberError, Problem};
use crate::value::{Args, Builtin, Fault, Host, Measure, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::calling("solve(f, guess)", |host, args| {
        let study = Study::new(host, args)?;
        let guess = study.place(1)?;
        Ok(study.x.value(study.run(1, |problem| problem.root_near(&guess))?))
    })
    .doc("The real root of f that is nearest to the guess.")
    .example("solve(x => cos(x) - x, 1)", "0.739085133215161"),
    Builtin::calling("solve_all(f, a, b)", |host, args| {
        let study = Study::new(host, args)?;
        let ends = study.ends()?;
        let roots = study.run(1, |problem| problem.all_roots(ends))?;
        Ok(roots.into_iter().map(|root| study.x.value(root)).collect())
    })
    .doc("Every real root of f from a to b, in order. An end may be `inf`.")
    .example("solve_all(x => x^2 - 49, -100, 100)", "[-7, 7]"),
    Builtin::calling("minimize(f, a, b)", |host, args| extreme(host, args, 1))
        .doc("The place from a to b where f is least; the first, if there are several.")
        .example("minimize(x => x^2 - 3x, 0, 5)", "1.5"),
    Builtin::calling("maximize(f, a, b)", |host, args| extreme(host, args, -1))
        .doc("The place from a to b where f is greatest; the first, if there are several.")
        .example("maximize(x => x * exp(-x), 0, inf)", "1"),
    Builtin::calling("integrate(f, a, b)", |host, args| {
        let study = Study::new(host, args)?;
        let ends = study.ends()?;
        let area = study.run(1, |problem| problem.integral(ends))?;
        study.x.combine(Binary::Multiply, study.y.borrow().value(area), args.context)
    })
    .doc("The integral of f from a to b. An end may be `inf`, or a point where f has no value.")
    .example("integrate(x => exp(-x^2), -inf, inf)", "1.77245385090552"),
    Builtin::calling("derivative(f, x)", |host, args| {
        let study = Study::new(host, args)?;
        let x = study.place(1)?;
        let slope = study.run(1, |problem| problem.slope(&x))?;
        study.x.combine(Binary::Divide, study.y.borrow().step(slope), args.context)
    })
    .doc("The slope of f at x.")
    .example("derivative(x => x^3, 2)", "12"),
];

fn extreme(host: &mut dyn Host, args: Args<'_>, sign: i64) -> Result<Value> {
    let study = Study::new(host, args)?;
    let ends = study.ends()?;
    Ok(study.x.value(study.run(sign, |problem| problem.lowest_place(ends))?))
}

/// What a call has given: `None` where the arithmetic has no answer. Any other error is a mistake.
fn given(result: Result<Value>) -> Result<Option<Value>> {
    use NumberError::{DivisionByZero, Domain, NeedsDigits, Verdict};
    result.map(Some).or_else(|error| match error.fault() {
        Fault::Number(DivisionByZero | Domain(_) | NeedsDigits { .. } | Verdict(_))
        | Fault::Limit(Limit::FloatExponent | Limit::Angle) => Ok(None),
        _ => Err(error),
    })
}

fn real(y: &Value, context: &Context) -> Result<Number> {
    y.as_number()
        .map_or_else(|| Ok(y.as_real(context)?.as_number()), |y| Result::Ok(Some(y)))?
        .ok_or_else(|| {
            let found = with_article(y.type_name());
            RuntimeError::new(format!("the function must give a number, but gave {found}"))
                .hint("write an equation `a == b` as `a - b`")
        })
}

/// `f(x)`, for a plot.
pub(super) fn value_at(
    host: &mut dyn Host,
    function: &Value,
    x: Value,
    unit: &mut Measure,
    context: &Context,
) -> Result<Option<Number>> {
    given(host.call(function, &[x]))?.map(|y| real(&unit.amount(&y, context)?, context)).transpose()
}

/// The function that is the first argument, and the units of what goes in and comes out.
struct Study<'a> {
    host: RefCell<&'a mut dyn Host>,
    args: Args<'a>,
    x: Measure,
    y: RefCell<Measure>,
}

impl<'a> Study<'a> {
    fn new(host: &'a mut dyn Host, args: Args<'a>) -> Result<Self> {
        args.function(0)?;
        let mut x = Measure::default();
        for place in args.values[1..].iter().filter(|it| it.infinite_sign().is_none()) {
            x.amount(place, args.context)?;
        }
        Ok(Self { host: RefCell::new(host), args, x, y: RefCell::default() })
    }

    fn place(&self, index: usize) -> Result<Number> {
        self.x.clone().amount(&self.args[index], self.args.context)?.number()
    }

    fn ends(&self) -> Result<[End; 2]> {
        let end = |index: usize| match self.args[index].infinite_sign() {
            Some(sign) => Ok(End::Infinity(sign)),
            None => self.place(index).map(End::At),
        };
        Ok([end(1)?, end(2)?])
    }

    fn call(&self, x: Number) -> Result<Option<Number>> {
        let (context, function, is_traced) = (self.args.context, &self.args[0], x.is_traced());
        let host = &mut **self.host.borrow_mut();
        let x = [self.x.value(x)];
        let y = if is_traced { host.call_purely(function, &x) } else { host.call(function, &x) };
        // A limit that a trace meets, or a want of digits, says nothing about the function.
        let y = match y {
            Err(error)
                if is_traced
                    && matches!(
                        error.fault(),
                        Fault::Limit(_) | Fault::Number(NumberError::NeedsDigits { .. })
                    ) =>
            {
                Err(error)
            }
            y => given(y),
        };
        y?.map(|y| real(&self.y.borrow_mut().amount(&y, context)?, context)).transpose()
    }

    /// Runs a method on the function times a sign.
    fn run<T>(
        &self,
        sign: i64,
        method: impl FnOnce(Problem<'_>) -> number::Result<T>,
    ) -> Result<T> {
        // A method knows only the errors of arithmetic, so any other goes round it.
        let (mistake, context) = (RefCell::new(None), self.args.context);
        let call = |x| match self.call(x) {
            Ok(Some(y)) if sign < 0 => y.negate(context).map(Some),
            Ok(y) => Ok(y),
            Err(error) => Err(match *error.fault() {
                Fault::Stop(stop) => stop.into(),
                Fault::Limit(limit @ Limit::CallbackDepth) => limit.into(),
                Fault::Number(error @ NumberError::NeedsDigits { .. }) => error,
                _ => {
                    mistake.replace(Some(error));
                    NumberError::Untraceable
                }
            }),
        };
        method(Problem::new(&call, context)).map_err(|error| match (error, mistake.take()) {
            (NumberError::Untraceable, Some(mistake)) => mistake,
            _ => error.into(),
        })
    }
}

//! Lines and curves of least squares.

use super::matrices::{dot, rows, solved};
use crate::base::Binary;
use crate::number::{Context, Formula, Number};
use crate::value::operators::binary;
use crate::value::{Args, Builtin, Map, Measure, Result, RuntimeError, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("correlation(xs, ys)", |args| {
        Ok(Fit::of(args)?.correlation()?.ok_or_else(|| all_equal("second"))?.into())
    })
    .doc("Pearson's r, from -1 to 1.")
    .example("correlation(1..3, [6, 4, 2])", "-1"),
    Builtin::plain("regression(xs, ys)", regression)
        .doc("The straight line of least squares. Its `r` is `nil` if the ys are all equal.")
        .example("regression(1..3, [3, 5, 7])", r#"{"slope": 2, "intercept": 1, "r": 1}"#),
    Builtin::plain("polyfit(xs, ys, degree)", polyfit)
        .doc("The coefficients of the polynomial of least squares, the highest power first.")
        .example("polyfit(0..3, [1, 2, 5, 10], 2)", "[1, 0, 1]"),
    Builtin::plain("least_squares(a, b)", |args| {
        let ((a, _), b) = (rows(&args[0], args.context)?, args.to_vec(1)?);
        Ok(least_squares(a, b, args.context)?.into())
    })
    .doc("The x for which `dot(a, x)` is nearest to b, where `a` may have more rows than columns.")
    .example("least_squares([[1, 0], [0, 1], [1, 1]], [1, 2, 6])", "[2, 3]"),
];

/// The amounts of a list's items, in the unit of the first.
fn measured(args: Args<'_>, index: usize) -> Result<(Vec<Number>, Measure)> {
    let (mut unit, context) = (Measure::default(), args.context);
    let amounts = args
        .items(index)?
        .convert(|item| unit.amount(&item, context)?.as_real(context)?.number())?;
    Ok((amounts, unit))
}

fn all_equal(which: &str) -> RuntimeError {
    RuntimeError::new(format!("the items of the {which} list are all equal"))
}

/// The means of two lists, and the sums of the products of their distances from those.
struct Fit<'a> {
    units: [Measure; 2],
    means: [Formula<'a>; 2],
    xx: Formula<'a>,
    xy: Formula<'a>,
    yy: Formula<'a>,
}

impl<'a> Fit<'a> {
    fn of(args: Args<'a>) -> Result<Self> {
        let context = args.context;
        let ((xs, x_unit), (ys, y_unit)) = (measured(args, 0)?, measured(args, 1)?);
        let [xs, ys] =
            [xs, ys].map(|all| Vec::from_iter(all.into_iter().map(|it| context.formula(it))));
        if xs.len() != ys.len() || xs.len() < 2 {
            let (a, b) = (xs.len(), ys.len());
            return Err(RuntimeError::new(format!(
                "a fit needs two lists of one length, at least 2, but has {a} and {b} items"
            )));
        }
        let total = |terms: &mut dyn Iterator<Item = Formula<'a>>| {
            terms.fold(context.int(0), |sum, term| sum + term)
        };
        let means = [&xs, &ys].map(|list| total(&mut list.iter().cloned()) / list.len() as i64);
        let [xs, ys] = [(xs, &means[0]), (ys, &means[1])]
            .map(|(list, mean)| list.into_iter().map(|it| it - mean.clone()).collect::<Vec<_>>());
        let [xx, xy, yy] = [(&xs, &xs), (&xs, &ys), (&ys, &ys)]
            .map(|(a, b)| total(&mut a.iter().zip(b).map(|(a, b)| a.clone() * b.clone())));
        if xx.sign()? == 0 {
            Err(all_equal("first"))
        } else {
            Ok(Self { units: [x_unit, y_unit], means, xx, xy, yy })
        }
    }

    fn correlation(&self) -> Result<Option<Number>> {
        let r = || (self.xy.clone() / (self.xx.clone() * self.yy.clone()).sqrt()).value;
        Ok((self.yy.sign()? != 0).then(r).transpose()?)
    }
}

fn regression(args: Args<'_>) -> Result<Value> {
    let (fit, context) = (Fit::of(args)?, args.context);
    let [x, y] = &fit.units;
    let slope = fit.xy.clone() / fit.xx.clone();
    let intercept = fit.means[1].clone() - slope.clone() * fit.means[0].clone();
    let mut line = Map::default();
    for (name, value) in [
        ("slope", x.combine(Binary::Divide, y.step(slope.value?), context)?),
        ("intercept", y.value(intercept.value?)),
        ("r", fit.correlation()?.into()),
    ] {
        line.insert(&name.into(), value, context)?;
    }
    Ok(line.into())
}

/// The equations of a fit lose most of a plain float's digits, so it takes part as the decimal that it shows.
fn exactly(value: &Value, context: &Context) -> Result<Value> {
    match value {
        Value::Float(x)
            if let Some(size) = Number::parse(&format!("{:e}", x.get().abs()), context)? =>
        {
            Ok(if x.get() < 0.0 { size.negate(context)? } else { size }.into())
        }
        _ => Ok(value.clone()),
    }
}

/// Multiplying both sides by the transpose gives a square system with the same best answer.
fn least_squares(a: Vec<Vec<Value>>, b: Vec<Value>, context: &Context) -> Result<Vec<Value>> {
    if a.len() != b.len() || a.first().is_none_or(|row| row.len() > a.len()) {
        return Err(RuntimeError::new(
            "a fit needs one value for each point or row, and at least as many as it has unknowns",
        ));
    }
    let is_rough = a.iter().flatten().chain(&b).any(|it| matches!(it, Value::Float(_)));
    let column =
        |index: usize| a.iter().map(|row| exactly(&row[index], context)).collect::<Result<Value>>();
    let columns = (0..a[0].len()).map(column).collect::<Result<Vec<_>>>()?;
    let b = [b.iter().map(|it| exactly(it, context)).collect::<Result<Value>>()?];
    let products = |others: &[Value]| {
        let row = |column| others.iter().map(|other| dot(column, other, context)).collect();
        columns.iter().map(row).collect::<Result<Vec<_>>>()
    };
    let answer = solved(products(&columns)?, products(&b)?, context).map_err(|error| {
        error.hint(
            "the data do not settle every unknown: there are too few different points or columns",
        )
    })?;
    let one = if is_rough { Value::float(1.0) } else { Value::Int(1) };
    answer.iter().map(|row| binary(Binary::Multiply, &row[0], &one, context)).collect()
}

fn polyfit(args: Args<'_>) -> Result<Value> {
    let (context, degree) = (args.context, args[2].count()?);
    let ((xs, x_unit), (ys, y_unit)) = (measured(args, 0)?, measured(args, 1)?);
    if degree >= xs.len() {
        return Err(RuntimeError::new(format!(
            "a polynomial of degree {degree} needs more than {degree} points"
        )));
    }
    claim_items(xs.len().saturating_mul(degree + 1))?;
    let powers = |x: Number| {
        let x = exactly(&x.into(), context)?;
        (0..=degree).rev().map(|power| binary(Binary::Power, &x, &power.into(), context)).collect()
    };
    let rows = xs.into_iter().map(powers).collect::<Result<_>>()?;
    let amounts = least_squares(rows, ys.into_iter().map(Value::from).collect(), context)?;
    let coefficient = |(amount, power): (&Value, usize)| match power {
        0 => Ok(y_unit.value(amount.number()?)),
        _ => (0..power).try_fold(y_unit.step(amount.number()?), |it, _| {
            x_unit.combine(Binary::Divide, it, context)
        }),
    };
    amounts.iter().zip((0..=degree).rev()).map(coefficient).collect()
}

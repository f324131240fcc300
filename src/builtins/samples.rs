//! Quantiles, the mode and the normal distribution.

use super::sorting::merge_sort;
use crate::base::Binary;
use crate::number::{Context, Elementary, End, Formula, Number, Problem, Rounding};
use crate::value::operators::binary;
use crate::value::{Args, Builtin, Map, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("quantile(xs, q)", quantile)
        .doc("The value a share q of the way through the sorted items, between two if need be.")
        .example("quantile([15, 20, 35, 40, 50], 40%)", "29"),
    Builtin::plain("mode(xs)", mode)
        .doc("The commonest item; among several, the first.")
        .example("mode([1, 2, 2])", "2"),
    Builtin::numeric("erf(x)", |args| {
        Ok(Elementary::Erf.of(&args.number(0)?, args.context)?.into())
    })
    .doc("The error function.")
    .example("erf(1)", "0.842700792949715"),
    Builtin::numeric("erfc(x)", |args| {
        Ok(Elementary::Erfc.of(&args.number(0)?, args.context)?.into())
    })
    .doc("`1 - erf(x)`.")
    .example("erfc(10)", "2.08848758376254e-45"),
    Builtin::numeric("normal_cdf(x)", |args| {
        Ok(normal_cdf(args.number(0)?, args.context).value?.into())
    })
    .doc("The chance that a standard normal value is below x.")
    .example("normal_cdf(1.96)", "0.97500210485178"),
    Builtin::numeric("normal_quantile(p)", normal_quantile)
        .doc("The x for which `normal_cdf(x)` is p.")
        .example("normal_quantile(0.975)", "1.95996398454005"),
];

fn items(args: Args<'_>) -> Result<Vec<Value>> {
    Some(args.to_vec(0)?)
        .filter(|items| !items.is_empty())
        .ok_or_else(|| RuntimeError::new("the list is empty"))
}

fn sorted<T>(items: Vec<T>, value: impl Fn(&T) -> &Value, context: &Context) -> Result<Vec<T>> {
    merge_sort(items, &mut |a, b| {
        context.budget.step()?;
        value(a).order(value(b), context)
    })
}

fn quantile(args: Args<'_>) -> Result<Value> {
    let (context, share) = (args.context, args.context.formula(args.number(1)?));
    if share.sign()? < 0 || (share.clone() - 1).sign()? > 0 {
        return Err(RuntimeError::new("a quantile is from 0 to 1").hint("write `0.9` or `90%`"));
    }
    let items = sorted(items(args)?, |item| item, context)?;
    let place = (share * (items.len() as i64 - 1)).value?;
    let whole = place.round(Rounding::Floor, 0, context)?;
    let index = Value::from(whole.clone()).count()?;
    let gap = binary(
        Binary::Subtract,
        &items.get(index + 1).unwrap_or(&items[index]).unmarked(),
        &items[index].unmarked(),
        context,
    )?;
    let part = binary(Binary::Multiply, &gap, &place.subtract(&whole, context)?.into(), context)?;
    binary(Binary::Add, &items[index], &part, context)
}

fn mode(args: Args<'_>) -> Result<Value> {
    let (items, context) = (items(args)?, args.context);
    // For each different item, where it first is and how often. Floats cannot be keys, but can be sorted.
    let (mut runs, mut places) = (Vec::<(usize, usize)>::new(), Map::default());
    if items.iter().all(|item| places.get(item, context).is_ok()) {
        for (index, item) in items.iter().enumerate() {
            let place = places.entry(item, context)?;
            if let Value::Nil = place {
                *place = runs.len().into();
                runs.push((index, 0));
            }
            runs[place.count()?].1 += 1;
        }
    } else {
        for (index, item) in sorted(items.iter().enumerate().collect(), |pair| pair.1, context)? {
            match runs.last_mut() {
                Some((first, count)) if items[*first].equals(item, context)? => *count += 1,
                _ => runs.push((index, 1)),
            }
        }
    }
    let best = runs.into_iter().min_by_key(|&(first, count)| (std::cmp::Reverse(count), first));
    Ok(best.map(|(first, _)| items[first].clone()).into())
}

fn normal_cdf(x: Number, context: &Context) -> Formula<'_> {
    (-context.formula(x) / context.int(2).sqrt()).through(Elementary::Erfc) / 2
}

fn normal_quantile(args: Args<'_>) -> Result<Value> {
    let (context, p) = (args.context, args.context.formula(args.number(0)?));
    if p.sign()? <= 0 || (p.clone() - 1).sign()? >= 0 {
        return Err(RuntimeError::new("`normal_quantile` needs a chance strictly between 0 and 1"));
    }
    let side = (p.clone() * 2 - 1).sign()?;
    // The logarithm of the nearer tail is almost straight, and keeps its digits however far out.
    let tail = if side > 0 { -p + 1 } else { p }.through(Elementary::Ln);
    let far = -(tail.clone() * -2).sqrt() - 1;
    let gap = |x| (normal_cdf(x, context).through(Elementary::Ln) - tail.clone()).value.map(Some);
    let ends = [far.value?.round(Rounding::Floor, 0, context)?, Number::Int(0)].map(End::At);
    let roots = if side == 0 { Vec::new() } else { Problem::new(&gap, context).all_roots(ends)? };
    let root = roots.into_iter().next().unwrap_or(Number::Int(0));
    Ok(if side > 0 { root.negate(context)? } else { root }.into())
}

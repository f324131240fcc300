//! The builtins that are given a function.

use std::slice;

use crate::error::Result;
use crate::value::claim_items;
use crate::value::{Args, Builtin, Host, Memo, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::hosted("map(xs, f)", map)
        .acts()
        .doc("A new list of what f gives for each item.")
        .example("map(1..3, x => x^2)", "[1, 4, 9]"),
    Builtin::hosted("filter(xs, f)", filter)
        .acts()
        .doc("A new list of the items for which f is true.")
        .example("filter(1..10, is_prime)", "[2, 3, 5, 7]"),
    Builtin::hosted("find(xs, f)", |host, args| Ok(first(host, args, true)?.into()))
        .acts()
        .doc("The first item for which f is true; `nil` if there is none.")
        .example("find(1..inf, n => n^2 > 1000)", "32"),
    Builtin::hosted("any(xs, f)", |host, args| Ok(first(host, args, true)?.is_some().into()))
        .acts()
        .doc("Whether f is true for some item.")
        .example("any(1..3, x => x > 2)", "true"),
    Builtin::hosted("all(xs, f)", |host, args| Ok(first(host, args, false)?.is_none().into()))
        .acts()
        .doc("Whether f is true for every item.")
        .example("all(1..3, x => x > 2)", "false"),
    Builtin::hosted("count(xs, f)", count)
        .acts()
        .doc("For how many items f is true.")
        .example("count(1..100, is_prime)", "25"),
    Builtin::hosted("reduce(xs, start, f)", reduce)
        .acts()
        .doc("Folds the items into one value: f is given the value so far and the next item.")
        .example("reduce(1..5, 1, (a, b) => a * b)", "120"),
    Builtin::plain("memo(f)", memo)
        .acts()
        .doc("A function that remembers what f gave for each set of arguments.")
        .example(
            "f(n) = if n < 2 { n } else { f(n-1) + f(n-2) }; f = memo(f); f(50)",
            "12586269025",
        ),
];

fn map(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let items = args.items(0)?;
    let function = args.function(1)?;
    Ok(items.convert(|item| host.call(function, slice::from_ref(&item)))?.into())
}

/// Each item, with whether the function is true for it.
fn tested<'a>(
    host: &'a mut dyn Host,
    args: Args<'a>,
) -> Result<impl Iterator<Item = Result<(Value, bool)>>> {
    let items = args.items(0)?;
    let function = args.function(1)?;
    Ok(items.map(move |item| {
        item.and_then(|item| {
            host.call(function, slice::from_ref(&item))?.truth().map(|passes| (item, passes))
        })
    }))
}

fn filter(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let mut kept = Vec::new();
    for outcome in tested(host, args)? {
        if let (item, true) = outcome? {
            claim_items(kept.len() + 1)?;
            kept.push(item);
        }
    }
    Ok(kept.into())
}

/// The first item for which the function gives `wanted`.
fn first(host: &mut dyn Host, args: Args<'_>, wanted: bool) -> Result<Option<Value>> {
    Ok(tested(host, args)?
        .find(|outcome| !matches!(outcome, Ok((_, passes)) if *passes != wanted))
        .transpose()?
        .map(|(item, _)| item))
}

fn count(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    tested(host, args)?
        .try_fold(0, |count, outcome| Ok(count + i64::from(outcome?.1)))
        .map(Value::Int)
}

fn reduce(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let mut items = args.items(0)?;
    let function = args.function(2)?;
    items.try_fold(args[1].clone(), |so_far, item| host.call(function, &[so_far, item?]))
}

fn memo(args: Args<'_>) -> Result<Value> {
    Ok(match args.function(0)? {
        already @ Value::Memo(_) => already.clone(),
        function => Memo::of(function.clone()),
    })
}

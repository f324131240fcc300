//! The builtins that are given a function.

use std::mem;

use crate::value::{Args, Builtin, Host, Items, Memo, Result, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::calling("map(xs, f)", map)
        .acts()
        .doc("A new list of what f gives for each item.")
        .example("map(1..3, x => x^2)", "[1, 4, 9]"),
    Builtin::calling("filter(xs, f)", filter)
        .acts()
        .doc("A new list of the items for which f is true.")
        .example("filter(1..10, is_prime)", "[2, 3, 5, 7]"),
    Builtin::calling("find(xs, f)", |host, args| Ok(first(host, args, true)?.into()))
        .acts()
        .doc("The first item for which f is true; `nil` if there is none.")
        .example("find(1..inf, n => n^2 > 1000)", "32"),
    Builtin::calling("any(xs, f)", |host, args| Ok(first(host, args, true)?.is_some().into()))
        .acts()
        .doc("Whether f is true for some item.")
        .example("any(1..3, x => x > 2)", "true"),
    Builtin::calling("all(xs, f)", |host, args| Ok(first(host, args, false)?.is_none().into()))
        .acts()
        .doc("Whether f is true for every item.")
        .example("all(1..3, x => x > 2)", "false"),
    Builtin::calling("count(xs, f)", count)
        .acts()
        .doc("For how many items f is true.")
        .example("count(1..100, is_prime)", "25"),
    Builtin::calling("reduce(xs, start, f)", reduce)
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

/// Calls a function on each item. `take` is given the item and the result, and says whether to go on.
#[inline(always)]
pub(super) fn call_on_each(
    host: &mut dyn Host,
    mut items: Items<'_>,
    function: &Value,
    mut take: impl FnMut(&mut Value, &mut Value) -> Result<bool>,
) -> Result<()> {
    let (mut item, mut has_result) = (Value::Nil, false);
    host.call_repeatedly(function, 1, &mut |arguments| {
        if mem::replace(&mut has_result, true) && !take(&mut item, &mut arguments[0])? {
            return Ok(false);
        }
        let has_more = items.next_into(&mut item)?;
        arguments[0].set(item.share());
        Ok(has_more)
    })
}

fn map(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let items = args.items(0)?;
    let (function, length) = (args.function(1)?, items.length);
    claim_items(length)?;
    let mut all = Vec::with_capacity(length);
    call_on_each(host, items, function, |_, result| {
        all.push(mem::take(result));
        // The function may make the list longer.
        Ok(all.len() < length)
    })?;
    Ok(all.into())
}

fn filter(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let mut kept = Vec::new();
    call_on_each(host, args.items(0)?, args.function(1)?, |item, passes| {
        if passes.truth()? {
            claim_items(kept.len() + 1)?;
            kept.push(mem::take(item));
        }
        Ok(true)
    })?;
    Ok(kept.into())
}

/// The first item for which the function gives `wanted`.
fn first(host: &mut dyn Host, args: Args<'_>, wanted: bool) -> Result<Option<Value>> {
    let mut found = None;
    call_on_each(host, args[0].first_items(args.context)?, args.function(1)?, |item, passes| {
        if passes.truth()? == wanted {
            found = Some(mem::take(item));
        }
        Ok(found.is_none())
    })?;
    Ok(found)
}

fn count(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let mut count = 0;
    call_on_each(host, args.items(0)?, args.function(1)?, |_, passes| {
        count += i64::from(passes.truth()?);
        Ok(true)
    })?;
    Ok(Value::Int(count))
}

fn reduce(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let mut items = args.items(0)?;
    let (mut start, mut total) = (Some(args[1].clone()), Value::Nil);
    host.call_repeatedly(args.function(2)?, 2, &mut |arguments| {
        if start.is_some() {
            arguments[0] = start.take().into();
        }
        let has_more = items.next_into(&mut arguments[1])?;
        if !has_more {
            total = mem::take(&mut arguments[0]);
        }
        Ok(has_more)
    })?;
    Ok(total)
}

fn memo(args: Args<'_>) -> Result<Value> {
    Ok(match args.function(0)? {
        already @ Value::Memo(_) => already.clone(),
        function => Memo::of(function.clone()),
    })
}

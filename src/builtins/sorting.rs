//! Sorting, and the least and the greatest.

use std::cmp::Ordering;
use std::mem::take;

use super::functional::call_on_each;
use crate::bytecode::Shortcut;
use crate::value::{Args, Builtin, Host, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::calling("sort(xs, key:, reverse:)", sort)
        .shortcut(Shortcut::Call)
        .doc(
            "A new list in ascending order, or descending with `reverse: true`. Equal items keep \
             their order. `key` gives what to compare.",
        )
        .example("sort([-3, 1, 2], key: abs)", "[1, 2, -3]"),
    Builtin::calling("min(xs, more..., key:)", |host, args| extreme(host, args, Ordering::Less))
        .shortcut(Shortcut::Min)
        .in_textbooks(2)
        .doc("The least of a list, or of several values.")
        .example("min(4, 2, 8)", "2"),
    Builtin::calling("max(xs, more..., key:)", |host, args| extreme(host, args, Ordering::Greater))
        .shortcut(Shortcut::Max)
        .in_textbooks(2)
        .doc("The greatest of a list, or of several values.")
        .example("max([\"a\", \"ccc\"], key: len)", "ccc"),
];

fn sort(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let context = args.context;
    // Merging needs as much room again, and keys twice that.
    crate::base::memory::claim(
        args[0].length().unwrap_or(0).min(crate::base::limits::ITEMS) * 2 * size_of::<Value>(),
    )?;
    let descends = args.option("reverse").map_or(Ok(false), Value::truth)?;
    let order = |a: &Value, b: &Value| {
        let (a, b) = if descends { (b, a) } else { (a, b) };
        context.budget.step().map_err(RuntimeError::from).and_then(|()| a.order(b, context))
    };
    if let Some(key) = args.option("key") {
        let (items, mut keyed) = (args.items(0)?, Vec::new());
        let length = items.length;
        crate::value::claim_items(length)?;
        keyed.reserve_exact(length);
        call_on_each(host, items, key, |item, key| {
            keyed.push((take(key), take(item)));
            // The function may make the list longer.
            Ok(keyed.len() < length)
        })?;
        return Ok(merge_sort(keyed, &mut |a, b| order(&a.0, &b.0))?
            .into_iter()
            .map(|(_, item)| item)
            .collect());
    }
    let items = args.to_vec(0)?;
    match items
        .iter()
        .map(|item| if let Value::Int(n) = *item { Some(n) } else { None })
        .collect::<Option<Vec<_>>>()
    {
        Some(mut ints) => {
            ints.sort_unstable();
            if descends {
                ints.reverse();
            }
            Ok(ints.into_iter().map(Value::Int).collect())
        }
        None => Ok(merge_sort(items, &mut |a, b| order(a, b))?.into()),
    }
}

/// A stable sort whose comparison may fail. The standard one cannot stop, and panics on an order
/// that is not total, as ours is not where a float equals two different fractions.
pub(super) fn merge_sort<T>(
    mut items: Vec<T>,
    order: &mut impl FnMut(&T, &T) -> Result<Ordering>,
) -> Result<Vec<T>> {
    if items.len() <= 8 {
        for unsorted in 1..items.len() {
            let mut place = unsorted;
            while place > 0 && order(&items[place - 1], &items[place])?.is_gt() {
                items.swap(place - 1, place);
                place -= 1;
            }
        }
        return Ok(items);
    }
    let mut merged = Vec::with_capacity(items.len());
    let back = items.split_off(items.len() / 2);
    let mut front = merge_sort(items, order)?.into_iter();
    let mut back = merge_sort(back, order)?.into_iter();
    while let ([a, ..], [b, ..]) = (front.as_slice(), back.as_slice()) {
        merged.extend(if order(a, b)?.is_gt() { back.next() } else { front.next() });
    }
    merged.extend(front.chain(back));
    Ok(merged)
}

/// The first item that no other beats.
fn extreme(host: &mut dyn Host, args: Args<'_>, beats: Ordering) -> Result<Value> {
    if let ([Value::Range(range)], None) = (args.values, args.option("key"))
        && range.len() > 0
    {
        let is_first = (range.step.sign(args.context)? > 0) == beats.is_lt();
        return match is_first || !range.is_endless() {
            true => args[0].index(&Value::Int(i64::from(is_first) - 1), args.context),
            false => Ok(range.written_end()),
        };
    }
    let is_better = |key: &Value, best: Option<&Value>| {
        best.map_or(Ok(true), |best| key.order(best, args.context).map(|order| order == beats))
    };
    let (mut best, mut best_key) = (None, None);
    if let Some(key) = args.option("key") {
        call_on_each(host, args.list_or_several()?, key, |item, key| {
            if is_better(key, best_key.as_ref())? {
                (best, best_key) = (Some(take(item)), Some(take(key)));
            }
            Ok(true)
        })?;
    } else {
        for item in args.list_or_several()? {
            let item = item?;
            if is_better(&item, best.as_ref())? { best = Some(item) } else { item.discard() }
        }
    }
    best.ok_or_else(|| RuntimeError::new("an empty list has no least or greatest item"))
}

//! A list's items, arranged another way.

use foldhash::HashMap;

use super::matrices::{Matrix, width};
use super::sorting::merge_sort;
use crate::value::{Args, Builtin, Host, Map, Result, RuntimeError, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("flatten(xs)", flatten)
        .doc("A new list with each inner list replaced by its items. It goes one level deep.")
        .example("flatten([[1], [2, 3], 4])", "[1, 2, 3, 4]"),
    Builtin::plain("unique(xs)", unique)
        .doc("A new list without the items that equal an earlier one.")
        .example("unique([2, 1, 2])", "[2, 1]"),
    Builtin::calling("group_by(xs, f)", group_by)
        .acts()
        .doc("A map from each value that f gives to the items that give it.")
        .example("group_by(1..5, n => n % 2)", "{1: [1, 3, 5], 0: [2, 4]}"),
    Builtin::plain("chunks(xs, n)", |args| pieces(args, args.to_vec(0)?.chunks(size(args)?)))
        .doc("The items, n at a time. The last list may be shorter.")
        .example("chunks(1..5, 2)", "[[1, 2], [3, 4], [5]]"),
    Builtin::plain("windows(xs, n)", |args| pieces(args, args.to_vec(0)?.windows(size(args)?)))
        .doc("Every run of n neighbouring items.")
        .example("windows(1..3, 2)", "[[1, 2], [2, 3]]"),
    Builtin::plain("transpose(rows)", transpose)
        .doc("The columns of a list of rows, which must all be of one length.")
        .example("transpose([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]"),
];

fn flatten(args: Args<'_>) -> Result<Value> {
    let mut all = Vec::new();
    for item in args.items(0)?.kept()? {
        match item? {
            inner if inner.is_row() => all.extend(inner.to_vec(args.context)?),
            other => all.push(other),
        }
        claim_items(all.len())?;
    }
    Ok(all.into())
}

/// Floats cannot be keys, so equal ones are found by sorting.
fn unique_numbers(items: Vec<Value>, args: Args<'_>) -> Result<Value> {
    let mut order = |a: &usize, b: &usize| {
        args.context.budget.step()?;
        items[*a].order(&items[*b], args.context)
    };
    let mut is_repeat = vec![false; items.len()];
    for pair in merge_sort((0..items.len()).collect(), &mut order)?.windows(2) {
        is_repeat[pair[1]] = order(&pair[0], &pair[1])?.is_eq();
    }
    Ok(items.into_iter().zip(is_repeat).filter(|it| !it.1).map(|it| it.0).collect())
}

fn unique(args: Args<'_>) -> Result<Value> {
    let (items, context) = (args.to_vec(0)?, args.context);
    if items.iter().all(|item| item.as_number().is_some()) {
        return unique_numbers(items, args);
    }
    let (mut alike, mut kept) = (HashMap::<u64, Vec<usize>>::default(), Vec::<Value>::new());
    'items: for item in items {
        let rivals = alike.entry(item.fingerprint(context)?).or_default();
        for &rival in &*rivals {
            context.budget.step()?;
            if kept[rival].equals(&item, context)? {
                continue 'items;
            }
        }
        rivals.push(kept.len());
        kept.push(item);
    }
    Ok(kept.into())
}

fn group_by(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let (items, function) = (args.items(0)?.kept()?, args.function(1)?);
    let mut groups = Map::default();
    super::functional::call_on_each(host, items, function, |item, key| {
        match groups.entry(key, args.context)? {
            Value::List(group) => group.push(std::mem::take(item))?,
            new => *new = vec![std::mem::take(item)].into(),
        }
        Ok(true)
    })?;
    Ok(groups.into())
}

fn size(args: Args<'_>) -> Result<usize> {
    Some(args[1].count()?)
        .filter(|&size| size > 0)
        .ok_or_else(|| RuntimeError::new("the size must be at least 1"))
}

fn pieces<'a>(
    args: Args<'_>,
    pieces: impl ExactSizeIterator<Item = &'a [Value]> + Clone,
) -> Result<Value> {
    claim_items(pieces.len().saturating_mul(pieces.clone().next().map_or(0, <[_]>::len)))?;
    pieces
        .map(|piece| Ok(args.context.budget.spend(piece.len()).map(|()| piece.to_vec())?))
        .collect()
}

fn transpose(args: Args<'_>) -> Result<Value> {
    let rows = args.items(0)?.convert(|row| row.to_vec(args.context))?;
    let width = width(&rows)?;
    claim_items(rows.len() * width)?;
    let column = |index: usize| rows.iter().map(|row| row[index].clone()).collect::<Value>();
    Ok(Matrix::like(args.values, (0..width).map(column).collect()))
}

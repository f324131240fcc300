//! Lists.

use std::rc::Rc;

use crate::bytecode::Shortcut;
use crate::number::Number;
use crate::value::{Args, Builtin, List, Map, Result, Rows, Value, claim_items, operators};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("len(xs)", len)
        .shortcut(Shortcut::Length)
        .doc("How many items, keys or characters there are.")
        .example("len([4, 5, 6])", "3"),
    Builtin::plain("insert(xs, i, item)", insert)
        .changes()
        .doc("Puts an item into a list, before index i.")
        .example("xs = [1, 3]; insert(xs, 1, 2); xs", "[1, 2, 3]"),
    Builtin::plain("remove_at(xs, i)", remove_at)
        .changes()
        .doc("Takes the item at an index out of a list, and returns it.")
        .example("remove_at([7, 8, 9], 0)", "7"),
    Builtin::plain("index_of(xs, item)", |args| {
        Ok(operators::index_of(&args[0], &args[1], args.context)?.into())
    })
    .doc("The index of an item in a list, or of a part in a string; `nil` if it is not there.")
    .example("index_of([7, 8, 9], 8)", "1"),
    Builtin::plain("contains(xs, item)", |args| {
        Ok(operators::contains(&args[0], &args[1], args.context)?.into())
    })
    .doc("Whether `item in xs`.")
    .example("contains([7, 8, 9], 8)", "true"),
    Builtin::plain("take(xs, n)", take)
        .doc("The first n items or characters, or all if there are fewer.")
        .example("take([7, 8, 9], 2)", "[7, 8]"),
    Builtin::plain("drop(xs, n)", drop)
        .doc("All but the first n items or characters.")
        .example("drop([7, 8, 9], 2)", "[9]"),
    Builtin::plain("fill(n, item)", fill)
        .doc("A list of n copies of an item.")
        .example("fill(2, fill(2, 0))", "[[0, 0], [0, 0]]"),
    Builtin::plain("copy(x)", |args| match &args[0] {
        Value::List(list) if !list.items().iter().any(Value::may_hold_others) => {
            claim_items(list.len()).map(|()| Value::from(&*list.items()))
        }
        other => other.nested_items(args.context).and_then(|_| other.deep_copy(args.context)),
    })
    .doc("A copy of a value and of all the lists, maps and stacks inside it.")
    .example("a = [1]; b = copy(a); b[0] = 2; a", "[1]"),
    Builtin::plain("reverse(xs)", reverse)
        .doc("A new list, or string, in the opposite order.")
        .example("reverse(\"abc\")", "cba"),
    Builtin::plain("enumerate(xs)", |args| enumerate(args)?.into_lists(args.context))
        .rows(enumerate)
        .doc("A pair of index and item for each item.")
        .example("enumerate([7, 8])", "[[0, 7], [1, 8]]"),
    Builtin::plain("zip(xs, ys, more...)", |args| zip(args)?.into_lists(args.context))
        .rows(zip)
        .doc("The first items together, then the second, as far as the shortest list goes.")
        .example("zip([1, 2], [7, 8])", "[[1, 7], [2, 8]]"),
    Builtin::plain("tally(xs)", tally)
        .doc("A map from each item to how often it occurs.")
        .example("tally([7, 8, 7])", "{7: 2, 8: 1}"),
    Builtin::plain("permutations(xs)", permutations)
        .doc("Every order of the items.")
        .example("permutations([1, 2])", "[[1, 2], [2, 1]]"),
    Builtin::plain("combinations(xs, k)", combinations)
        .doc("Every choice of k of the items.")
        .example("combinations(1..3, 2)", "[[1, 2], [1, 3], [2, 3]]"),
    Builtin::plain("same(a, b)", same)
        .doc("Whether two values are one and the same, and not merely equal.")
        .example("same([1], [1])", "false"),
];

fn take(args: Args<'_>) -> Result<Value> {
    let (count, length) = (args[1].count()?, args[0].length().unwrap_or(0));
    if let Value::String(text) = &args[0] {
        return Ok(text.slice(0, count.min(length)).into());
    }
    claim_items(count.min(length))?;
    args[0].first_items(args.context)?.take(count).collect()
}

fn drop(args: Args<'_>) -> Result<Value> {
    let (count, length) = (args[1].count()?, args[0].length().unwrap_or(0));
    match &args[0] {
        Value::String(text) => Ok(text.slice(count.min(length), length).into()),
        _ => Ok(args.to_vec(0)?.into_iter().skip(count).collect()),
    }
}

pub(super) fn len(args: Args<'_>) -> Result<Value> {
    match &args[0] {
        Value::Range(range) => Ok(range.count()),
        other => other
            .length()
            .map(Value::from)
            .ok_or_else(|| other.is_not("a list, range, string, map or stack")),
    }
}

fn same(args: Args<'_>) -> Result<Value> {
    Ok(Value::bool(match args[0].as_number() {
        Some(_) => args[0].equals(&args[1], args.context)?,
        None => args[0].is_same(&args[1]),
    }))
}

fn list(args: Args<'_>) -> Result<&Rc<List>> {
    if let Value::List(list) = &args.values[0] { Ok(list) } else { Err(args[0].is_not("a list")) }
}

fn insert(args: Args<'_>) -> Result<Value> {
    list(args)?
        .insert(args[0].position(&args[1], 1, args.context)?, args[2].clone())
        .map(|()| Value::Nil)
}

fn remove_at(args: Args<'_>) -> Result<Value> {
    let list = list(args)?;
    let position = args[0].position(&args[1], 0, args.context)?;
    Ok(list.remove(position))
}

fn fill(args: Args<'_>) -> Result<Value> {
    let count = args[0].count()?;
    let each = 1 + args[1].nested_items(args.context)?;
    claim_items(count.saturating_mul(each))?;
    if let Value::Bool(truth) = args[1] {
        args.context.budget.spend(count)?;
        return Ok(Value::List(crate::value::List::of_flags(vec![truth.get(); count])));
    }
    if !args[1].may_hold_others() {
        args.context.budget.spend(count)?;
        return Ok(Value::List(List::of((0..count).map(|_| args[1].share()))));
    }
    let mut items = Vec::with_capacity(count);
    for _ in 0..count {
        args.context.budget.spend(each)?;
        items.push(if each == 1 && args[1].address().is_none() {
            args[1].clone()
        } else {
            args[1].deep_copy(args.context)?
        });
    }
    Ok(items.into())
}

fn reverse(args: Args<'_>) -> Result<Value> {
    match &args[0] {
        Value::String(text) => Ok(text.chars().rev().collect::<String>().into()),
        _ => Ok(args.to_vec(0)?.into_iter().rev().collect()),
    }
}

fn enumerate(args: Args<'_>) -> Result<Rows> {
    let mut items = args.items(0)?;
    let mut rows = Rows::new(items.length, 2)?;
    for index in 0..items.length {
        rows.push(index.into());
        rows.push_next(&mut items)?;
    }
    Ok(rows)
}

fn zip(args: Args<'_>) -> Result<Rows> {
    let mut columns =
        args.values.iter().map(|it| it.first_items(args.context)).collect::<Result<Vec<_>>>()?;
    let shortest = columns.iter().map(|it| it.length).min().unwrap_or(0);
    let mut rows = Rows::new(shortest, columns.len())?;
    for _ in 0..shortest {
        columns.iter_mut().try_for_each(|items| rows.push_next(items))?;
    }
    Ok(rows)
}

fn tally(args: Args<'_>) -> Result<Value> {
    let mut counts = Map::default();
    for item in args.items(0)?.kept()? {
        let item = item?;
        let count = counts.entry(&item, args.context)?;
        count.set(Value::Int(if let Value::Int(before) = *count { before + 1 } else { 1 }));
    }
    Ok(counts.into())
}

/// Lists the selections that `advance` steps through, from the first `size` indexes on.
fn selections(
    args: Args<'_>,
    items: &[Value],
    size: usize,
    count: &Number,
    advance: impl Fn(&mut [usize]) -> Option<()>,
) -> Result<Value> {
    let count = Value::from(count.clone()).count()?;
    claim_items(count.saturating_mul(size + 1))?;
    let mut indexes: Vec<_> = (0..size).collect();
    let next = |_| {
        args.context.budget.step()?;
        let selection: Value = indexes.iter().map(|&index| items[index].clone()).collect();
        advance(&mut indexes);
        Ok(selection)
    };
    (0..count).map(next).collect::<Result<Value>>()
}

fn permutations(args: Args<'_>) -> Result<Value> {
    let items = args.to_vec(0)?;
    selections(
        args,
        &items,
        items.len(),
        &Number::Int(items.len().min(20) as i64).factorial(args.context)?,
        |indexes| {
            let pivot = indexes.windows(2).rposition(|pair| pair[0] < pair[1])?;
            indexes.swap(pivot, indexes.iter().rposition(|&index| index > indexes[pivot])?);
            indexes[pivot + 1..].reverse();
            Some(())
        },
    )
}

fn combinations(args: Args<'_>) -> Result<Value> {
    let items = args.to_vec(0)?;
    let size = args[1].count()?;
    let Some(left_out) = items.len().checked_sub(size) else { return Ok(Vec::new().into()) };
    // Choosing 32 is past the limit already, so a larger count need not be worked out.
    let count = Number::Int(items.len() as i64)
        .combinations(&Number::Int(size.min(left_out).min(32) as i64), args.context)?;
    selections(args, &items, size, &count, |indexes| {
        let pivot = (0..size).rfind(|&place| indexes[place] < place + left_out)?;
        let first = indexes[pivot] + 1;
        indexes[pivot..].iter_mut().zip(first..).for_each(|(index, next)| *index = next);
        Some(())
    })
}

//! Maps.

use super::containers::Set;
use crate::bytecode::Shortcut;
use crate::value::{Args, Builtin, Result, Rows, RuntimeError, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("keys(m)", |args| each(args, |key, _| key))
        .doc("A list of a map's keys, oldest first.")
        .example("keys({a: 1, b: 2})", "[\"a\", \"b\"]"),
    Builtin::plain("values(m)", |args| each(args, |_, value| value.clone()))
        .doc("A list of a map's values.")
        .example("values({a: 1, b: 2})", "[1, 2]"),
    Builtin::plain("items(m)", |args| items(args)?.into_lists(args.context))
        .rows(items)
        .doc("A pair of key and value for each entry.")
        .example("items({a: 1})", "[[\"a\", 1]]"),
    Builtin::plain("get(m, key, default?)", get)
        .shortcut(Shortcut::Get)
        .doc("A map's value or a list's item; if there is none, the default, or `nil`.")
        .example("get({a: 1}, \"z\", 0)", "0"),
    Builtin::plain("merge(a, b, more...)", merge)
        .doc("A new map with the entries of all the maps. Where keys are the same, the last value wins.")
        .example("merge({a: 1, b: 2}, {b: 3})", "{\"a\": 1, \"b\": 3}"),
    Builtin::plain("remove(m, key)", remove)
        .changes()
        .doc("Takes a key out of a map, or an item out of a set. It must be there.")
        .example("m = {a: 1, b: 2}; remove(m, \"a\"); m", "{\"b\": 2}"),
];

fn each(args: Args<'_>, make: impl Fn(Value, &Value) -> Value) -> Result<Value> {
    let map = args[0].map()?.borrow();
    args.context.budget.spend(map.len())?;
    claim_items(map.len())?;
    map.iter()
        .map(|(key, value)| Ok(args.context.budget.spend(0).map(|()| make(key, value))?))
        .collect()
}

fn items(args: Args<'_>) -> Result<Rows> {
    let map = args[0].map()?.borrow();
    args.context.budget.spend(map.len())?;
    let mut rows = Rows::new(map.len(), 2)?;
    map.iter().flat_map(|(key, value)| [key, value.clone()]).for_each(|cell| rows.push(cell));
    Ok(rows)
}

fn merge(args: Args<'_>) -> Result<Value> {
    let merged = Value::from(crate::value::Map::default());
    for map in args.values {
        for (key, value) in map.map()?.borrow().iter() {
            args.context.budget.step()?;
            merged.set_index(&key, value.clone(), args.context)?;
        }
    }
    Ok(merged)
}

fn get(args: Args<'_>) -> Result<Value> {
    if let Value::List(list) = &args[0] {
        let index = args[1].integer()?;
        let position = usize::try_from(if index < 0 { index + list.len() as i64 } else { index });
        return Ok(position
            .ok()
            .and_then(|it| list.get(it))
            .or_else(|| args.get(2).cloned())
            .into());
    }
    Ok(args[0].map()?.borrow().get(&args[1], args.context)?.or(args.get(2)).cloned().into())
}

fn remove(args: Args<'_>) -> Result<Value> {
    if let Some(set) = args[0].downcast::<Set>() {
        let lacks = || format!("the set does not hold {}", args[1].preview(60, args.context));
        let was_there = set.members().borrow_mut().remove(&args[1], args.context)?;
        return was_there
            .then_some(Value::Nil)
            .ok_or_else(|| RuntimeError::new(lacks()).hint("test with `in` first"));
    }
    let was_there = args[0]
        .map()
        .map_err(|error| error.hint("`remove_at(xs, i)` takes an item out of a list"))?
        .borrow_mut()
        .remove(&args[1], args.context)?;
    if was_there { Ok(Value::Nil) } else { Err(args[0].missing_key(&args[1], args.context)) }
}

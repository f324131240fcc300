//! Maps.

use crate::error::Result;
use crate::optimizer::Shortcut;
use crate::value::{Args, Builtin, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("keys(m)", |args| each(args, |key, _| key))
        .doc("A list of a map's keys, oldest first.")
        .example("keys({a: 1, b: 2})", "[\"a\", \"b\"]"),
    Builtin::plain("values(m)", |args| each(args, |_, value| value.clone()))
        .doc("A list of a map's values.")
        .example("values({a: 1, b: 2})", "[1, 2]"),
    Builtin::plain("items(m)", |args| each(args, |key, value| vec![key, value.clone()].into()))
        .doc("A pair of key and value for each entry.")
        .example("items({a: 1})", "[[\"a\", 1]]"),
    Builtin::plain("get(m, key, default?)", get)
        .shortcut(Shortcut::Get)
        .doc("A key's value, or the default, or `nil`, if the map lacks the key.")
        .example("get({a: 1}, \"z\", 0)", "0"),
    Builtin::plain("remove(m, key)", remove)
        .changes()
        .doc("Takes a key out of a map. The key must be there.")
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

fn get(args: Args<'_>) -> Result<Value> {
    Ok(args[0].map()?.borrow().get(&args[1], args.context)?.or(args.get(2)).cloned().into())
}

fn remove(args: Args<'_>) -> Result<Value> {
    let was_there = args[0]
        .map()
        .map_err(|error| error.hint("`remove_at(xs, i)` takes an item out of a list"))?
        .borrow_mut()
        .remove(&args[1], args.context)?;
    if was_there { Ok(Value::Nil) } else { Err(args[0].missing_key(&args[1], args.context)) }
}

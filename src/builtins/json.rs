//! JSON, with numbers kept exact.

use serde_json::Value as Json;

use crate::error::{Result, RuntimeError, with_article};
use crate::limits::{self, Limit};
use crate::number::{Context, Number};
use crate::value::{Args, Builtin, Map, Value, claim_text};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("parse_json(text)", parse)
        .doc("The value that a JSON text stands for. Its numbers are exact.")
        .example(r#"parse_json('{"a": [0.1, null]}')"#, r#"{"a": [0.1, nil]}"#),
    Builtin::plain("to_json(value)", |args| {
        let mut out = String::new();
        write(&args[0], &mut out, 0, args.context).map(|()| out.into())
    })
    .doc("A value as compact JSON. A number is exact if its decimal ends, and otherwise rounded.")
    .example("to_json({a: [0.1, nil]})", r#"{"a":[0.1,null]}"#),
];

/// The most memory that the crate's tree takes for a byte of text.
const TREE_BYTES: usize = 32;

fn parse(args: Args<'_>) -> Result<Value> {
    let text = crate::sheet::unfenced(args.text(0)?.trim_start_matches('\u{feff}'));
    crate::memory::claim(text.len().saturating_mul(TREE_BYTES))?;
    let json = serde_json::from_str(text).map_err(|error| {
        let reason = error.to_string();
        let reason = reason.replace("recursion limit exceeded", &Limit::Json.to_string());
        let help = match reason.starts_with("trailing characters") {
            true => "if each line is a value, write `map(lines(text), parse_json)`",
            false => "JSON has double quotes, no comments, and no comma after the last item",
        };
        RuntimeError::new(format!("cannot read the JSON: {reason}")).hint(help)
    })?;
    value_of(json, args.context)
}

fn value_of(json: Json, context: &Context) -> Result<Value> {
    context.budget.step()?;
    Ok(match json {
        Json::Null => Value::Nil,
        Json::Bool(truth) => truth.into(),
        Json::Number(number) => Number::parse(number.as_str(), context)?.into(),
        Json::String(text) => text.into(),
        Json::Array(items) => {
            items.into_iter().map(|item| value_of(item, context)).collect::<Result<_>>()?
        }
        Json::Object(fields) => {
            let mut map = Map::with_capacity(fields.len());
            for (key, value) in fields {
                map.insert(&key.into(), value_of(value, context)?, context)?;
            }
            map.into()
        }
    })
}

fn write(value: &Value, out: &mut String, depth: usize, context: &Context) -> Result<()> {
    claim_text(out.len())?;
    if let Some(number) = value.as_number() {
        return Ok(number.write_in_full(out, context)?);
    }
    match (value, value.length()) {
        (Value::Nil, _) => out.push_str("null"),
        (Value::Bool(_), _) => value.write(out, context)?,
        (Value::String(text), _) => out.push_str(&Json::from(&***text).to_string()),
        (Value::Object(object), _) if object.key().is_some() => {
            write(&value.to_text(context)?.into(), out, depth, context)?
        }
        (_, Some(_)) if depth >= limits::JSON_DEPTH => return Err(Limit::Json.into()),
        (Value::Map(map), _) => {
            out.push('{');
            for (index, (key, value)) in map.borrow().iter().enumerate() {
                context.budget.step()?;
                out.push_str(if index == 0 { "" } else { "," });
                out.push_str(&Json::from(key.to_text(context)?).to_string());
                out.push(':');
                write(value, out, depth + 1, context)?;
            }
            out.push('}');
        }
        (_, Some(_)) => {
            out.push('[');
            for (index, item) in value.contents(context)?.items(context)?.enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write(&item?, out, depth + 1, context)?;
            }
            out.push(']');
        }
        (_, None) => {
            let kind = with_article(value.type_name());
            return Err(RuntimeError::new(format!("JSON has no way to write {kind}")));
        }
    }
    Ok(())
}

//! JSON, with numbers kept exact. hifijson hands over each number's own text.

use foldhash::HashSet;
use hifijson::num::LexWrite;
use hifijson::str::LexAlloc;
use hifijson::token::Lex;
use hifijson::{Expect, SliceLexer};

use crate::base::{Limit, abbreviate, limits, with_article};
use crate::number::{Context, Number};
use crate::value::{
    Args, Builtin, Interner, Map, Result, RuntimeError, Value, claim_items, claim_text,
};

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

enum Failure {
    Syntax(hifijson::Error),
    Other(RuntimeError),
}

impl From<Expect> for Failure {
    fn from(expected: Expect) -> Self {
        Self::Syntax(expected.into())
    }
}

impl From<RuntimeError> for Failure {
    fn from(error: RuntimeError) -> Self {
        Self::Other(error)
    }
}

fn parse(args: Args<'_>) -> Result<Value> {
    let text = crate::base::spreadsheet::unfenced(args.text(0)?.trim_start_matches('\u{feff}'));
    let mut reader = Reader { strings: Interner::for_pieces_of(text), context: args.context };
    let mut lexer = SliceLexer::new(text.as_bytes());
    let error = match lexer.exactly_one(Lex::ws_peek, |next, lexer| reader.value(next, lexer, 0)) {
        Ok(value) => return Ok(value),
        Err(Failure::Other(error)) => return Err(error),
        Err(Failure::Syntax(error)) => error,
    };
    let read = &text[..text.floor_char_boundary(text.len() - lexer.as_slice().len())];
    let line = read.matches('\n').count() + 1;
    let column = read.rsplit('\n').next().map_or(0, |it| it.chars().count()) + 1;
    let help = match error {
        hifijson::Error::Token(Expect::Eof) => {
            "if each line is a value, write `map(lines(text), parse_json)`"
        }
        _ => "JSON has double quotes, no comments, and no comma after the last item",
    };
    let message = format!("cannot read the JSON: {error} at line {line} column {column}");
    Err(RuntimeError::new(message).hint(help))
}

struct Reader<'a> {
    strings: Interner,
    context: &'a Context,
}

type Reading = std::result::Result<Value, Failure>;

impl Reader<'_> {
    fn string(&mut self, lexer: &mut SliceLexer<'_>) -> Reading {
        let text = lexer.str_string().map_err(|error| Failure::Syntax(error.into()))?;
        Ok(self.strings.string(&text))
    }

    fn value(&mut self, next: u8, lexer: &mut SliceLexer<'_>, depth: usize) -> Reading {
        let context = self.context;
        context.budget.step().map_err(RuntimeError::from)?;
        match next {
            b'"' => self.string(lexer.discarded()),
            b'0'..=b'9' | b'-' => {
                let number = lexer.num_string().validated();
                let (text, _) = number.map_err(|error| Failure::Syntax(error.into()))?;
                Ok(Number::parse(text, context).map_err(RuntimeError::from)?.into())
            }
            b'[' | b'{' if depth >= limits::JSON_DEPTH => {
                Err(RuntimeError::from(Limit::Json).into())
            }
            b'[' => {
                let mut items = Vec::new();
                lexer.discarded().seq(b']', Lex::ws_peek, |next, lexer| {
                    claim_items(items.len() + 1)?;
                    self.value(next, lexer, depth + 1).map(|item| items.push(item))
                })?;
                Ok(items.into())
            }
            b'{' => {
                let mut map = Map::default();
                lexer.discarded().seq(b'}', Lex::ws_peek, |next, lexer| {
                    lexer.expect(|_| Some(next), b'"').ok_or(Expect::String)?;
                    let key = self.string(lexer)?;
                    lexer.expect(Lex::ws_peek, b':').ok_or(Expect::Colon)?;
                    let value =
                        self.value(lexer.ws_peek().ok_or(Expect::Value)?, lexer, depth + 1)?;
                    map.insert(&key, value, context).map_err(Failure::Other)
                })?;
                Ok(map.into())
            }
            _ => Ok(lexer.null_or_bool().ok_or(Expect::Value)?.into()),
        }
    }
}

fn write_string(text: &str, out: &mut String) {
    out.push_str(&hifijson::str::Display::new(text).to_string());
}

fn write(value: &Value, out: &mut String, depth: usize, context: &Context) -> Result<()> {
    claim_text(out.len())?;
    if let Some(number) = value.as_number() {
        return Ok(number.write_in_full(out, context)?);
    }
    match (value, value.length()) {
        (Value::Nil, _) => out.push_str("null"),
        (Value::Bool(_), _) => value.write(out, context)?,
        (Value::String(text), _) => write_string(text, out),
        (Value::Object(object), _) if object.key().is_some() => {
            write_string(&value.to_text(context)?, out)
        }
        (_, Some(_)) if depth >= limits::JSON_DEPTH => return Err(Limit::Json.into()),
        (Value::Map(map), _) => write_map(&map.borrow(), out, depth, context)?,
        (_, Some(_)) => {
            out.push('[');
            for (index, item) in value.contents(context)?.items(context)?.kept()?.enumerate() {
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

fn write_map(map: &Map, out: &mut String, depth: usize, context: &Context) -> Result<()> {
    // Only a key that is no string can come to have another's name.
    let mut made_names = HashSet::default();
    out.push('{');
    for (index, (key, value)) in map.iter().enumerate() {
        context.budget.step()?;
        let name = key.to_text(context)?;
        if key.text().is_err()
            && (map.get(&name.as_str().into(), context)?.is_some()
                || !made_names.insert(name.clone()))
        {
            let message = format!("two keys would both be \"{}\" in JSON", abbreviate(&name, 40));
            return Err(RuntimeError::new(message).hint("JSON's keys are strings; rename one"));
        }
        out.push_str(if index == 0 { "" } else { "," });
        write_string(&name, out);
        out.push(':');
        write(value, out, depth + 1, context)?;
    }
    out.push('}');
    Ok(())
}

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
    Builtin::plain("to_json(value, indent:)", |args| {
        let indent = args.option("indent").map(Value::count).transpose()?;
        let mut writer = Writer { out: String::new(), indent, context: args.context };
        writer.value(&args[0], 0).map(|()| writer.out.into())
    })
    .doc("A value as JSON, which is compact unless it has an `indent`. A number is exact if its decimal ends, and otherwise rounded.")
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

struct Writer<'a> {
    out: String,
    /// How many spaces each level has, if each item has a line.
    indent: Option<usize>,
    context: &'a Context,
}

impl Writer<'_> {
    fn string(&mut self, text: &str) {
        self.out.push_str(&hifijson::str::Display::new(text).to_string());
    }

    fn new_line(&mut self, depth: usize) -> Result<()> {
        if let Some(spaces) = self.indent.map(|it| it.saturating_mul(depth)) {
            claim_text(self.out.len().saturating_add(spaces))?;
            self.out.extend(["\n", &" ".repeat(spaces)]);
        }
        Ok(())
    }

    fn begin_item(&mut self, index: usize, depth: usize) -> Result<()> {
        self.out.push_str(if index == 0 { "" } else { "," });
        self.new_line(depth + 1)
    }

    fn close(&mut self, [opener, closer]: [char; 2], depth: usize) -> Result<()> {
        if !self.out.ends_with(opener) {
            self.new_line(depth)?;
        }
        self.out.push(closer);
        Ok(())
    }

    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        let context = self.context;
        claim_text(self.out.len())?;
        if let Some(number) = value.as_number() {
            return Ok(number.write_in_full(&mut self.out, context)?);
        }
        match (value, value.length()) {
            (Value::Nil, _) => self.out.push_str("null"),
            (Value::Bool(_), _) => value.write(&mut self.out, context)?,
            (Value::String(text), _) => self.string(text),
            (Value::Object(object), _) if object.key().is_some() => {
                self.string(&value.to_text(context)?)
            }
            (_, Some(_)) if depth >= limits::JSON_DEPTH => return Err(Limit::Json.into()),
            (Value::Map(map), _) => self.map(&map.borrow(), depth)?,
            (_, Some(_)) => {
                self.out.push('[');
                for (index, item) in value.contents(context)?.items(context)?.kept()?.enumerate() {
                    self.begin_item(index, depth)?;
                    self.value(&item?, depth + 1)?;
                }
                self.close(['[', ']'], depth)?;
            }
            (_, None) => {
                let kind = with_article(value.type_name());
                return Err(RuntimeError::new(format!("JSON has no way to write {kind}")));
            }
        }
        Ok(())
    }

    fn map(&mut self, map: &Map, depth: usize) -> Result<()> {
        // Only a key that is no string can come to have another's name.
        let (context, mut made_names) = (self.context, HashSet::default());
        self.out.push('{');
        for (index, (key, value)) in map.iter().enumerate() {
            context.budget.step()?;
            let name = key.to_text(context)?;
            if key.text().is_err()
                && (map.get(&name.as_str().into(), context)?.is_some()
                    || !made_names.insert(name.clone()))
            {
                let message =
                    format!("two keys would both be \"{}\" in JSON", abbreviate(&name, 40));
                return Err(RuntimeError::new(message).hint("JSON's keys are strings; rename one"));
            }
            self.begin_item(index, depth)?;
            self.string(&name);
            self.out.push_str(if self.indent.is_some() { ": " } else { ":" });
            self.value(value, depth + 1)?;
        }
        self.close(['{', '}'], depth)
    }
}

//! Strings.

use crate::base::{is_space, unify_line_ends};
use crate::value::{Args, Builtin, Interner, Result, RuntimeError, Value, claim_items, claim_text};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("split(s, separator?)", split)
        .doc("Cuts a string at each separator or, with none, into words.")
        .example("split(\"a,b\", \",\")", "[\"a\", \"b\"]"),
    Builtin::plain("lines(s)", |args| pieces(args, unify_line_ends(args.text(0)?).lines()))
        .doc("The lines of a string, without a last empty one.")
        .example("lines(\"a\\nb\\n\")", "[\"a\", \"b\"]"),
    Builtin::plain("join(xs, separator?)", join)
        .doc("The items as text, with a separator between them.")
        .example("join(1..3, \"-\")", "1-2-3"),
    Builtin::plain("trim(s)", |args| Ok(args.text(0)?.trim_matches(is_space).into()))
        .doc("A string without the space at its ends.")
        .example("trim(\"  a b \")", "a b"),
    Builtin::plain("upper(s)", |args| recase(args, str::to_uppercase))
        .doc("A string in capitals.")
        .example("upper(\"abc\")", "ABC"),
    Builtin::plain("lower(s)", |args| recase(args, str::to_lowercase))
        .doc("A string in small letters.")
        .example("lower(\"ABC\")", "abc"),
    Builtin::plain("replace(s, old, new)", replace)
        .doc("A string with every occurrence of one part swapped for another.")
        .example("replace(\"1,000\", \",\", \"\")", "1000"),
    Builtin::plain("starts_with(s, part)", |args| {
        Ok(args.text(0)?.starts_with(args.text(1)?).into())
    })
    .doc("Whether a string starts with a part.")
    .example("starts_with(\"stack\", \"st\")", "true"),
    Builtin::plain("ends_with(s, part)", |args| Ok(args.text(0)?.ends_with(args.text(1)?).into()))
        .doc("Whether a string ends with a part.")
        .example("ends_with(\"stack\", \"st\")", "false"),
    Builtin::plain("repeat(s, n)", |args| {
        crate::value::operators::repeat(args.text(0)?, &args[1], args.context)
    })
    .doc("A string n times over.")
    .example("repeat(\"ab\", 3)", "ababab"),
    Builtin::plain("ord(character)", ord)
        .doc("The Unicode code of a character.")
        .example("ord(\"A\")", "65"),
    Builtin::plain("chr(code)", chr)
        .doc("The character that has a Unicode code.")
        .example("chr(960)", "π"),
    Builtin::plain("is_digit(s)", |args| is_all(args, |character| character.is_ascii_digit()))
        .doc("Whether a string is one or more of the digits 0 to 9.")
        .example("is_digit(\"42\")", "true"),
    Builtin::plain("is_letter(s)", |args| is_all(args, char::is_alphabetic))
        .doc("Whether a string is one or more letters, of any alphabet.")
        .example("is_letter(\"é\")", "true"),
    Builtin::plain("is_space(s)", |args| is_all(args, is_space))
        .doc("Whether a string is one or more spaces, of any kind.")
        .example("is_space(\"\\t\")", "true"),
];

fn recase(args: Args<'_>, change: fn(&str) -> String) -> Result<Value> {
    claim_text(args.text(0)?.len())?;
    let text = change(args.text(0)?);
    claim_text(text.len())?;
    Ok(text.into())
}

fn pieces<'a>(args: Args<'_>, pieces: impl Iterator<Item = &'a str>) -> Result<Value> {
    let mut all = Vec::with_capacity(args.text(0)?.len().min(16));
    let mut strings = Interner::for_pieces_of(args.text(0)?);
    for piece in pieces {
        args.context.budget.step()?;
        claim_items(all.len() + 1)?;
        all.push(strings.string(piece));
    }
    Ok(all.into())
}

fn split(args: Args<'_>) -> Result<Value> {
    let text = args.text(0)?;
    match args.get(1).map(|_| args.text(1)).transpose()? {
        // The quicker way knows every ASCII space but the vertical tab.
        None if text.is_ascii() && !text.contains('\x0B') => {
            pieces(args, text.split_ascii_whitespace())
        }
        None => pieces(args, text.split(is_space).filter(|word| !word.is_empty())),
        Some("") => {
            Err(RuntimeError::new("the separator is empty").hint("`list(s)` gives the characters"))
        }
        Some(separator) => pieces(args, text.split(separator)),
    }
}

fn join(args: Args<'_>) -> Result<Value> {
    let separator = args.get(1).map_or(Ok(""), |_| args.text(1))?;
    Value::written(|text| {
        for (index, item) in args.items(0)?.kept()?.enumerate() {
            if index > 0 && !separator.is_empty() {
                text.push_str(separator);
            }
            let item = item?;
            item.write(text, args.context)?;
            item.discard();
            claim_text(text.len())?;
        }
        Ok(())
    })
}

fn replace(args: Args<'_>) -> Result<Value> {
    let text = args.text(0)?;
    let old = args.text(1)?;
    let new = args.text(2)?;
    if old.is_empty() {
        return Err(RuntimeError::new("the part to replace is empty"));
    }
    let count = text.matches(old).count();
    args.context.budget.spend(count)?;
    claim_text((text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len())))?;
    Ok(text.replace(old, new).into())
}

fn ord(args: Args<'_>) -> Result<Value> {
    let character: char = args
        .text(0)?
        .parse()
        .map_err(|_| RuntimeError::new("`ord` needs a string of exactly one character"))?;
    Ok(Value::Int(u32::from(character).into()))
}

fn chr(args: Args<'_>) -> Result<Value> {
    let character = u32::try_from(args[0].integer()?).ok().and_then(char::from_u32);
    character.map(Value::from).ok_or_else(|| {
        RuntimeError::new(format!(
            "no character has the code {}",
            args[0].preview(20, args.context)
        ))
    })
}

fn is_all(args: Args<'_>, test: fn(char) -> bool) -> Result<Value> {
    Ok(args.text(0).map(|text| !text.is_empty() && text.chars().all(test))?.into())
}

//! Finding things in text.

mod search;

use search::{Captures, Pattern};

use crate::number::Number;
use crate::value::{Args, Builtin, Result, RuntimeError, Value, claim_items, claim_text};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("find_numbers(text)", find_numbers)
        .doc("All the decimal numbers in a text. A `-` after a digit is no sign.")
        .example("find_numbers(\"p=3,-4 rows 2-7\")", "[3, -4, 2, 7]"),
    Builtin::plain("matches(text, pattern)", |args| {
        Ok(Pattern::compiled(args.text(1)?)?.is_found_in(args.text(0)?).into())
    })
    .doc("Whether a regular expression matches anywhere in a text; `^…$` asks for all of it.")
    .example(r#"matches("room 101", r"\d+$")"#, "true"),
    Builtin::plain("find_all(text, pattern)", find_all)
        .doc("Each match of a regular expression: a string, or a list of its groups if it has any.")
        .example(r#"find_all("a=1, b=22", r"(\w)=(\d+)")"#, r#"[["a", "1"], ["b", "22"]]"#),
    Builtin::plain("replace_all(text, pattern, new)", replace_all)
        .doc("Replaces each match of a regular expression. In new, `$1` or `${1}` is a group, and `$$` a `$`.")
        .example(r#"replace_all("a=1", r"(\w)=(\d)", "$2=$1")"#, "1=a"),
];

fn find_all(args: Args<'_>) -> Result<Value> {
    let (text, mut all) = (args.text(0)?, Vec::new());
    Pattern::compiled(args.text(1)?)?.for_each_match(
        text,
        &args.context.budget,
        |place, found| {
            claim_items(all.len() + 1)?;
            all.push(match found.group_len() {
                1 => Value::from(&text[place.range()]),
                _ => found.iter().skip(1).map(|group| group.map(|it| &text[it.range()])).collect(),
            });
            Ok(())
        },
    )?;
    Ok(all.into())
}

/// The group that the text after a `$` names, if it names one, and the text after that.
fn group_named<'a>(rest: &'a str, found: &Captures) -> Result<(Option<usize>, &'a str)> {
    let numbered = |name: &str| {
        let named = || found.group_info().to_index(found.pattern()?, name);
        name.parse().ok().filter(|&group| group < found.group_len()).or_else(named)
    };
    let run = |belongs: fn(char) -> bool| {
        rest.split_at(rest.find(|it| !belongs(it)).unwrap_or(rest.len()))
    };
    let word = run(|it| it.is_alphanumeric() || it == '_');
    let (name, after) = match (
        rest.strip_prefix('{').and_then(|it| it.split_once('}')),
        run(|it| it.is_ascii_digit()),
    ) {
        (Some(braced), _) => braced,
        (_, ("", _)) if numbered(word.0).is_some() => word,
        (_, ("", _)) => return Ok((None, rest.strip_prefix('$').unwrap_or(rest))),
        (_, digits) => digits,
    };
    match numbered(name) {
        None => Err(RuntimeError::new(format!("the pattern has no group {name}"))
            .hint("write `${1}0` for a group and then a digit, or `$$` for a dollar sign")),
        group => Ok((group, after)),
    }
}

/// The crate's own expansion would turn a `$5` that names no group into nothing.
fn expand(mut new: &str, text: &str, found: &Captures, out: &mut String) -> Result<()> {
    while let Some((before, rest)) = new.split_once('$') {
        let group;
        (group, new) = group_named(rest, found)?;
        let piece = group.map_or("$", |it| found.get_group(it).map_or("", |it| &text[it.range()]));
        out.extend([before, piece]);
        claim_text(out.len())?;
    }
    out.push_str(new);
    claim_text(out.len())
}

fn replace_all(args: Args<'_>) -> Result<Value> {
    let (text, new) = (args.text(0)?, args.text(2)?);
    let escaped_digit = new.split('\\').skip(1).find_map(|rest| rest.chars().next()?.to_digit(10));
    let (mut out, mut copied) = (String::new(), 0);
    Pattern::compiled(args.text(1)?)?.for_each_match(
        text,
        &args.context.budget,
        |place, found| {
            if let Some(group @ 1..) = escaped_digit.filter(|&it| (it as usize) < found.group_len())
            {
                return Err(RuntimeError::new(format!(
                    "`\\{group}` is another language's spelling"
                ))
                .help(format!("write `${group}` for the group")));
            }
            out.push_str(&text[copied..place.start()]);
            copied = place.end();
            expand(new, text, found, &mut out)
        },
    )?;
    Ok((out + &text[copied..]).into())
}

/// Where the number whose first digit is at `start` ends.
fn number_end(text: &[u8], start: usize) -> usize {
    let digits =
        |from: usize| from + text[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    let mut end = digits(start);
    if let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = digits(end + 1);
    }
    let exponent = match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    };
    // In `3e4f` the `e` is just a letter.
    if text.get(exponent).is_some_and(u8::is_ascii_alphabetic) { end } else { exponent }
}

fn find_numbers(args: Args<'_>) -> Result<Value> {
    let (text, mut all, mut end) = (args.text(0)?, Vec::new(), 0);
    while let Some(gap) = text[end..].find(|it: char| it.is_ascii_digit()) {
        let mut start = end + gap;
        if let Some(before) = text[..start].strip_suffix('.')
            && !before.ends_with(|it: char| it.is_alphanumeric() || it == '.')
        {
            start -= 1;
        }
        end = number_end(text.as_bytes(), start);
        let price = text[..start].strip_suffix(['$', '£', '¥', '₹']);
        // After those signs, a comma groups digits.
        while price.is_some()
            && !text[start..end].contains('.')
            && let Some(rest) = text[end..].strip_prefix(',')
            && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
        {
            end = number_end(text.as_bytes(), end + 1);
        }
        let unsigned = price.unwrap_or(&text[..start]).strip_suffix(['-', '−']);
        let is_negative = unsigned.is_some_and(|it| !it.ends_with(|it: char| it.is_ascii_digit()));
        args.context.budget.step()?;
        claim_items(all.len() + 1)?;
        let written = [if is_negative { "-" } else { "" }, &text[start..end]].concat();
        all.push(Number::parse(&written.replace(',', ""), args.context)?.into());
    }
    Ok(Value::from(all))
}

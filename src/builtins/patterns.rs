//! Finding things in text. This is the only user of the regex crate.

use std::cell::RefCell;
use std::rc::Rc;

use regex::{Captures, Regex};

use crate::error::{Result, RuntimeError};
use crate::number::Number;
use crate::value::{Args, Builtin, Value, claim_items, claim_text};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("find_numbers(text)", find_numbers)
        .doc("All the decimal numbers in a text. A `-` after a digit is no sign.")
        .example("find_numbers(\"p=3,-4 rows 2-7\")", "[3, -4, 2, 7]"),
    Builtin::plain("matches(text, pattern)", |args| {
        Ok(compiled(args.text(1)?)?.is_match(args.text(0)?).into())
    })
    .doc("Whether a regular expression matches anywhere in a text; `^…$` asks for all of it.")
    .example(r#"matches("room 101", r"\d+$")"#, "true"),
    Builtin::plain("find_all(text, pattern)", find_all)
        .doc("Each match of a regular expression: a string, or a list of its groups if it has any.")
        .example(r#"find_all("a=1, b=22", r"(\w)=(\d+)")"#, r#"[["a", "1"], ["b", "22"]]"#),
    Builtin::plain("replace_all(text, pattern, new)", replace_all)
        .doc("Replaces each match of a regular expression. In new, `$1` is a group and `$$` a `$`.")
        .example(r#"replace_all("a=1", r"(\w)=(\d)", "$2=$1")"#, "1=a"),
];

/// A loop uses the same few patterns again and again.
const REMEMBERED: usize = 32;

fn compiled(pattern: &str) -> Result<Rc<Regex>> {
    thread_local!(static RECENT: RefCell<Vec<Rc<Regex>>> = const { RefCell::new(Vec::new()) });
    RECENT.with_borrow_mut(|recent| {
        if let Some(known) = recent.iter().find(|regex| regex.as_str() == pattern) {
            return Ok(Rc::clone(known));
        }
        let regex = Rc::new(Regex::new(pattern).map_err(|error| {
            let text = error.to_string();
            let reason = text.rsplit("error: ").next().unwrap_or_default();
            RuntimeError::new(format!("the pattern is not valid: {reason}"))
                .hint(r#"write it as r"…", with `\` before any of `\ . + * ? ( ) | [ ] { } ^ $`"#)
        })?);
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, Rc::clone(&regex));
        Ok(regex)
    })
}

fn find_all(args: Args<'_>) -> Result<Value> {
    let mut all = Vec::new();
    for found in compiled(args.text(1)?)?.captures_iter(args.text(0)?) {
        args.context.budget.step()?;
        claim_items(all.len() + 1)?;
        all.push(match found.len() {
            1 => Value::from(&found[0]),
            _ => found.iter().skip(1).map(|group| group.map(|it| it.as_str())).collect(),
        });
    }
    Ok(all.into())
}

/// The crate's own expansion would turn a `$5` that names no group into nothing.
fn expand(mut new: &str, found: &Captures<'_>, out: &mut String) -> Result<()> {
    while let Some((before, rest)) = new.split_once('$') {
        out.push_str(before);
        new = match rest.chars().next().and_then(|digit| digit.to_digit(10)) {
            Some(group) if group as usize >= found.len() => {
                let error = RuntimeError::new(format!("the pattern has no group {group}"));
                return Err(error.hint("write `$$` for a dollar sign"));
            }
            Some(group) => {
                out.extend(found.get(group as usize).map(|it| it.as_str()));
                &rest[1..]
            }
            None => {
                out.push('$');
                rest.strip_prefix('$').unwrap_or(rest)
            }
        };
        claim_text(out.len())?;
    }
    out.push_str(new);
    claim_text(out.len())
}

fn replace_all(args: Args<'_>) -> Result<Value> {
    let (text, new) = (args.text(0)?, args.text(2)?);
    let (mut out, mut copied) = (String::new(), 0);
    for found in compiled(args.text(1)?)?.captures_iter(text) {
        args.context.budget.step()?;
        out.push_str(&text[copied..found.get_match().start()]);
        expand(new, &found, &mut out)?;
        copied = found.get_match().end();
    }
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
        let unsigned = text[..start].strip_suffix(['-', '−']);
        let sign = unsigned.filter(|before| !before.ends_with(|it: char| it.is_ascii_digit()));
        args.context.budget.step()?;
        claim_items(all.len() + 1)?;
        all.push(Number::parse(&text[sign.map_or(start, str::len)..end], args.context)?.into());
    }
    Ok(Value::from(all))
}

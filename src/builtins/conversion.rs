//! From one type to another.

use std::mem::replace;

use crate::base::is_space;
use crate::bytecode::Shortcut;
use crate::number::{Context, Number, Rounding};
use crate::value::{Args, Builtin, ComplexForm, Result, RuntimeError, Units, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("type(x)", |args| {
        args[0].as_number().inspect(Number::spoil_trace);
        Ok(args[0].type_name().into())
    })
        .doc("The name of a value's type.")
        .example("type(0.5)", "fraction"),
    Builtin::plain("str(x)", |args| Ok(args[0].to_text(args.context)?.into()))
        .doc("A value as the text that `print` shows.")
        .example("str(12) + \"th\"", "12th"),
    Builtin::numeric("int(x)", |args| {
        match args[0] {
            Value::Bool(truth) => Ok(Value::Int(truth.get().into())),
            _ => Ok(number_or_text(args)?.round(Rounding::Truncate, 0, args.context)?.into()),
        }
    })
    .shortcut(Shortcut::Round(Rounding::Truncate))
    .doc("A number, or text, cut to a whole number. `true` is 1, and `false` is 0.")
    .example("int(\"-2.7\")", "-2"),
    Builtin::numeric("float(x)", |args| Ok(number_or_text(args)?.to_float(args.context)?.into())).units(Units::Kept).complex(ComplexForm::EachPart)
        .shortcut(Shortcut::Float)
        .doc("A number, or text, as a plain float: quick in long loops, and never checked.")
        .example("type(float(1))", "float"),
    Builtin::plain("number(text, radix?)", number)
        .doc("Reads a signed literal or `a/b`; with a radix, an int in that base.")
        .example("number(\"ff\", 16)", "255"),
    Builtin::plain("numbers(text)", numbers)
        .doc("Reads all the numbers that space separates, each as `number` does.")
        .example("numbers(\"1 2.5 -3\")", "[1, 2.5, -3]"),
    Builtin::numeric("as_fraction(x)", |args| {
        Ok(args.number(0)?.to_fraction_text(args.context)?.into())
    })
    .doc("An exact number as text, in lowest terms.")
    .example("as_fraction(0.75)", "3/4"),
    Builtin::numeric("hex(n, bits:)", |args| in_radix(args, 16, "0x"))
        .doc("An int, or a fraction whose digits end, in hexadecimal. `bits` gives two's complement.")
        .example("hex(255)", "0xff"),
    Builtin::numeric("bin(n, bits:)", |args| in_radix(args, 2, "0b"))
        .doc("Like `hex`, in binary.")
        .example("bin(-5)", "-0b101"),
    Builtin::numeric("oct(n, bits:)", |args| in_radix(args, 8, "0o"))
        .doc("Like `hex`, in octal.")
        .example("oct(8)", "0o10"),
    Builtin::numeric("base(n, radix)", |args| {
        Ok(args.number(0)?.to_radix(radix(&args[1])?, "", args.context)?.into())
    })
    .doc("An int in any base from 2 to 36.")
    .example("base(35, 36)", "z"),
    Builtin::plain("list(xs)", |args| Ok(args.to_vec(0)?.into()))
        .doc("A new list of the items that `for` would give.")
        .example("list(1..<4)", "[1, 2, 3]"),
];

fn in_radix(args: Args<'_>, radix: u8, prefix: &str) -> Result<Value> {
    let (number, context) = (args.number(0)?, args.context);
    let Some(bits) = args.option("bits").map(Value::count).transpose()? else {
        return Ok(number.to_radix(radix, prefix, context)?.into());
    };
    let size = Number::Int(2).power(&Number::from(bits as i128), context)?;
    let twice = args[0].integer().and_then(|_| Ok(number.add(&number, context)?))?;
    if number.compare_stored(&size).is_ge() || twice.compare_stored(&size.negate_stored()).is_lt() {
        return Err(RuntimeError::new(format!(
            "{} does not fit in {bits} bits",
            args[0].preview(40, context)
        )));
    }
    let digits = number.floor_divide(&size, context)?.1.to_radix(radix, "", context)?;
    let zeros = bits.div_ceil(radix.ilog2() as usize).saturating_sub(digits.len());
    Ok([prefix, &"0".repeat(zeros), &digits].concat().into())
}

fn radix(value: &Value) -> Result<u8> {
    u8::try_from(value.integer()?)
        .ok()
        .filter(|radix| (2..=36).contains(radix))
        .ok_or_else(|| RuntimeError::new("a radix must be between 2 and 36"))
}

/// The no-break and thin spaces with which some locales write 1 234 567.
const GROUPING_SPACES: [char; 3] = ['\u{a0}', '\u{2009}', '\u{202f}'];

/// Cuts a line at its spaces, but for those that group digits.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_digit = |character: char| character.is_ascii_digit();
    let separates = move |&(start, space): &(usize, &str)| {
        !(space.starts_with(GROUPING_SPACES)
            && line[..start].ends_with(is_digit)
            && line[start + space.len()..].chars().take_while(|&it| is_digit(it)).count() == 3)
    };
    let gaps = line.match_indices(is_space).filter(separates).chain([(line.len(), "")]);
    gaps.scan(0, |start, (end, space)| Some(&line[replace(start, end + space.len())..end]))
        .filter(|word| !word.is_empty())
}

fn not_a_number(text: &str, place: &str, context: &Context) -> RuntimeError {
    let help = match (text.rfind('.'), text.rfind(',')) {
        _ if let Some(space) = text.trim().chars().find(|it| GROUPING_SPACES.contains(it)) => {
            Some(format!(
                "a special space groups its digits: `replace` \"\\u{{{:x}}}\" with \"\" first",
                u32::from(space)
            ))
        }
        (Some(point), Some(comma)) if point < comma && text.matches(',').count() == 1 => Some(
            "if `.` groups digits and `,` is the decimal point, `replace` \".\" with \"\" and then \
             \",\" with \".\"; if the comma separates values, `replace` it with \" \""
                .to_owned(),
        ),
        (_, Some(_)) => Some(
            "`replace` the commas first: with \" \" if they separate values, \"\" if they group \
             digits, or \".\" if they are decimal points"
                .to_owned(),
        ),
        _ => None,
    };
    RuntimeError::new(format!("{} is not a number{place}", Value::from(text).preview(40, context)))
        .help(help)
}

fn parse(text: &str, context: &Context) -> Result<Number> {
    Number::parse(text, context)?.ok_or_else(|| not_a_number(text, "", context))
}

fn number_or_text(args: Args<'_>) -> Result<Number> {
    if let Value::String(text) = &args[0] { parse(text, args.context) } else { args.number(0) }
}

fn number(args: Args<'_>) -> Result<Value> {
    let Some(radix) = args.get(1).map(radix).transpose()? else {
        return Ok(number_or_text(args)?.into());
    };
    let text = args.text(0)?;
    Ok(Number::parse_radix(text, radix.into(), args.context)?
        .ok_or_else(|| not_a_number(text, &format!(" in base {radix}"), args.context))?
        .into())
}

fn numbers(args: Args<'_>) -> Result<Value> {
    let mut all = Vec::new();
    for (line_number, line) in (1..).zip(args.text(0)?.lines()) {
        for word in words(line) {
            args.context.budget.step()?;
            claim_items(all.len() + 1)?;
            all.push(
                Number::parse(word, args.context)?
                    .ok_or_else(|| {
                        not_a_number(
                            word,
                            &format!(" (on line {line_number} of the text)"),
                            args.context,
                        )
                    })?
                    .into(),
            );
        }
    }
    Ok(all.into())
}

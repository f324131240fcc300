//! Constants, settings, rounding and roots.

use crate::base::{Binary, Limit};
use crate::bytecode::Shortcut;
use crate::number::{Constant, Format, Number, NumberError, Rounding};
use crate::value::operators::binary;
use crate::value::{Args, Body, Builtin, ComplexForm, Host, Result, RuntimeError, Units, Value};

pub(super) const SETTINGS: &[Builtin] = &[
    Builtin::constant("pi", Constant::Pi)
        .doc("π, to the current precision.")
        .example("pi", "3.14159265358979"),
    Builtin::constant("tau", Constant::Tau)
        .doc("2π, a full turn.")
        .example("tau", "6.28318530717959"),
    Builtin::constant("e", Constant::E)
        .doc("The base of natural logarithms.")
        .example("e", "2.71828182845905"),
    Builtin::constant("phi", Constant::Phi)
        .doc("The golden ratio.")
        .example("phi", "1.61803398874989"),
    Builtin::new("inf", Body::Made(|_| Ok(Value::infinity(1)))).shortcut(Shortcut::Constant)
        .doc("Above every number, as `-inf` is below: for `min`, `max`, distances and open ranges.")
        .example("min(inf, 3)", "3"),
    Builtin::plain("precision(digits?)", precision)
        .changes()
        .doc("Sets the significant digits shown, or reads them. It starts at 15.")
        .example("precision(20); 1/3", "0.33333333333333333333"),
    Builtin::hosted("display(format)", display)
        .changes()
        .doc("Sets the format of the numbers that bare expressions print; \"\" restores the usual one.")
        .example("display(\",.2\"); 1000 * 1.05^19", "2,526.95"),
    Builtin::plain("exact_limit(digits?)", exact_limit)
        .changes()
        .doc(
            "Sets how many digits a denominator may have before the result becomes a float, or \
             reads it.",
        )
        .example("exact_limit()", "1000"),
];

pub(super) const ALL: &[Builtin] = &[
    Builtin::numeric("abs(x)", |args| Ok(args.number(0)?.abs(args.context)?.into()))
        .units(Units::Added)
        .complex(ComplexForm::Own(|args| args[0].modulus(args.context)))
        .infinite(|_| Ok(Value::infinity(1)))
        .shortcut(Shortcut::Abs)
        .in_textbooks(1)
        .doc("The size of a number, without its sign.")
        .example("abs(-2.5)", "2.5"),
    Builtin::numeric("sign(x)", |args| Ok(Value::Int(args[0].sign(args.context)?)))
        .units(Units::Dropped)
        .doc("-1, 0 or 1.")
        .example("sign(-7)", "-1"),
    Builtin::numeric("floor(x, places?)", |args| round(args, Rounding::Floor))
        .units(Units::Kept)
        .complex(ComplexForm::EachPart)
        .shortcut(Shortcut::Round(Rounding::Floor))
        .in_textbooks(1)
        .doc("Rounds down, to an exact number.")
        .example("floor(-2.5)", "-3"),
    Builtin::numeric("ceil(x, places?)", |args| round(args, Rounding::Ceiling))
        .units(Units::Kept)
        .complex(ComplexForm::EachPart)
        .shortcut(Shortcut::Round(Rounding::Ceiling))
        .in_textbooks(1)
        .doc("Rounds up, to an exact number.")
        .example("ceil(2.001, 2)", "2.01"),
    Builtin::numeric("trunc(x, places?)", |args| round(args, Rounding::Truncate))
        .units(Units::Kept)
        .complex(ComplexForm::EachPart)
        .shortcut(Shortcut::Round(Rounding::Truncate))
        .doc("Rounds toward zero, to an exact number.")
        .example("trunc(-2.5)", "-2"),
    Builtin::numeric("round(x, places?)", |args| round(args, Rounding::Nearest))
        .units(Units::Kept)
        .complex(ComplexForm::EachPart)
        .shortcut(Shortcut::Round(Rounding::Nearest))
        .doc(
            "Rounds to the nearest, halves away from zero. Negative places round to tens, \
             hundreds and so on.",
        )
        .example("round(2.675, 2)", "2.68"),
    Builtin::numeric("sqrt(x)", sqrt)
        .units(Units::Own(|args| as_power(args, &Value::Int(2))))
        .complex(ComplexForm::Own(|args| as_power(args, &Value::Int(2))))
        .shortcut(Shortcut::Sqrt)
        .in_textbooks(1)
        .doc("The square root, which is exact if it can be.")
        .example("sqrt(2.25)", "1.5"),
    Builtin::numeric("cbrt(x)", |args| {
        Ok(args.number(0)?.root(&Number::Int(3), args.context)?.into())
    })
    .units(Units::Own(|args| as_power(args, &Value::Int(3))))
    .complex(ComplexForm::Own(|args| as_power(args, &Value::Int(3))))
    .doc("The cube root.")
    .example("cbrt(-27)", "-3"),
    Builtin::numeric("root(x, n)", |args| {
        Ok(args.number(0)?.root(&args.number(1)?, args.context)?.into())
    })
    .units(Units::Own(|args| as_power(args, &args[1])))
    .complex(ComplexForm::Own(|args| as_power(args, &args[1])))
    .doc("The nth root.")
    .example("root(32, 5)", "2"),
    Builtin::numeric("hypot(x, y, more...)", hypot)
        .units(Units::Added)
        .doc("The length of a vector: the square root of the sum of the squares.")
        .example("hypot(3, 4)", "5"),
    Builtin::numeric("numerator(x)", |args| Ok(parts(args)?.0.into()))
        .doc("The top of an exact number, in lowest terms.")
        .example("numerator(0.75)", "3"),
    Builtin::numeric("denominator(x)", |args| Ok(parts(args)?.1.into()))
        .doc("The bottom of an exact number, in lowest terms.")
        .example("denominator(0.75)", "4"),
];

fn precision(args: Args<'_>) -> Result<Value> {
    let Some(digits) = args.get(0) else { return Ok(Value::Int(args.context.precision().into())) };
    args.context.set_precision(digits.count()?)?;
    Ok(Value::Nil)
}

fn display(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let format = Format::parse(args.text(0)?)
        .ok_or_else(|| RuntimeError::new("unknown format").hint(Format::GRAMMAR))?;
    host.platform().display = Some(format).filter(|format| !format.text.is_empty());
    Ok(Value::Nil)
}

fn exact_limit(args: Args<'_>) -> Result<Value> {
    let Some(digits) = args.get(0) else {
        return Ok(Value::Int(args.context.exact_limit.get().into()));
    };
    match digits.count()? {
        0 => return Err(RuntimeError::new("the exact limit must be at least 1 digit")),
        digits @ ..=50_000_000 => args.context.exact_limit.set(digits as u32),
        _ => return Err(Limit::Integer.into()),
    }
    Ok(Value::Nil)
}

fn round(args: Args<'_>, mode: Rounding) -> Result<Value> {
    Ok(args
        .number(0)?
        .round(mode, args.get(1).map_or(Ok(0), Value::integer)?, args.context)?
        .into())
}

fn sqrt(args: Args<'_>) -> Result<Value> {
    let (x, context) = (args.number(0)?, args.context);
    x.sqrt(context).map(Value::from).map_err(|error| {
        let size = (matches!(error, NumberError::Domain(_)) && !x.is_traced())
            .then(|| x.negate(context)?.sqrt(context));
        let answer = size
            .and_then(|size| Some(Value::complex(Number::Int(0), size.ok()?).preview(30, context)));
        let written = || args[0].preview(30, context);
        RuntimeError::from(error).help(answer.map(|answer| {
            format!("for the complex root {answer}, write `sqrt({} + 0i)`", written())
        }))
    })
}

/// A root of anything that has powers.
fn as_power(args: Args<'_>, degree: &Value) -> Result<Value> {
    let exponent = binary(Binary::Divide, &Value::Int(1), degree, args.context)?;
    binary(Binary::Power, &args[0], &exponent, args.context)
}

fn hypot(args: Args<'_>) -> Result<Value> {
    let mut sum = Number::Int(0);
    for side in args.values {
        sum = sum.add(&side.number()?.power(&Number::Int(2), args.context)?, args.context)?;
    }
    Ok(sum.sqrt(args.context)?.into())
}

fn parts(args: Args<'_>) -> Result<(Number, Number)> {
    args.number(0)?.parts().ok_or_else(|| {
        args[0].is_not("an exact number").hint("a float is approximate; `round` it first")
    })
}

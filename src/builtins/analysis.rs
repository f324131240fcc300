//! Exponentials, logarithms and trigonometry.

use crate::error::Result;
use crate::number::Elementary::{self, *};
use crate::number::Number;
use crate::operator::Binary;
use crate::optimizer::Shortcut;
use crate::value::operators::binary;
use crate::value::{Args, Builtin, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("exp(x)", |args| apply(Exp, args))
        .shortcut(Shortcut::Apply(Exp))
        .in_textbooks(1)
        .doc("e to the power x.")
        .example("exp(2)", "7.38905609893065"),
    Builtin::plain("ln(x)", |args| apply(Ln, args))
        .shortcut(Shortcut::Apply(Ln))
        .in_textbooks(1)
        .doc("The natural logarithm.")
        .example("ln(2)", "0.693147180559945"),
    Builtin::plain("log2(x)", |args| log(args, &Number::Int(2)))
        .doc("The logarithm to base 2.")
        .example("log2(1/8)", "-3"),
    Builtin::plain("log10(x)", |args| log(args, &Number::Int(10)))
        .doc("The logarithm to base 10.")
        .example("log10(1000)", "3"),
    Builtin::plain("log(x, base)", |args| log(args, &args.number(1)?))
        .doc("The logarithm to any base.")
        .example("log(8, 4)", "1.5"),
    Builtin::plain("sin(x)", |args| apply(Sin, args))
        .shortcut(Shortcut::Apply(Sin))
        .in_textbooks(1)
        .doc("The sine of an angle in radians. Write `30°` for degrees.")
        .example("sin(30°)", "0.5"),
    Builtin::plain("cos(x)", |args| apply(Cos, args))
        .shortcut(Shortcut::Apply(Cos))
        .in_textbooks(1)
        .doc("The cosine of an angle in radians.")
        .example("cos(pi)", "-1"),
    Builtin::plain("tan(x)", |args| apply(Tan, args))
        .in_textbooks(1)
        .doc("The tangent of an angle in radians.")
        .example("tan(45°)", "1"),
    Builtin::plain("cot(x)", |args| ratio(Some("cos"), "sin", args))
        .doc("The cosine over the sine.")
        .example("cot(45°)", "1"),
    Builtin::plain("sec(x)", |args| ratio(None, "cos", args))
        .doc("1 over the cosine.")
        .example("sec(60°)", "2"),
    Builtin::plain("csc(x)", |args| ratio(None, "sin", args))
        .doc("1 over the sine.")
        .example("csc(30°)", "2"),
    Builtin::plain("asin(x)", |args| apply(Asin, args))
        .doc("The angle from -π/2 to π/2 whose sine is x.")
        .example("degrees(asin(0.5))", "30"),
    Builtin::plain("acos(x)", |args| apply(Acos, args))
        .doc("The angle from 0 to π whose cosine is x.")
        .example("degrees(acos(0.5))", "60"),
    Builtin::plain("atan(x)", |args| apply(Atan, args))
        .shortcut(Shortcut::Apply(Atan))
        .doc("The angle between -π/2 and π/2 whose tangent is x.")
        .example("4atan(1)", "3.14159265358979"),
    Builtin::plain("atan2(y, x)", |args| {
        Ok(args.number(0)?.atan2(&args.number(1)?, args.context)?.into())
    })
    .doc("The angle of the point (x, y), from -π to π.")
    .example("degrees(atan2(1, -1))", "135"),
    Builtin::plain("sinh(x)", |args| apply(Sinh, args))
        .doc("The hyperbolic sine.")
        .example("sinh(ln(2))", "0.75"),
    Builtin::plain("cosh(x)", |args| apply(Cosh, args))
        .doc("The hyperbolic cosine.")
        .example("cosh(ln(2))", "1.25"),
    Builtin::plain("tanh(x)", |args| apply(Tanh, args))
        .doc("The hyperbolic tangent.")
        .example("tanh(ln(2))", "0.6"),
    Builtin::plain("asinh(x)", |args| apply(Asinh, args))
        .doc("The inverse of `sinh`.")
        .example("exp(asinh(0.75))", "2"),
    Builtin::plain("acosh(x)", |args| apply(Acosh, args))
        .doc("The inverse of `cosh`.")
        .example("exp(acosh(1.25))", "2"),
    Builtin::plain("atanh(x)", |args| apply(Atanh, args))
        .doc("The inverse of `tanh`.")
        .example("exp(atanh(0.6))", "2"),
    Builtin::plain("gamma(x)", |args| Ok(args.number(0)?.gamma(args.context)?.into()))
        .doc("The gamma function, which is (x - 1)! for a whole x.")
        .example("gamma(5)", "24"),
    Builtin::plain("degrees(radians)", |args| Ok(args.number(0)?.degrees(args.context)?.into()))
        .doc("Turns radians into degrees.")
        .example("degrees(pi)", "180"),
    Builtin::plain("radians(degrees)", |args| Ok(args.number(0)?.radians(args.context)?.into()))
        .doc("Turns degrees into radians, as `°` does.")
        .example("radians(180)", "3.14159265358979"),
];

fn apply(function: Elementary, args: Args<'_>) -> Result<Value> {
    Ok(function.of(&args.number(0)?, args.context)?.into())
}

/// By way of other builtins, which know angles with units and complex numbers.
fn ratio(above: Option<&str>, below: &str, args: Args<'_>) -> Result<Value> {
    let call = |name| super::find(name).expect("it is a builtin").apply(args.values, args.context);
    binary(Binary::Divide, &above.map_or(Ok(Value::Int(1)), call)?, &call(below)?, args.context)
}

fn log(args: Args<'_>, base: &Number) -> Result<Value> {
    Ok(args.number(0)?.log(base, args.context)?.into())
}

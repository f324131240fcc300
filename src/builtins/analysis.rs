//! Exponentials, logarithms and trigonometry.

use crate::base::Binary;
use crate::bytecode::Shortcut;
use crate::number::Elementary::{self, *};
use crate::value::operators::binary;
use crate::value::{Args, Builtin, ComplexForm, Result, Units, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::numeric("exp(x)", |args| apply(Exp, args))
        .complex(ComplexForm::InBody)
        .shortcut(Shortcut::Apply(Exp))
        .in_textbooks(1)
        .doc("e to the power x.")
        .example("exp(2)", "7.38905609893065"),
    Builtin::numeric("ln(x)", |args| apply(Ln, args))
        .complex(ComplexForm::InBody)
        .shortcut(Shortcut::Apply(Ln))
        .in_textbooks(1)
        .doc("The natural logarithm.")
        .example("ln(2)", "0.693147180559945"),
    Builtin::numeric("log2(x)", |args| log(args, &Value::Int(2)))
        .complex(ComplexForm::InBody)
        .doc("The logarithm to base 2.")
        .example("log2(1/8)", "-3"),
    Builtin::numeric("log10(x)", |args| log(args, &Value::Int(10)))
        .complex(ComplexForm::InBody)
        .doc("The logarithm to base 10.")
        .example("log10(1000)", "3"),
    Builtin::numeric("log(x, base)", |args| log(args, &args[1]))
        .complex(ComplexForm::InBody)
        .doc("The logarithm to any base.")
        .example("log(8, 4)", "1.5"),
    Builtin::numeric("sin(x)", |args| apply(Sin, args))
        .units(Units::Angle)
        .complex(ComplexForm::InBody)
        .shortcut(Shortcut::Apply(Sin))
        .in_textbooks(1)
        .doc("The sine of an angle in radians. Write `30°` for degrees.")
        .example("sin(30°)", "0.5"),
    Builtin::numeric("cos(x)", |args| apply(Cos, args))
        .units(Units::Angle)
        .complex(ComplexForm::InBody)
        .shortcut(Shortcut::Apply(Cos))
        .in_textbooks(1)
        .doc("The cosine of an angle in radians.")
        .example("cos(pi)", "-1"),
    Builtin::numeric("tan(x)", |args| apply(Tan, args))
        .units(Units::Angle)
        .complex(ComplexForm::InBody)
        .in_textbooks(1)
        .doc("The tangent of an angle in radians.")
        .example("tan(45°)", "1"),
    Builtin::numeric("cot(x)", |args| ratio(Some(Cos), Sin, args))
        .units(Units::Angle)
        .complex(ComplexForm::InBody)
        .doc("The cosine over the sine.")
        .example("cot(45°)", "1"),
    Builtin::numeric("sec(x)", |args| ratio(None, Cos, args))
        .units(Units::Angle)
        .complex(ComplexForm::InBody)
        .doc("1 over the cosine.")
        .example("sec(60°)", "2"),
    Builtin::numeric("csc(x)", |args| ratio(None, Sin, args))
        .units(Units::Angle)
        .complex(ComplexForm::InBody)
        .doc("1 over the sine.")
        .example("csc(30°)", "2"),
    Builtin::numeric("asin(x)", |args| apply(Asin, args))
        .complex(ComplexForm::InBody)
        .doc("The angle from -π/2 to π/2 whose sine is x.")
        .example("degrees(asin(0.5))", "30"),
    Builtin::numeric("acos(x)", |args| apply(Acos, args))
        .complex(ComplexForm::InBody)
        .doc("The angle from 0 to π whose cosine is x.")
        .example("degrees(acos(0.5))", "60"),
    Builtin::numeric("atan(x)", |args| apply(Atan, args))
        .complex(ComplexForm::InBody)
        .shortcut(Shortcut::Apply(Atan))
        .doc("The angle between -π/2 and π/2 whose tangent is x.")
        .example("4atan(1)", "3.14159265358979"),
    Builtin::numeric("atan2(y, x)", |args| {
        Ok(args.number(0)?.atan2(&args.number(1)?, args.context)?.into())
    })
    .units(Units::Compared)
    .doc("The angle of the point (x, y), from -π to π.")
    .example("degrees(atan2(1, -1))", "135"),
    Builtin::numeric("sinh(x)", |args| apply(Sinh, args))
        .complex(ComplexForm::InBody)
        .doc("The hyperbolic sine.")
        .example("sinh(ln(2))", "0.75"),
    Builtin::numeric("cosh(x)", |args| apply(Cosh, args))
        .complex(ComplexForm::InBody)
        .doc("The hyperbolic cosine.")
        .example("cosh(ln(2))", "1.25"),
    Builtin::numeric("tanh(x)", |args| apply(Tanh, args))
        .complex(ComplexForm::InBody)
        .doc("The hyperbolic tangent.")
        .example("tanh(ln(2))", "0.6"),
    Builtin::numeric("asinh(x)", |args| apply(Asinh, args))
        .complex(ComplexForm::InBody)
        .doc("The inverse of `sinh`.")
        .example("exp(asinh(0.75))", "2"),
    Builtin::numeric("acosh(x)", |args| apply(Acosh, args))
        .complex(ComplexForm::InBody)
        .doc("The inverse of `cosh`.")
        .example("exp(acosh(1.25))", "2"),
    Builtin::numeric("atanh(x)", |args| apply(Atanh, args))
        .complex(ComplexForm::InBody)
        .doc("The inverse of `tanh`.")
        .example("exp(atanh(0.6))", "2"),
    Builtin::numeric("gamma(x)", |args| Ok(args.number(0)?.gamma(args.context)?.into()))
        .doc("The gamma function, which is (x - 1)! for a whole x.")
        .example("gamma(5)", "24"),
    Builtin::numeric("degrees(radians)", |args| Ok(args.number(0)?.degrees(args.context)?.into()))
        .units(Units::Angle)
        .doc("Turns radians into degrees.")
        .example("degrees(pi)", "180"),
    Builtin::numeric("radians(degrees)", |args| Ok(args.number(0)?.radians(args.context)?.into()))
        .doc("Turns degrees into radians, as `°` does.")
        .example("radians(180)", "3.14159265358979"),
];

fn apply(function: Elementary, args: Args<'_>) -> Result<Value> {
    args[0].through(function, args.context)
}

fn ratio(above: Option<Elementary>, below: Elementary, args: Args<'_>) -> Result<Value> {
    let above = above.map_or(Ok(Value::Int(1)), |function| apply(function, args))?;
    binary(Binary::Divide, &above, &apply(below, args)?, args.context)
}

fn log(args: Args<'_>, base: &Value) -> Result<Value> {
    let context = args.context;
    if args[0].as_object().or(base.as_object()).is_none() {
        return Ok(args.number(0)?.log(&base.number()?, context)?.into());
    }
    let ln =
        |of: &Value| of.parts().and_then(|[re, im]| Value::complex(re, im).through(Ln, context));
    binary(Binary::Divide, &ln(&args[0])?, &ln(base)?, context)
}

//! Making complex numbers, and taking them apart.

use crate::number::{Elementary, Number};
use crate::units::Target;
use crate::value::{Args, Body, Builtin, ComplexForm, Result, Units, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::new("i", Body::Made(|_| Ok(Value::complex(Number::Int(0), Number::Int(1)))))
        .doc("The square root of -1, unless you have a variable of that name.")
        .example("(3 + 4i) * i", "-4 + 3i"),
    Builtin::numeric("complex(re, im)", |args| {
        Ok(Value::complex(args.number(0)?, args.number(1)?))
    })
    .doc("A complex number from its parts.")
    .example("complex(1, -1)", "1 - i"),
    Builtin::plain("polar(r, angle)", polar)
        .doc("A complex number from its size and its angle.")
        .example("polar(2, 90°)", "2i"),
    Builtin::numeric("re(z)", |args| Ok(args[0].parts()?[0].clone().into()))
        .units(Units::Kept)
        .complex(ComplexForm::InBody)
        .doc("The real part.")
        .example("re(3 + 4i)", "3"),
    Builtin::numeric("im(z)", |args| Ok(args[0].parts()?[1].clone().into()))
        .units(Units::Kept)
        .complex(ComplexForm::InBody)
        .doc("The imaginary part.")
        .example("im(3 + 4i)", "4"),
    Builtin::numeric("conj(z)", |args| {
        let [re, im] = args[0].parts()?;
        Ok(if args[0].as_object().is_some() {
            Value::complex(re, im.negate(args.context)?)
        } else {
            re.into()
        })
    })
    .units(Units::Kept)
    .complex(ComplexForm::InBody)
    .doc("The conjugate, whose imaginary part has the other sign.")
    .example("conj(3 + 4i)", "3 - 4i"),
    Builtin::numeric("arg(z)", |args| {
        let [re, im] = args[0].parts()?;
        Ok(im.atan2(&re, args.context)?.into())
    })
    .units(Units::Dropped)
    .complex(ComplexForm::InBody)
    .doc("The angle, above -π and up to π.")
    .example("degrees(arg(1 + i))", "45"),
];

fn polar(args: Args<'_>) -> Result<Value> {
    let angle = args[1].convert(&Target::Unit(Default::default()), args.context)?.number()?;
    let part = |function| (args.context.formula(angle.clone()).through(function)).value;
    let direction = Value::complex(part(Elementary::Cos)?, part(Elementary::Sin)?);
    crate::value::operators::binary(
        crate::base::Binary::Multiply,
        &args[0],
        &direction,
        args.context,
    )
}

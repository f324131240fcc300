//! What a builtin of numbers does with a quantity, a complex number or `inf`.
//!
//! Its body knows only plain numbers. Its record has a rule for each of the other three, and the types
//! of a call's arguments choose among them.

use super::complex::Complex;
use super::{Args, Builtin, Plain, Quantity, Result, Value};

#[derive(Clone, Copy)]
pub(crate) struct Numeric {
    /// Whether an argument may be a list of numbers.
    pub takes_lists: bool,
    pub units: Units,
    pub complex: ComplexForm,
    pub infinite: Option<Plain>,
}

#[derive(Clone, Copy)]
pub(crate) enum Units {
    Refused,
    /// The result has the first argument's unit, as in `round(2.5 m)`.
    Kept,
    /// Only the amount matters, as in `sign(-2 m)`.
    Dropped,
    /// The argument is an angle, and is converted to radians.
    Angle,
    /// The rest convert all the numbers to one unit first. This result has that unit.
    Averaged,
    /// So has this, which makes no sense on a scale with a zero of its own, such as °C.
    Added,
    /// This is a difference, to some power.
    Spread(i64),
    /// This is a plain number.
    Compared,
    Own(Plain),
}

#[derive(Clone, Copy)]
pub(crate) enum ComplexForm {
    /// It takes a complex number only if that equals a real one.
    Real,
    /// It works on the two parts in turn, as `round` does.
    EachPart,
    /// The body takes complex numbers too.
    InBody,
    Own(Plain),
}

impl Numeric {
    /// The result of a call that has more than plain numbers; `None` leaves the call to the body.
    #[inline]
    pub(super) fn dispatch(&self, builtin: &Builtin, args: Args<'_>) -> Option<Result<Value>> {
        let is_object = |it: &Value| matches!(it, Value::Object(_));
        let may_hold_one = |it: &Value| match it {
            Value::List(list) => list.items().iter().any(is_object),
            other => is_object(other),
        };
        args.values.iter().any(may_hold_one).then(|| self.choose(builtin, args))?
    }

    fn choose(&self, builtin: &Builtin, args: Args<'_>) -> Option<Result<Value>> {
        let (mut quantity, mut has_complex, mut has_infinity) = (None, false, false);
        let mut see = |value: &Value| {
            if let Value::Object(_) = value {
                quantity = quantity.take().or_else(|| value.downcast::<Quantity>().cloned());
                has_complex |= value.downcast::<Complex>().is_some();
                has_infinity |= value.infinite_sign().is_some();
            }
        };
        for value in args.values {
            see(value);
            if self.takes_lists
                && let Ok(Value::List(list)) = value.contents(args.context)
            {
                list.items().iter().for_each(&mut see);
            }
        }
        // A quantity's amount may be complex, so units come first.
        match (quantity, self.complex) {
            (Some(quantity), _) => Some(quantity.give_to(builtin, self, args)),
            (_, ComplexForm::Own(form)) if has_complex => Some(form(args)),
            (_, ComplexForm::InBody) => None,
            (_, ComplexForm::EachPart) if args[0].downcast::<Complex>().is_some() => {
                Some(on_each_part(builtin, args))
            }
            _ if has_complex => Some(self.on_real_values(builtin, args)),
            _ => self.infinite.filter(|_| has_infinity).map(|form| form(args)),
        }
    }

    fn on_real_values(&self, builtin: &Builtin, args: Args<'_>) -> Result<Value> {
        let real = |argument: &Value| match argument.address().filter(|_| self.takes_lists) {
            Some(_) => argument.items(args.context)?.map(|it| it?.as_real(args.context)).collect(),
            None => argument.as_real(args.context),
        };
        builtin.run(args.with(&args.values.iter().map(real).collect::<Result<Vec<_>>>()?))
    }
}

fn on_each_part(builtin: &Builtin, args: Args<'_>) -> Result<Value> {
    let [re, im] = args[0].parts()?.map(|part| builtin.run_on(part.into(), args)?.number());
    Ok(Value::complex(re?, im?))
}

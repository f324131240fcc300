//! The builtins that take quantities. Each is run on the plain amounts, and the unit is put back.

use std::rc::Rc;

use super::{Quantity, needs_kelvin};
use crate::error::{Result, RuntimeError};
use crate::operator::Binary;
use crate::units::{Role, Unit, table};
use crate::value::operators::binary;
use crate::value::{Args, Builtin, Value};

/// The amounts of some quantities in one unit, and a quantity in that unit.
fn in_one_unit(items: Vec<Value>, args: Args<'_>) -> Result<(Vec<Value>, Quantity)> {
    let all = items.iter().map(|item| Quantity::of(item).ok_or_else(|| item.is_not("a quantity")));
    let all = all.collect::<Result<Vec<_>>>()?;
    let mut first = all.iter().find(|it| !it.is_bare_zero()).unwrap_or(&all[0]).clone();
    let is_calendar = |it: &Quantity| it.unit.role() == Role::Calendar;
    first.mixes_calendar =
        all.iter().any(|it| it.mixes_calendar || is_calendar(it) != is_calendar(&first));
    let amounts = all.iter().map(|it| Ok(first.aligned(it, "combine", args.context)?.1.amount));
    Ok((amounts.collect::<Result<_>>()?, first))
}

impl Quantity {
    pub(super) fn give_to(&self, builtin: &Builtin, args: Args<'_>) -> Result<Value> {
        let (name, context) = (builtin.name, args.context);
        let is_first = args[0].downcast::<Self>().is_some();
        let on = |amount: Value| builtin.apply(&[&[amount], &args.values[1..]].concat(), context);
        let root = |degree: &Value| {
            self.raised(&binary(Binary::Divide, &Value::Int(1), degree, context)?, context)
        };
        match name {
            "abs" | "sum" | "hypot"
                if items(args)?.iter().filter_map(Self::of).any(|it| it.zero().is_some()) =>
            {
                Err(needs_kelvin(&format!("take the `{name}` of temperatures")))
            }
            "abs" | "round" | "floor" | "ceil" | "trunc" | "float" | "re" | "im" | "conj"
                if is_first && args.values[1..].iter().all(Value::is_numeric) =>
            {
                Ok(self.with(on(self.amount.clone())?).value())
            }
            "sign" | "arg" => on(self.amount.clone()),
            "sqrt" => root(&Value::Int(2)),
            "cbrt" => root(&Value::Int(3)),
            "root" if is_first => root(&args[1]),
            "sin" | "cos" | "tan" | "degrees" if self.unit.dimension() == table::NONE => {
                on(self.converted(&Rc::default(), context)?.amount)
            }
            "product" => items(args)?
                .iter()
                .try_fold(Value::Int(1), |a, b| binary(Binary::Multiply, &a, b, context)),
            "sum" | "mean" | "median" | "stdev" | "variance" | "hypot" | "atan2" => {
                let (amounts, like) = in_one_unit(items(args)?, args)?;
                let result = builtin.apply(&amounts, context)?;
                let step = Rc::new(Unit(like.unit.0.iter().map(|term| term.step()).collect()));
                match name {
                    "atan2" => Ok(result),
                    "stdev" => {
                        let is_difference = step.dimension() == table::TEMPERATURE;
                        Ok(Self { is_difference, ..Self::new(result, step) }.value())
                    }
                    "variance" => binary(
                        Binary::Multiply,
                        &result,
                        &Self::new(Value::Int(1), step).raised(&Value::Int(2), context)?,
                        context,
                    ),
                    _ => Ok(like.with(result).value()),
                }
            }
            _ => Err(RuntimeError::new(format!(
                "`{name}` expected a number, found {}",
                self.unit.kind()
            ))
            .help(format!("to get a plain number, divide by a unit, as in `x / 1 {}`", self.unit))),
        }
    }
}

fn items(args: Args<'_>) -> Result<Vec<Value>> {
    args.list_or_several()?.into_vec()
}

//! A call of a builtin with quantities. It is run on the plain amounts, and the unit is put back.

use std::rc::Rc;

use super::Quantity;
use crate::base::Binary;
use crate::units::{Role, table};
use crate::value::operators::binary;
use crate::value::{Args, Builtin, Numeric, Result, RuntimeError, Units, Value};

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
    /// This is the first quantity among the arguments.
    pub fn give_to(&self, builtin: &Builtin, rules: &Numeric, args: Args<'_>) -> Result<Value> {
        let (name, context) = (builtin.name, args.context);
        let is_alone = args.values[1..].iter().all(Value::is_numeric);
        let items = || {
            if rules.takes_lists {
                args.list_or_several()?.into_vec()
            } else {
                Ok(args.values.to_vec())
            }
        };
        let on_amounts = || {
            let (amounts, like) = in_one_unit(items()?, args)?;
            Result::Ok(like.with(builtin.run(args.with(&amounts))?))
        };
        match rules.units {
            Units::Own(form) => form(args),
            Units::Kept if is_alone => {
                Ok(self.with(builtin.run_on(self.amount.clone(), args)?).value())
            }
            Units::Dropped => builtin.run_on(self.amount.clone(), args),
            _ if self.unit.role() == Role::Share && matches!(rules.units, Units::Refused) => {
                builtin.run_on(self.converted(&Rc::default(), context)?.amount, args)
            }
            Units::Angle if self.unit.dimension() == table::NONE => {
                builtin.run_on(self.converted(&Rc::default(), context)?.amount, args)
            }
            Units::Added if items()?.iter().filter_map(Self::of).any(|it| it.zero().is_some()) => {
                Err(self.not_amounts(
                    self,
                    &format!(
                        "take the `{name}` of {}",
                        if self.unit.dimension() == table::LEVEL {
                            "levels"
                        } else {
                            "temperatures"
                        }
                    ),
                ))
            }
            Units::Added | Units::Averaged => Ok(on_amounts()?.value()),
            Units::Compared => Ok(on_amounts()?.amount),
            Units::Spread(power) => {
                let Self { amount, unit, .. } = on_amounts()?;
                let step = Rc::new(unit.step());
                if power == 1 {
                    let is_difference =
                        [table::TEMPERATURE, table::LEVEL].iter().any(|it| step.dimension() == *it);
                    return Ok(Self { is_difference, ..Self::new(amount, step) }.value());
                }
                let unit = Self::new(Value::Int(1), step).raised(&Value::Int(power), context)?;
                binary(Binary::Multiply, &amount, &unit, context)
            }
            Units::Refused | Units::Kept | Units::Angle => {
                let found = self.unit.kind();
                Err(self.advise(RuntimeError::new(format!(
                    "`{name}` expected a number, found {found}"
                ))))
            }
        }
    }

    /// For a quantity that stands where a plain number is needed.
    pub fn advise(&self, error: RuntimeError) -> RuntimeError {
        error.help(format!("to get a plain number, divide by a unit, as in `x / 1 {}`", self.unit))
    }
}

//! Ranges, which compute their items when asked.

use std::rc::Rc;

use super::operators::binary;
use super::{Result, RuntimeError, Value, claim_items};
use crate::base::{Binary, Charge};
use crate::number::{Context, Number, Rounding};

const ONE: Number = Number::Int(1);
/// With a plain float in the range, an item this many steps from the end counts as the end.
const TOLERANCE: Number = Number::Ratio(1_000_000_000, 1);

pub(crate) struct Range {
    pub start: Number,
    pub end: Number,
    pub step: Number,
    pub has_written_step: bool,
    pub inclusive: bool,
    /// The sign of an end that is `inf` or `-inf`. `end` is then a stand-in.
    pub infinite_end: Option<i64>,
    /// How many items there are: an int of any size. In an endless range, more than can be gone through.
    pub length: Number,
    /// Whether the last item is a float that stands for the end.
    lands_on_end: bool,
    _charge: Charge,
}

/// How many whole steps fit in a distance, and whether they cover all of it.
fn whole_steps(distance: &Number, step: &Number, context: &Context) -> Result<(Number, bool)> {
    if !distance.is_plain() && !step.is_plain() {
        let (steps, rest) = distance.floor_divide(step, context)?;
        return Ok((steps, rest.sign(context)? == 0));
    }
    let steps = distance.divide(step, context)?;
    let nearest = steps.round(Rounding::Nearest, 0, context)?;
    if steps.subtract(&nearest, context)?.abs(context)?.compare(&TOLERANCE, context)?.is_le() {
        return Ok((nearest, true));
    }
    Ok((steps.round(Rounding::Floor, 0, context)?, false))
}

/// A range of quantities or dates is made as a list.
#[cold]
fn listed(
    start: &Value,
    end: &Value,
    step: Option<&Value>,
    inclusive: bool,
    context: &Context,
) -> Result<Value> {
    if [start, end].into_iter().chain(step).all(Value::is_numeric) {
        let step = step.map(|step| step.as_real(context)).transpose()?;
        return Range::value(
            &start.as_real(context)?,
            &end.as_real(context)?,
            step.as_ref(),
            inclusive,
            context,
        );
    }
    let calculate = |operator, a: &Value, b: &Value| binary(operator, a, b, context);
    let distance = calculate(Binary::Subtract, end, start)?;
    let step = step.ok_or_else(|| {
        RuntimeError::new("this range needs a step").hint("give one with a unit, as in `by 1 day`")
    })?;
    // The sum checks that the step is of the right kind.
    calculate(Binary::Add, &distance, step)?;
    let steps = calculate(Binary::Divide, &distance, step)?.number()?;
    let about = Value::from(steps.round(Rounding::Floor, 0, context)?).integer()?.max(0);
    claim_items(usize::try_from(about).unwrap_or(usize::MAX))?;
    let beyond = step.order(&Value::Int(0), context)?;
    let mut items = Vec::new();
    // Months differ in length, so the count may be one more.
    for index in 0..=about + 1 {
        context.budget.step()?;
        let item =
            calculate(Binary::Add, start, &calculate(Binary::Multiply, step, &Value::Int(index))?)?;
        match item.order(end, context)? {
            order if order == beyond || (order.is_eq() && !inclusive) => break,
            _ => items.push(item),
        }
    }
    Ok(items.into())
}

impl Range {
    pub fn value(
        start: &Value,
        end: &Value,
        step: Option<&Value>,
        inclusive: bool,
        context: &Context,
    ) -> Result<Value> {
        if let (&Value::Int(start), &Value::Int(end), None) = (start, end, step)
            && let Some([.., stop]) = super::counted_loop(start, end, 1, inclusive)
        {
            let [start, end, length] = [start, end, stop - start].map(Number::Int);
            let (has_written_step, infinite_end, lands_on_end) = Default::default();
            let _charge = Charge::of::<Self>();
            return Ok(Value::Range(Rc::new(Self {
                start,
                end,
                step: ONE,
                has_written_step,
                inclusive,
                infinite_end,
                length,
                lands_on_end,
                _charge,
            })));
        }
        if [Some(start), Some(end), step]
            .into_iter()
            .flatten()
            .any(|it| it.as_object().is_some() && it.infinite_sign().is_none())
        {
            return listed(start, end, step, inclusive, context);
        }
        let start = start.number()?;
        let infinite_end = end.infinite_sign();
        let end = if infinite_end.is_some() { start.clone() } else { end.number()? };
        let has_written_step = step.is_some();
        let step = step.map_or(Ok(ONE), Value::number)?;
        if step.sign(context)? == 0 {
            return Err(RuntimeError::new("a range's step cannot be zero"));
        }
        let (steps, reaches_end) = whole_steps(&end.subtract(&start, context)?, &step, context)?;
        let lands_on_end = reaches_end && inclusive && !(start.is_exact() && step.is_exact());
        let length = if reaches_end && !inclusive { steps } else { steps.add(&ONE, context)? };
        let length = match infinite_end {
            Some(sign) => Number::from(i128::MAX * i128::from(sign == step.sign(context)?)),
            None if length.is_negative() => Number::Int(0),
            None => length,
        };
        Ok(Value::Range(Rc::new(Self {
            start,
            end,
            step,
            has_written_step,
            inclusive,
            infinite_end,
            length,
            lands_on_end,
            _charge: Charge::of::<Self>(),
        })))
    }

    pub fn is_endless(&self) -> bool {
        self.infinite_end.is_some() && !self.length.is_zero()
    }

    pub fn is_longer_than(&self, count: u64) -> bool {
        self.length.compare_stored(&i128::from(count).into()).is_gt()
    }

    /// The end as it was written.
    pub fn written_end(&self) -> Value {
        self.infinite_end.map_or_else(|| self.end.clone().into(), Value::infinity)
    }

    /// What `len` gives.
    pub fn count(&self) -> Value {
        if self.is_endless() { Value::infinity(1) } else { self.length.clone().into() }
    }

    /// Whether an index that is not negative has an item.
    pub fn reaches(&self, index: &Number) -> bool {
        self.is_endless() || index.compare_stored(&self.length).is_lt()
    }

    /// The length, or the most that a `usize` holds.
    pub fn len(&self) -> usize {
        if let Number::Int(length) = self.length {
            usize::try_from(length).unwrap_or(usize::MAX)
        } else {
            usize::MAX
        }
    }

    /// The item at an index that is in range.
    pub fn item(&self, index: &Number, context: &Context) -> Result<Number> {
        let item = self.start.add(&index.multiply(&self.step, context)?, context)?;
        if self.lands_on_end && index.add(&ONE, context)?.compare_stored(&self.length).is_eq() {
            let end = self.end.to_float(context)?;
            return Ok(if item.is_plain() { end } else { self.end.storing(end, context)? });
        }
        Ok(item)
    }

    pub fn index_of(&self, value: &Value, context: &Context) -> Result<Option<Number>> {
        let Some(number) = value.as_number() else { return Ok(None) };
        let steps = number.subtract(&self.start, context)?.divide(&self.step, context)?;
        if steps.compare(&Number::Int(-1), context)?.is_le()
            || (!self.is_endless() && steps.compare(&self.length, context)?.is_ge())
        {
            return Ok(None);
        }
        let index = steps.round(Rounding::Nearest, 0, context)?;
        let is_inside = !index.is_negative() && self.reaches(&index);
        Ok((is_inside && self.item(&index, context)?.compare(&number, context)?.is_eq())
            .then_some(index))
    }
}

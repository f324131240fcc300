//! Turns, radians and cycles. None has a dimension, so the sizes alone would confuse them.
//!
//! A turn is 2π radians beside an angle, and one cycle beside `Hz`. Textbooks use `rpm` in both ways,
//! so where nothing shows which is meant, it is refused.

use std::f64::consts::PI;

use super::{Origin, Quantity};
use crate::base::Binary;
use crate::number::Context;
use crate::units::{Role, Unit, table};
use crate::value::{Result, RuntimeError, Value};

fn turn_or_count(place: &str) -> RuntimeError {
    RuntimeError::new(format!(
        "this is ambiguous: {place}, a turn could be 2π radians, or a count of 1"
    ))
    .hint("convert the speed first: `(n to rad/s)` for the angle, or `(n to Hz)` for the count")
}

/// Whether the turns in a quantity of this unit can only be radians, as in a torque times a speed.
pub(super) fn is_mechanical(unit: &Unit) -> bool {
    let is_rotation = matches!(
        unit.dimension().physical(),
        Some([2, 1, -3..=-1, 0, 0, 0, 0, 0, 0] | table::NONE)
    );
    is_rotation || unit.power_of(Role::Turns) % 2 == 0
}

/// How many of the turns in one unit are cycles in the other, and so count as 1.
pub(super) fn counted_turns(from: &Unit, to: &Unit, origin: Origin) -> Result<i32> {
    let lost = |role| from.power_of(role) - to.power_of(role);
    let (turns, angles, cycles) = (lost(Role::Turns), lost(Role::Angle), lost(Role::Cycles));
    // What is typed as `3000 min^-1` counts turns. What is worked out may be either.
    let counts_turns = |unit: &Unit| unit.to_string() == "min^-1";
    let is_count = || (counts_turns(from) && origin == Origin::Given) || counts_turns(to);
    let steps = |unit: &Unit| {
        unit.power_of(Role::Angle) + unit.power_of(Role::Turns) + 2 * unit.power_of(Role::Solid)
    };
    if steps(from) * steps(to) != 0 && steps(from) != steps(to) {
        return Err(RuntimeError::new(format!(
            "cannot convert {from} to {to}: they are different powers of an angle"
        )));
    }
    match (turns, angles) {
        (0, 0) => Ok(0),
        _ if turns + angles == 0 => Ok(0),
        (_, 0) if cycles == -turns || is_count() => Ok(turns),
        (_, 0) if is_mechanical(from) && is_mechanical(to) => Ok(0),
        (_, 0) => Err(turn_or_count(&format!("from {from} to {to}"))),
        _ if cycles * angles < 0
            && from.dimension() != table::NONE
            && steps(from) * steps(to) == 0 =>
        {
            Err(RuntimeError::new("an angle per time and a frequency in Hz do not convert").hint(
                "a cycle is a full turn: multiply or divide by `1 turn`, or go by way of `rpm`",
            ))
        }
        _ if is_count() => {
            Err(RuntimeError::new("this is ambiguous: `min^-1` could count turns, or radians")
                .quoting(&format!("write `(‹operand›) * 1 turn to {to}` for turns, as rpm does, or `(‹operand›) * 1 rad to {to}`")))
        }
        _ => Ok(0),
    }
}

/// Whether a number has π in it, as `2pi`, `pi/30` and `3.14` do.
fn has_pi(amount: &Value) -> bool {
    let Some(number) = amount.as_number() else { return false };
    let times = number.stored_f64().map_or(0.0, |x| x.abs() / PI);
    let is_near = |x: f64, share: f64| x > 0.5 && x < 1e6 && (x / x.round() - 1.0).abs() < share;
    match number.is_exact() {
        true => times < 2.5 && is_near(times, 6e-4),
        false => [1.0, 60.0, 60_000.0].iter().any(|scale| is_near(times * scale, 1e-14)),
    }
}

impl Quantity {
    fn turns(&self) -> i32 {
        self.unit.power_of(Role::Turns)
    }

    /// Refuses the `90` of `90 - angle`. A float, such as `pi / 2` or `45°`, is in radians. A
    /// number up to `least` passes, as a tolerance.
    pub(super) fn check_bare_angle(
        &self,
        other: &Self,
        least: f64,
        context: &Context,
    ) -> Result<()> {
        let (bare, angle) = if self.unit.0.is_empty() { (self, other) } else { (other, self) };
        let is_typed = bare.unit.0.is_empty()
            && bare.amount.as_number().is_some_and(|it| {
                it.is_exact() && it.stored_f64().is_none_or(|it| it.abs() > least)
            });
        if is_typed && angle.unit.is_angle() && angle.unit.to_string() != "rad" {
            let (number, unit) = (bare.amount.preview(30, context), &angle.unit);
            let message = format!(
                "this is ambiguous: beside an angle in {unit}, {number} could be in {unit} or in radians"
            );
            return Err(RuntimeError::new(message)
                .help(format!("give it a unit: `{number} {unit}` or `{number} rad`")));
        }
        Ok(())
    }

    pub(super) fn has_turns(&self) -> bool {
        self.turns() != 0 || self.origin == Origin::Turns
    }

    /// Refuses the products in which textbooks take `rpm` for a count.
    pub(super) fn check_turns(&self, operator: Binary, other: &Self) -> Result<()> {
        let is_speed = |it: &Self| it.turns() == 1 && it.unit.dimension() != table::NONE;
        let beside = |turning: &Self, factor: &Self| match factor.unit.dimension().physical() {
            _ if factor.has_turns() => Ok(()),
            _ if (is_speed(turning) || turning.origin == Origin::Turns)
                && has_pi(&factor.amount) =>
            {
                Err(turn_or_count("times π"))
            }
            Some([1..=3, 0, 0, 0, 0, 0, 0, 0, 0]) if turning.turns() == 1 => {
                Err(turn_or_count("times a length"))
            }
            _ => Ok(()),
        };
        match operator {
            Binary::Multiply => beside(self, other).and(beside(other, self)),
            _ if is_speed(other) && self.unit.0.is_empty() => Err(turn_or_count("under a number")),
            _ => Ok(()),
        }
    }
}

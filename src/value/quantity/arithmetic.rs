//! The operators on quantities.

use std::rc::Rc;

use super::{Origin, Quantity, angles};
use crate::base::{Binary, Limit, limits};
use crate::number::{Context, Number};
use crate::units::{Role, Term, Unit, table};
use crate::value::operators::binary;
use crate::value::{Result, RuntimeError, Value};

fn checked(terms: Vec<Term>) -> Result<Rc<Unit>> {
    let highest = terms.iter().map(|term| term.power.unsigned_abs()).max().unwrap_or(0);
    Limit::UnitPower.check(highest as usize, limits::UNIT_POWER)?;
    Ok(Rc::new(Unit(terms)))
}

/// Each term goes into the leftmost one that is like it.
fn merged(terms: &[Term], are_alike: fn(&Term, &Term) -> bool) -> Vec<Term> {
    let mut merged = Vec::<Term>::new();
    for term in terms {
        match merged.iter_mut().find(|earlier| are_alike(earlier, term)) {
            Some(earlier) => earlier.power += term.power,
            None => merged.push(term.clone()),
        }
    }
    merged.retain(|term| term.power != 0 && term.role() != Role::Share);
    merged
}

/// A unit with one term of each kind, and any currency first.
pub(super) fn tidied(unit: &Unit) -> Result<Rc<Unit>> {
    let are_of_one_kind = |a: &Term, b: &Term| {
        let sort =
            |it: &Term| (matches!(it.role(), Role::Angle | Role::Turns), it.role() == Role::Share);
        a.has_name_of(b) || (a.dimension() == b.dimension() && sort(a) == sort(b))
    };
    if unit.0.iter().all(|term| term.own.is_none()) {
        return checked(merged(&unit.0, are_of_one_kind));
    }
    // In `100 EUR * 1.08 USD/EUR` the euros cancel, even if they have a rate.
    let terms = merged(&merged(&unit.0, Term::has_name_of), are_of_one_kind);
    let (money, rest): (Vec<_>, Vec<_>) = terms.into_iter().partition(Term::is_money);
    let (own, physical): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|it| it.dimension().physical().is_none());
    let physical = match Unit(physical) {
        all if all.0.len() > 1 && all.dimension() == table::NONE => Unit::default(),
        all if all.0.len() > 1 && all.dimension() == table::FREQUENCY => Unit::of(&[("h", -1)]),
        all => all,
    };
    checked([money, own, physical.0].concat())
}

/// A force times a length, which is no energy to an engineer.
fn is_moment(unit: &Unit) -> bool {
    let has = |powers| unit.0.iter().any(|term| term.power == 1 && term.dimension() == powers);
    unit.0.len() == 2 && has(table::FORCE) && has(table::LENGTH)
}

impl Quantity {
    /// `None` for an operator that does not apply.
    pub(super) fn combine(
        &self,
        operator: Binary,
        other: &Self,
        context: &Context,
    ) -> Result<Option<Value>> {
        let has_point = self.zero().or(other.zero()).is_some();
        let doing = match operator {
            Binary::Add => "add",
            Binary::Subtract => "subtract",
            Binary::Multiply => "multiply",
            Binary::Divide | Binary::FloorDivide | Binary::Modulo => "divide",
            Binary::Power => return self.raised(&other.clone().value(), context).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(match operator {
            Binary::Add | Binary::Subtract if has_point && !self.is_bare_zero() => {
                self.moved(operator, other, doing, context)?
            }
            _ if has_point && operator != Binary::Add => return Err(self.not_amounts(other, doing)),
            // Whichever comes first, the kelvins decide what the sum is.
            Binary::Add
                if self.is_difference
                    && !other.is_difference
                    && self.unit.dimension() == other.unit.dimension() =>
            {
                return other.combine(operator, self, context);
            }
            Binary::Multiply | Binary::Divide => self.times(operator, other, context)?,
            Binary::FloorDivide | Binary::Modulo
                if other.unit.0.is_empty() && operator == Binary::FloorDivide =>
            {
                self.with(binary(operator, &self.amount, &other.amount, context)?).value()
            }
            _ => {
                self.check_bare_angle(other, 0.0, context)?;
                let (mut a, b) = self.aligned(other, doing, context)?;
                let is_calendar = |it: &Self| it.unit.role() == Role::Calendar;
                a.mixes_calendar |= b.mixes_calendar
                    || (is_calendar(&a) != is_calendar(other) && !other.is_bare_zero());
                a.amount = binary(operator, &a.amount, &b.amount, context)?;
                a.origin = match operator {
                    _ if self.unit.0.is_empty() || other.unit.0.is_empty() => a.origin,
                    Binary::Subtract if !other.is_difference => Origin::WorkedOut,
                    // A temperature and a rise make a temperature.
                    Binary::Add if b.origin == Origin::Given && !other.is_difference => b.origin,
                    _ => a.origin,
                };
                if operator == Binary::FloorDivide { a.amount } else { a.value() }
            }
        }))
    }

    /// A sum or a difference in which there is a point on a scale.
    fn moved(
        &self,
        operator: Binary,
        other: &Self,
        doing: &str,
        context: &Context,
    ) -> Result<Value> {
        if self.is_difference && operator == Binary::Add {
            return other.moved(operator, self, doing, context);
        } else if other.is_bare_zero() {
            return Ok(self.clone().value());
        } else if self.unit.dimension() != other.unit.dimension() {
            self.aligned(other, doing, context)?;
        }
        let step = Rc::new(self.unit.step());
        let calculate = |other: Self| binary(operator, &self.amount, &other.amount, context);
        match (self.zero(), operator, other.zero()) {
            (Some(_), Binary::Subtract, Some(_)) => {
                Ok(Self::new(calculate(other.converted(&self.unit, context)?)?, step).value())
            }
            // After a `-`, kelvins could be a temperature or a difference.
            (Some(_), _, None) if other.is_difference || operator == Binary::Add => Ok(self
                .with(calculate(other.converted(&step, context)?)?)
                .possible(context)?
                .value()),
            _ => Err(self.not_amounts(other, &format!("{doing} these"))),
        }
    }

    fn times(&self, operator: Binary, other: &Self, context: &Context) -> Result<Value> {
        let has_turns = self.has_turns() || other.has_turns();
        if has_turns {
            self.check_turns(operator, other)?;
        }
        let amount = binary(operator, &self.amount, &other.amount, context)?;
        if other.unit.0.is_empty() {
            return Ok(self.with(amount).value());
        } else if self.unit.0.is_empty() && operator == Binary::Multiply {
            return Ok(other.with(amount).value());
        }
        let sign = if operator == Binary::Divide { -1 } else { 1 };
        let others = other.unit.0.iter().map(|term| term.raised(sign));
        let origin = match self.unit.0.is_empty() {
            true => other.origin,
            false if has_turns => Origin::Turns,
            false => Origin::WorkedOut,
        };
        let terms = self.unit.0.iter().cloned().chain(others).flat_map(|term| term.spelled_out());
        Self::simplified(amount, Unit(terms.collect()), origin, context)
    }

    fn simplified(
        amount: Value,
        unit: Unit,
        mut origin: Origin,
        context: &Context,
    ) -> Result<Value> {
        let kept = tidied(&unit)?;
        let dimension = kept.dimension();
        let (turns, cycles) = (unit.power_of(Role::Turns), unit.power_of(Role::Cycles));
        // `50 Hz / 3000 rpm` is 1.
        let counted = if dimension == table::NONE && cycles == -turns { turns } else { 0 };
        let shown = match kept.0.len() {
            _ if dimension == table::NONE && (!kept.is_angle() || counted != 0) => Rc::default(),
            2.. if let Some(named) = Unit::named_for(&dimension)
                && !is_moment(&kept)
                && angles::is_mechanical(&kept) =>
            {
                Rc::new(named)
            }
            _ => kept,
        };
        if origin == Origin::Turns && !matches!(shown.dimension().physical(), Some([2, 1, ..])) {
            origin = Origin::WorkedOut;
        }
        let ratio = super::ratio(&unit, &shown, counted, context)?;
        let amount = binary(Binary::Multiply, &amount, &ratio, context)?;
        Ok(Self { origin, ..Self::new(amount, shown) }.value())
    }

    pub(super) fn raised(&self, exponent: &Value, context: &Context) -> Result<Value> {
        if self.zero().is_some() {
            return Err(self.not_amounts(self, "take a power of this"));
        } else if let Some(other) = exponent.downcast::<Self>() {
            return Err(RuntimeError::new(format!(
                "an exponent is a plain number, but this is {}",
                other.unit.kind()
            )));
        }
        let fraction = exponent.as_number().and_then(|it| it.parts());
        let scaled = |unit: &Unit| {
            let (Number::Int(above), Number::Int(below)) = fraction.clone()? else { return None };
            let term = |term: &Term| {
                let product = i128::from(term.power) * i128::from(above);
                let power = (product / i128::from(below)).clamp(-1 << 20, 1 << 20) as i32;
                (product % i128::from(below) == 0).then_some(Term { power, ..term.clone() })
            };
            unit.0.iter().map(term).collect::<Option<Vec<_>>>()
        };
        let base = match scaled(&self.unit) {
            Some(_) => self.clone(),
            None => {
                self.converted(&Rc::new(Unit::in_base_units(&self.unit.dimension())), context)?
            }
        };
        let Some(terms) = scaled(&base.unit).or(base.unit.0.is_empty().then(Vec::new)) else {
            let power = exponent.preview(20, context);
            return Err(RuntimeError::new(format!(
                "{} to the power {power} has no unit: the exponents must stay whole",
                self.unit.kind()
            )));
        };
        if self.unit.power_of(Role::Turns) > 0 && exponent.number()?.sign(context)? < 0 {
            Self::new(Value::Int(1), Rc::default()).check_turns(Binary::Divide, self)?;
        }
        let unit = Unit(checked(terms)?.0.clone());
        let amount = binary(Binary::Power, &base.amount, exponent, context)?;
        Self::simplified(amount, unit, Origin::WorkedOut, context)
    }
}

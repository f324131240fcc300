//! How fast something grows or dies away as `w` goes to infinity.

use std::ops::{Add, Neg};

use dashu_ratio::RBig;

use crate::number::Number;
use crate::number::calculus::arithmetic::Range;
use crate::number::calculus::tape::Function;

/// `e^(rate × w) × w^power × ln(w)^logs`. The greater of two orders outgrows the other.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order {
    pub rate: RBig,
    pub power: RBig,
    pub logs: RBig,
}

fn number(x: &RBig) -> Number {
    x.clone().into()
}

impl Order {
    pub const CONSTANT: Self = Self { rate: RBig::ZERO, power: RBig::ZERO, logs: RBig::ZERO };

    pub fn of_power(power: impl Into<RBig>) -> Self {
        Self { power: power.into(), ..Self::CONSTANT }
    }

    pub fn of_logs(logs: impl Into<RBig>) -> Self {
        Self { logs: logs.into(), ..Self::CONSTANT }
    }

    pub fn times(&self, factor: &RBig) -> Self {
        Self { rate: &self.rate * factor, power: &self.power * factor, logs: &self.logs * factor }
    }

    fn at(&self, w: &Range, bits: usize) -> Range {
        let mut value = w.power(&number(&self.power));
        if !self.rate.is_zero() {
            value =
                value * (Range::of(&number(&self.rate), bits) * w.clone()).function(Function::Exp);
        }
        if !self.logs.is_zero() {
            value = value * w.function(Function::Ln).power(&number(&self.logs));
        }
        value
    }

    /// Its values from a start onwards. Where there are logs, the start is at least 3.
    pub fn values(&self, start: &Range, bits: usize) -> Range {
        match self.cmp(&Self::CONSTANT) {
            std::cmp::Ordering::Equal => Range::from(1),
            std::cmp::Ordering::Greater => (-self).values(start, bits).inverse(),
            _ if self.falls_from(start) => Range::from(0).hull(self.at(start, bits)),
            _ => Range::from_least(0),
        }
    }

    fn falls_from(&self, start: &Range) -> bool {
        if self.power <= RBig::ZERO && self.logs <= RBig::ZERO {
            return true;
        }
        // The slope of its logarithm is `rate + (power + logs / ln(w)) / w`.
        let (w, of) = (Range { high: None, ..start.clone() }, |x| Range::of(&number(x), 0));
        let slower = of(&self.power) + of(&self.logs) * w.function(Function::Ln).inverse();
        let slope =
            if self.rate.is_zero() { slower } else { of(&self.rate) + slower * w.inverse() };
        slope.signs()[1].is_le()
    }

    /// Its integral from a start onwards; `None` if that is infinite.
    pub fn integral(&self, start: &Range, bits: usize) -> Option<Range> {
        let border = Self { logs: RBig::NEG_ONE, ..Self::of_power(-1) };
        // The integral of `w^(n - 1)`, and of `ln(w)^(n - 1) / w`.
        let closed = |raised: Self, n: &RBig| {
            Some(raised.at(start, bits) * Range::of(&number(&(RBig::NEG_ONE / n)), bits))
        };
        let (power, logs) = (&self.power + RBig::ONE, &self.logs + RBig::ONE);
        match (self.rate.is_zero(), power.is_zero(), self.logs.is_zero()) {
            _ if *self >= border => None,
            (true, _, true) => closed(Self::of_power(power.clone()), &power),
            (true, true, _) => closed(Self::of_logs(logs.clone()), &logs),
            // By parts, which takes off one logarithm.
            (true, ..)
                if self.logs.is_int() && (RBig::ONE..=RBig::from(9)).contains(&self.logs) =>
            {
                let fewer =
                    Self { logs: &self.logs - RBig::ONE, ..self.clone() }.integral(start, bits)?;
                let share = Range::of(&number(&(-&self.logs / &power)), bits);
                Some(closed(Self { power: power.clone(), ..self.clone() }, &power)? + share * fewer)
            }
            (is_slow, ..) => {
                let half_way = (&self.power - RBig::ONE) / RBig::from(2);
                let bound = Self::of_power(if is_slow { half_way } else { RBig::from(-2) });
                Some((self + &-&bound).values(start, bits) * bound.integral(start, bits)?)
            }
        }
    }
}

/// The order of a product.
impl Add for &Order {
    type Output = Order;

    fn add(self, other: Self) -> Order {
        Order {
            rate: &self.rate + &other.rate,
            power: &self.power + &other.power,
            logs: &self.logs + &other.logs,
        }
    }
}

impl Neg for &Order {
    type Output = Order;

    fn neg(self) -> Order {
        Order { rate: -&self.rate, power: -&self.power, logs: -&self.logs }
    }
}

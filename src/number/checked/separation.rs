//! How near an algebraic number can be to zero without being zero.
//!
//! Such a number is a quotient of two algebraic integers. If `u` and `l` bound all the conjugates of
//! those, and `D` is the degree, then it is zero or at least `1/(l·u^(D-1))`. The rules are those of
//! Burnikel, Funke, Mehlhorn, Schirra and Schmitt. All sizes are base-2 logarithms.

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::ball::{Size, sum};
use super::form::Form;
use super::recipe::identical;
use super::{Operation, Recipe};
use crate::base::limits::CHECKING_BITS;
use crate::number::arithmetic::common_factor;
use crate::number::{Constant, Elementary, Number, log2};

const MOST_ROOTS: usize = 8;

#[derive(Clone)]
pub(super) struct Separation {
    above: Size,
    below: Size,
    /// Each distinct root: what it is taken of, and its degree.
    roots: Vec<(Number, u32)>,
    /// Every angle whose sine or cosine is taken is a multiple of π over this; 0 if there are none.
    angles: u32,
}

impl Separation {
    pub fn of_fraction(x: &RBig) -> Self {
        let above = log2(&x.numerator().unsigned_abs()).max(0.0);
        Self { above, below: log2(x.denominator()), roots: Vec::new(), angles: 0 }
    }

    /// `None` if the result may not be algebraic, or the bound would be too small to use.
    pub fn of_result(recipe: &Recipe, [a, b]: [Option<Self>; 2], form: &Form) -> Option<Self> {
        let [base, exponent] = recipe.operands.each_ref().map(Number::proved);
        let whole = |n: i64| Self::of_fraction(&n.into());
        // Twice the sine or cosine of such an angle is an algebraic integer, with conjugates up to 2.
        let circular = |size: Size| {
            let angles = u32::try_from(form.times_pi()?.denominator()).ok()?;
            Some(Self { above: size, below: size, roots: Vec::new(), angles })
        };
        match recipe.operation {
            Operation::Constant(Constant::Phi) => {
                whole(5).root(&Number::Int(5), 2).sum(&whole(1))?.product(&whole(2).inverse())
            }
            Operation::Same | Operation::Negate | Operation::Abs => a,
            Operation::Add | Operation::Subtract => a?.sum(&b?),
            Operation::Multiply => a?.product(&b?),
            Operation::Divide => a?.product(&b?.inverse()),
            Operation::Sqrt => Some(a?.root(base, 2)),
            Operation::Power => {
                let (count, degree) = exponent.small()?;
                let root = if degree > 1 { a?.root(base, degree) } else { a? };
                let times = count.unsigned_abs() as f64;
                let power = Self { above: root.above * times, below: root.below * times, ..root };
                Some(if count < 0 { power.inverse() } else { power })
            }
            Operation::Function(Elementary::Sin | Elementary::Cos) => circular(1.0),
            Operation::Function(Elementary::Tan) => circular(2.0),
            _ => None,
        }
    }

    fn inverse(self) -> Self {
        Self { above: self.below, below: self.above, ..self }
    }

    fn root(mut self, of: &Number, degree: u32) -> Self {
        self.above = (self.above + self.below * f64::from(degree - 1)) / f64::from(degree);
        self.roots.push((of.clone(), degree));
        self
    }

    pub fn sum(&self, other: &Self) -> Option<Self> {
        self.join(other, sum(self.above + other.below, self.below + other.above))
    }

    fn product(&self, other: &Self) -> Option<Self> {
        self.join(other, self.above + other.above)
    }

    fn join(&self, other: &Self, above: Size) -> Option<Self> {
        let mut roots = self.roots.clone();
        for (of, degree) in &other.roots {
            let is_it = |known: &Number| match (known, of) {
                (Number::Checked(a), Number::Checked(b)) => identical(a, b),
                (a, b) => a.is_twin_of(b),
            };
            if !self.roots.iter().any(|known| known.1 == *degree && is_it(&known.0)) {
                roots.push((of.clone(), *degree));
            }
        }
        let angles = match (self.angles, other.angles) {
            (0, only) | (only, 0) => only,
            (a, b) => a.checked_mul(b / common_factor(a.into(), b))?,
        };
        let joined = Self { above, below: self.below + other.below, roots, angles };
        (joined.roots.len() <= MOST_ROOTS && joined.gap().is_some()).then_some(joined)
    }

    /// The least that the number can be, unless it is zero.
    pub fn gap(&self) -> Option<Size> {
        // The sines and cosines of all multiples of π/n lie in one field, of degree at most n.
        let degrees = self.roots.iter().map(|root| root.1).chain([self.angles.max(1)]);
        let degree: f64 = degrees.map(f64::from).product();
        let bits = self.below + (degree - 1.0) * self.above + 1.0;
        (bits < CHECKING_BITS as f64).then_some(-bits)
    }
}

//! A little algebra: a value as a short sum of rational multiples of simple things.
//!
//! ```text
//! 30°              1/6 π
//! ln(1000)         3 ln 2 + 3 ln 5
//! sqrt(8) * e      2 √2 e^1
//! sin(1) + 2       2 + 1 (some recipe)
//! ```
//!
//! Terms that are alike cancel, and what is left may be rational. A value may have several forms, so
//! this can fail to see that two are equal, but it never says so wrongly.

use std::rc::Rc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::recipe::identical;
use super::{Checked, Operation, Recipe};
use crate::base::limits::CHECKING_BITS;
use crate::number::power::exact_integer_root;
use crate::number::{Constant, Elementary, Number, log2};

const MOST_TERMS: usize = 12;
/// The longest numerator, in bits. A denominator is kept far shorter, since it costs far more.
const LONGEST: usize = 1 << 20;
const SMALL_PRIMES: [u64; 25] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
];

#[derive(Clone, PartialEq)]
enum Basis {
    /// `√root × e^exponent`
    Power {
        root: UBig,
        exponent: RBig,
    },
    Pi,
    Ln(UBig),
    Tan(Opaque),
    Other(Opaque),
}

const ONE: Basis = Basis::Power { root: UBig::ONE, exponent: RBig::ZERO };

/// A number about which nothing is known but how it was made.
#[derive(Clone)]
struct Opaque(Number);

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Number::Checked(a), Number::Checked(b)) => identical(a, b),
            (a, b) => a.is_twin_of(b),
        }
    }
}

/// No factor is zero, and no basis comes twice.
#[derive(Clone, Default)]
pub(super) struct Form(Vec<(RBig, Basis)>);

impl From<RBig> for Form {
    fn from(x: RBig) -> Self {
        Self::term(x, ONE)
    }
}

fn ratio(above: i64, below: u8) -> RBig {
    RBig::from_parts(above.into(), below.into())
}

/// The first operand of a checked float that was made by this operation.
fn operand_of(number: &Number, operation: Operation) -> Option<Opaque> {
    let Number::Checked(checked) = number else { return None };
    (checked.recipe.operation == operation).then(|| Opaque(checked.recipe.operands[0].clone()))
}

impl Form {
    /// The form of a recipe's result, given those of its operands.
    pub fn of_result(recipe: &Recipe, a: &Self, b: &Self) -> Option<Self> {
        let [first, second] = &recipe.operands;
        let form = match recipe.operation {
            Operation::Constant(Constant::Pi) => Self::term(RBig::ONE, Basis::Pi),
            Operation::Constant(Constant::Tau) => Self::term(ratio(2, 1), Basis::Pi),
            Operation::Constant(Constant::E) => Self::from(RBig::ONE).exp()?,
            Operation::Constant(Constant::Phi) => {
                Self::from(ratio(5, 4)).sqrt()?.plus(&ratio(1, 2).into())
            }
            Operation::Same => a.clone(),
            Operation::Negate => a.negated(),
            Operation::Abs => match super::estimate::Estimate::of(first).sign()?.is_lt() {
                true => a.negated(),
                false => a.clone(),
            },
            Operation::Add => a.plus(b),
            Operation::Subtract => a.plus(&b.negated()),
            Operation::Multiply => a.times(b)?,
            Operation::Divide => a.over(b).or_else(|| {
                let angle = operand_of(first, Operation::Function(Elementary::Sin))?;
                (angle == operand_of(second, Operation::Function(Elementary::Cos))?)
                    .then(|| Self::term(RBig::ONE, Basis::Tan(angle)))
            })?,
            Operation::Sqrt => a.sqrt()?,
            Operation::Power => a.power(b).or_else(|| Self::undo_log(first, second))?,
            Operation::Log => a.ln()?.over(&b.ln()?)?,
            Operation::Atan2 => Self::angle(a, b)?,
            Operation::Gamma | Operation::Known => return None,
            Operation::Function(Elementary::Tan) if a.times_pi().is_none() => {
                Self::term(RBig::ONE, Basis::Tan(Opaque(first.clone())))
            }
            Operation::Function(function) => a.function(function)?,
        };
        let is_short = |(factor, _): &(RBig, Basis)| {
            factor.numerator().bit_len() <= LONGEST
                && factor.denominator().bit_len() <= CHECKING_BITS
        };
        (form.0.len() <= MOST_TERMS && form.0.iter().all(is_short)).then_some(form)
    }

    /// The form of a value that has no simpler one.
    pub fn opaque(checked: &Rc<Checked>) -> Self {
        Self::term(RBig::ONE, Basis::Other(Opaque(Number::Checked(Rc::clone(checked)))))
    }

    fn term(factor: RBig, basis: Basis) -> Self {
        Self(if factor.is_zero() { Vec::new() } else { vec![(factor, basis)] })
    }

    /// How long its numbers are.
    pub fn bits(&self) -> usize {
        self.0.iter().map(|(x, _)| x.numerator().bit_len() + x.denominator().bit_len()).sum()
    }

    fn multiple_of(&self, wanted: &Basis) -> Option<RBig> {
        match &self.0[..] {
            [] => Some(RBig::ZERO),
            [(factor, basis)] if basis == wanted => Some(factor.clone()),
            _ => None,
        }
    }

    pub fn rational(&self) -> Option<RBig> {
        self.multiple_of(&ONE)
    }

    pub fn times_pi(&self) -> Option<RBig> {
        self.multiple_of(&Basis::Pi)
    }

    fn scaled(&self, by: &RBig) -> Self {
        let terms = self.0.iter().filter(|_| !by.is_zero());
        Self(terms.map(|(factor, basis)| (factor * by, basis.clone())).collect())
    }

    fn negated(&self) -> Self {
        self.scaled(&RBig::NEG_ONE)
    }

    fn plus(&self, other: &Self) -> Self {
        let mut terms = self.0.clone();
        for (factor, basis) in &other.0 {
            match terms.iter_mut().find(|term| term.1 == *basis) {
                Some(term) => term.0 += factor,
                None => terms.push((factor.clone(), basis.clone())),
            }
        }
        terms.retain(|(factor, _)| !factor.is_zero());
        Self(terms)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for ((x, a), (y, b)) in self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            let bases = match (a, b) {
                (one, only) | (only, one) if *one == ONE => Self::term(RBig::ONE, only.clone()),
                _ => a.ln()?.plus(&b.ln()?).exp()?,
            };
            product = product.plus(&bases.scaled(&(x * y)));
        }
        Some(product)
    }

    fn over(&self, other: &Self) -> Option<Self> {
        let (divisor, basis) = other.0.first()?;
        if let Some((factor, _)) = self.0.iter().find(|term| term.1 == *basis)
            && self.plus(&other.scaled(&(-factor.clone() / divisor))).0.is_empty()
        {
            return Some((factor / divisor).into());
        }
        let inverse = basis.ln().filter(|_| other.0.len() == 1)?.negated().exp()?;
        self.times(&inverse.scaled(&(RBig::ONE / divisor)))
    }

    fn sqrt(&self) -> Option<Self> {
        self.power(&ratio(1, 2).into())
    }

    fn power(&self, exponent: &Self) -> Option<Self> {
        let count = exponent.rational();
        match (&self.0[..], count.as_ref().and_then(|count| i8::try_from(count.clone()).ok())) {
            (_, Some(count @ 0..=2)) => {
                (0..count).try_fold(Self::from(RBig::ONE), |product, _| product.times(self))
            }
            // The recipe was refused unless the exponent is positive.
            ([], _) => Some(Self::default()),
            ([(factor, _)], _) if *factor < RBig::ZERO => {
                let size = self.negated().power(exponent)?;
                Some(if count?.numerator().bit(0) { size.negated() } else { size })
            }
            _ => self.ln()?.times(exponent)?.exp(),
        }
    }

    /// `b^log(x, b)`, for an exact `x`.
    fn undo_log(base: &Number, exponent: &Number) -> Option<Self> {
        let Number::Checked(checked) = exponent else { return None };
        let Recipe { operation: Operation::Log, operands: [x, log_base] } = &checked.recipe else {
            return None;
        };
        let x = x.proved().fraction()?.into_owned();
        (Opaque(base.clone()) == Opaque(log_base.clone())).then(|| x.into())
    }

    fn ln(&self) -> Option<Self> {
        let [(factor, basis)] = &self.0[..] else { return None };
        let above = UBig::try_from(factor.numerator().clone()).ok()?;
        Some(
            ln_of_integer(above)?
                .plus(&ln_of_integer(factor.denominator().clone())?.negated())
                .plus(&basis.ln()?),
        )
    }

    fn exp(&self) -> Option<Self> {
        let (mut factor, mut root, mut exponent) = (RBig::ONE, UBig::ONE, RBig::ZERO);
        for (times, basis) in &self.0 {
            let Basis::Ln(n) = basis else {
                exponent = (*basis == ONE).then(|| times.clone())?;
                continue;
            };
            let halves = i32::try_from(times * RBig::from(2_u8)).ok()?;
            (log2(n) * f64::from(halves.unsigned_abs()) < 2.0 * CHECKING_BITS as f64)
                .then_some(())?;
            factor *= RBig::from(n.clone()).pow(halves.div_euclid(2) as isize);
            if halves % 2 != 0 {
                root *= n;
            }
        }
        Some(Self::term(factor, Basis::Power { root, exponent }))
    }

    fn function(&self, function: Elementary) -> Option<Self> {
        let one = Self::from(RBig::ONE);
        let hyperbolic = |sign: i64| {
            Some(self.exp()?.plus(&self.negated().exp()?.scaled(&sign.into())).scaled(&ratio(1, 2)))
        };
        let other_side = || one.plus(&self.times(self)?.negated()).sqrt();
        let at = |point: i64| (self.rational()? == point.into()).then(Self::default);
        match function {
            Elementary::Exp => self.exp(),
            Elementary::Ln => self.ln(),
            Elementary::Sin => sine(&self.times_pi()?),
            Elementary::Cos => sine(&(self.times_pi()? + ratio(1, 2))),
            Elementary::Tan => {
                self.function(Elementary::Sin)?.over(&self.function(Elementary::Cos)?)
            }
            Elementary::Asin => Self::angle(self, &other_side()?),
            Elementary::Acos => Self::angle(&other_side()?, self),
            Elementary::Atan => Self::angle(self, &one),
            Elementary::Sinh => hyperbolic(-1),
            Elementary::Cosh => hyperbolic(1),
            Elementary::Tanh => hyperbolic(-1)?.over(&hyperbolic(1)?),
            Elementary::Erfc => None,
            Elementary::Asinh | Elementary::Atanh | Elementary::Erf => at(0),
            Elementary::Acosh => at(1),
        }
    }

    /// The angle of the point `(x, y)`, if it is a multiple of 30° or 45°.
    fn angle(y: &Self, x: &Self) -> Option<Self> {
        let sign = |form: &Self| match &form.0[..] {
            [] => Some(std::cmp::Ordering::Equal),
            [(factor, Basis::Power { .. })] => Some(factor.cmp(&RBig::ZERO)),
            _ => None,
        };
        let signs = (sign(y)?, sign(x)?);
        (-11..=12).find_map(|twelfths| {
            let (sin, cos) = (sine(&ratio(twelfths, 12))?, sine(&ratio(twelfths + 6, 12))?);
            let is_it = (sign(&sin)?, sign(&cos)?) == signs
                && y.times(&cos)?.plus(&x.times(&sin)?.negated()).0.is_empty();
            is_it.then(|| Self::term(ratio(twelfths, 12), Basis::Pi))
        })
    }
}

impl Form {
    /// As it would be typed, if it is short, irrational and has no opaque part.
    pub fn text(&self) -> Option<String> {
        let is_logarithm = |term: &&(RBig, Basis)| matches!(term.1, Basis::Ln(_));
        if self.rational().is_some()
            || self.0.len() > 3
            || self.0.iter().filter(is_logarithm).count() > 1
        {
            return None;
        }
        let small = |n: &UBig| u16::try_from(n).ok().filter(|&n| n < 1000);
        let mut terms: Vec<_> = self.0.iter().collect();
        terms.sort_by_key(|(factor, basis)| (*factor < RBig::ZERO, *basis != ONE));
        let mut text = String::new();
        for (factor, basis) in terms {
            let (sign, above) = factor.numerator().clone().into_parts();
            let (above, below, symbol) =
                (small(&above)?, small(factor.denominator())?, basis.text()?);
            text += match (text.is_empty(), sign == dashu_int::Sign::Negative) {
                (true, is_negative) => ["", "-"][usize::from(is_negative)],
                (false, is_negative) => [" + ", " - "][usize::from(is_negative)],
            };
            if above != 1 || symbol.is_empty() {
                text += &format!("{above}{}", if symbol.starts_with('e') { "*" } else { "" });
            }
            text += &symbol;
            text.extend((below != 1).then(|| format!("/{below}")));
        }
        Some(text)
    }
}

impl Basis {
    fn text(&self) -> Option<String> {
        let is_short = |n: &UBig| n.bit_len() <= 13;
        Some(match self {
            Self::Pi => "π".to_owned(),
            Self::Ln(n) if is_short(n) => format!("ln({n})"),
            Self::Power { root, exponent } => match (root.is_one(), i8::try_from(exponent.clone()))
            {
                (true, Ok(0)) => String::new(),
                (true, Ok(1)) => "e".to_owned(),
                (true, Ok(count)) => format!("e^{count}"),
                (false, Ok(0)) if is_short(root) => format!("√{root}"),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn ln(&self) -> Option<Form> {
        let Self::Power { root, exponent } = self else { return None };
        Some(ln_of_integer(root.clone())?.scaled(&ratio(1, 2)).plus(&exponent.clone().into()))
    }
}

/// The sine of a multiple of π, if that is a multiple of 30° or 45°.
fn sine(times_pi: &RBig) -> Option<Form> {
    let twelfths = IBig::try_from(times_pi * RBig::from(12_u8)).ok()?;
    let twelfths = (twelfths % 24_i8).rem_euclid(24);
    let (factor, root) = match (twelfths % 12).min(12 - twelfths % 12) {
        0 => (0, 1_u8),
        2 => (1, 1),
        3 => (1, 2),
        4 => (1, 3),
        6 => (2, 1),
        _ => return None,
    };
    let factor = ratio(if twelfths > 12 { -factor } else { factor }, 2);
    Some(Form::term(factor, Basis::Power { root: root.into(), exponent: RBig::ZERO }))
}

/// Splits off the small primes, and takes what is left as the highest power that it is.
fn ln_of_integer(mut n: UBig) -> Option<Form> {
    (n.bit_len() <= CHECKING_BITS).then_some(())?;
    let mut terms = Vec::new();
    for prime in SMALL_PRIMES {
        if n.is_one() {
            return Some(Form(terms));
        }
        let times = n.remove(&prime.into()).filter(|&times| times > 0);
        terms.extend(times.map(|times| (times.into(), Basis::Ln(prime.into()))));
    }
    let mut times = 1;
    for degree in SMALL_PRIMES {
        while (6 * degree as usize..=2048).contains(&n.bit_len())
            && let Some(root) = exact_integer_root(&n, &degree.into())
        {
            (n, times) = (root, times * degree);
        }
    }
    terms.extend((!n.is_one()).then(|| (times.into(), Basis::Ln(n))));
    Some(Form(terms))
}

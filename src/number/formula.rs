//! Arithmetic that reads as it is written on paper. An error passes through to the end.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Context, Elementary, Number, Result};

#[derive(Clone)]
pub(crate) struct Formula<'a> {
    pub value: Result,
    pub context: &'a Context,
}

impl Context {
    pub fn formula(&self, number: Number) -> Formula<'_> {
        Formula { value: Ok(number), context: self }
    }

    pub fn int(&self, n: i64) -> Formula<'_> {
        self.formula(Number::Int(n))
    }
}

impl Formula<'_> {
    pub fn map(&self, step: impl FnOnce(&Number, &Context) -> Result) -> Self {
        Self { value: self.value.clone().and_then(|it| step(&it, self.context)), ..*self }
    }

    pub fn with(&self, other: &Self, step: fn(&Number, &Number, &Context) -> Result) -> Self {
        self.map(|a, context| step(a, &other.value.clone()?, context))
    }

    pub fn through(&self, function: Elementary) -> Self {
        self.map(|x, context| function.of(x, context))
    }

    pub fn sqrt(&self) -> Self {
        self.map(Number::sqrt)
    }

    pub fn square(&self) -> Self {
        self.clone() * self.clone()
    }

    pub fn sign(&self) -> Result<i64> {
        self.value.clone()?.sign(self.context)
    }
}

/// An exact zero stays exact, so that nothing need later prove it to be zero.
fn times(a: &Number, b: &Number, context: &Context) -> Result {
    match (a, b) {
        (Number::Int(0), _) | (_, Number::Int(0)) => Ok(Number::Int(0)),
        (Number::Int(1), other) | (other, Number::Int(1)) => Ok(other.clone()),
        _ => a.multiply(b, context),
    }
}

fn over(a: &Number, b: &Number, context: &Context) -> Result {
    a.divide(b, context).map(|quotient| if let Number::Int(0) = a { a.clone() } else { quotient })
}

macro_rules! operators {
    ($($trait:ident $method:ident $step:expr;)+) => {$(
        impl $trait for Formula<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with(&other, $step)
            }
        }

        impl $trait<i64> for Formula<'_> {
            type Output = Self;

            fn $method(self, n: i64) -> Self {
                self.with(&self.context.int(n), $step)
            }
        }
    )+};
}

operators! {
    Add add Number::add;
    Sub sub Number::subtract;
    Mul mul times;
    Div div over;
}

impl Neg for Formula<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Number::negate)
    }
}

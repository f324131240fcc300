//! How each operation on a traced number is written in the tape's nodes and guards.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::tape::{Function, Id, Tape};
use super::tracer::{Question, Traced, Tracer};
use crate::number::checked::Operation;
use crate::number::{Context, Elementary, Number, NumberError, Result, Rounding};

const NO_VALUE: NumberError = NumberError::Domain("the function has no value here");

impl Traced {
    /// It is one of the operands.
    pub(in crate::number) fn apply(&self, operation: Operation, a: &Number, b: &Number) -> Result {
        let tracer = &self.tracer;
        let lowering = Lowering { tracer, tape: &tracer.tape };
        Ok(tracer.number(lowering.apply(operation, tracer.id(a)?, tracer.id(b)?)?))
    }

    /// It is one of the two.
    pub(in crate::number) fn compare(&self, a: &Number, b: &Number) -> Result<Ordering> {
        let tracer = &self.tracer;
        let difference = tracer.tape.subtract(tracer.id(a)?, tracer.id(b)?);
        Lowering { tracer, tape: &tracer.tape }.compare(difference)
    }

    /// `float(x)` changes nothing but the kind of the answer.
    pub(in crate::number) fn make_plain(&self) {
        self.tracer.is_plain.set(true);
    }
}

impl Number {
    /// Rounds a traced number by comparing it with integers, first ever larger ones and then halving.
    pub(in crate::number) fn round_traced(&self, mode: Rounding, context: &Context) -> Result {
        let negated = |mode| self.negate(context)?.round_traced(mode, context)?.negate(context);
        let is_negative = self.sign(context)? < 0;
        match mode {
            Rounding::Floor if is_negative => return negated(Rounding::Ceiling),
            Rounding::Ceiling if is_negative => return negated(Rounding::Floor),
            _ if is_negative => return negated(mode),
            _ => {}
        }
        // Whether it rounds to at least an integer.
        let reaches = |whole: i64| {
            let (edge, least) = match mode {
                Rounding::Floor | Rounding::Truncate => (Self::Int(whole), Equal),
                Rounding::Ceiling => (Self::Int(whole - 1), Greater),
                Rounding::Nearest => (Self::Ratio(2, 2 * whole - 1), Equal),
            };
            self.compare(&edge, context).map(|order| order >= least)
        };
        let (mut low, mut high) = (0, 1);
        while reaches(high)? {
            (low, high) = (high, 2 * high);
            (high < 1 << 60).then_some(()).ok_or(NumberError::Untraceable)?;
        }
        while high - low > 1 {
            let middle = i64::midpoint(low, high);
            (low, high) = if reaches(middle)? { (middle, high) } else { (low, middle) };
        }
        Ok(Self::Int(low))
    }
}

struct Lowering<'a> {
    tracer: &'a Tracer,
    tape: &'a Tape,
}

impl Lowering<'_> {
    fn apply(&self, operation: Operation, a: Id, b: Id) -> Result<Id> {
        let tape = self.tape;
        Ok(match operation {
            Operation::Constant(_) | Operation::Same | Operation::Known => a,
            Operation::Negate => tape.negate(a),
            Operation::Abs => self.size(a, self.compare(a)?),
            Operation::Add => tape.add(a, b),
            Operation::Subtract => tape.subtract(a, b),
            Operation::Multiply => tape.multiply(a, b),
            Operation::Divide => self.divide(a, b)?,
            Operation::Power => match tape.as_constant(b) {
                Some(exponent) => self.power(a, &exponent)?,
                None => self.varying_power(a, b)?,
            },
            Operation::Sqrt => self.sqrt(a)?,
            Operation::Log => self.divide(self.ln(a)?, self.ln(b)?)?,
            Operation::Atan2 => self.angle(a, b)?,
            Operation::Gamma => self.gamma(a)?,
            Operation::Function(function) => self.function(function, a)?,
        })
    }

    fn compare(&self, a: Id) -> Result<Ordering> {
        self.tracer.sign(a, Question::Comparison)?.ok_or(NumberError::Untraceable)
    }

    fn domain(&self, a: Id, has_value_at_zero: bool) -> Result<Ordering> {
        let sign = self.tracer.sign(a, Question::Domain { has_value_at_zero })?;
        Ok(sign.unwrap_or_else(|| {
            self.tracer.require_positive(a);
            Greater
        }))
    }

    fn size(&self, a: Id, sign: Ordering) -> Id {
        self.tape.positive(self.tape.times(a, Number::Int(sign as i64)))
    }

    fn divide(&self, a: Id, b: Id) -> Result<Id> {
        let inverse = self.power(b, &Number::Int(-1))?;
        Ok(if a == b { self.tape.int(1) } else { self.tape.multiply(a, inverse) })
    }

    fn sqrt(&self, a: Id) -> Result<Id> {
        self.power(a, &Number::HALF)
    }

    fn ln(&self, a: Id) -> Result<Id> {
        match self.domain(a, false)? {
            Greater => Ok(self.tape.function(Function::Ln, self.tape.positive(a))),
            _ => Err(NO_VALUE),
        }
    }

    fn power(&self, base: Id, exponent: &Number) -> Result<Id> {
        let tape = self.tape;
        let direction = self.compare(tape.constant(exponent))?;
        let question = Question::Domain { has_value_at_zero: false };
        match exponent.proved() {
            Number::Int(0..) => return Ok(tape.power(base, exponent.proved())),
            Number::Int(_) if self.tracer.sign(base, question)?.is_none() => {
                self.tracer.require_positive(tape.multiply(base, base));
                return Ok(tape.power(base, exponent.proved()));
            }
            _ => {}
        }
        let sign = self.domain(base, direction != Less)?;
        let size = || tape.power(self.size(base, sign), exponent);
        match sign {
            Greater => Ok(size()),
            Equal if direction == Less => Err(NO_VALUE),
            Equal => Ok(tape.int(0)),
            Less if !exponent.is_exact() => {
                let whole = tape.exactly(|context| exponent.as_whole(context));
                self.power(base, &whole.map_err(|_| NumberError::Untraceable)?.ok_or(NO_VALUE)?)
            }
            Less if exponent.power_is_odd().ok_or(NO_VALUE)? => Ok(tape.negate(size())),
            Less => Ok(size()),
        }
    }

    /// A negative base has a power only at scattered places, so it is taken to have none.
    fn varying_power(&self, base: Id, exponent: Id) -> Result<Id> {
        let tape = self.tape;
        match self.domain(base, true)? {
            Greater => Ok(tape.function(Function::Exp, tape.multiply(exponent, self.ln(base)?))),
            Equal => self.power(tape.int(0), &Number::Int(self.compare(exponent)? as i64)),
            Less if tape.as_constant(base).is_some() => Err(NumberError::Untraceable),
            Less => Err(NO_VALUE),
        }
    }

    fn gamma(&self, a: Id) -> Result<Id> {
        let tape = self.tape;
        let of_positive = |a| tape.function(Function::Gamma, tape.positive(a));
        match self.domain(a, false)? {
            Greater => Ok(of_positive(a)),
            Equal => Err(NO_VALUE),
            // `Γ(x) Γ(1 - x)` is `π / sin(πx)`.
            Less => {
                let pi = self.quarter_turns(2)?;
                let product =
                    self.divide(pi, tape.function(Function::Sin, tape.multiply(pi, a)))?;
                Ok(tape.divide(product, of_positive(tape.subtract(tape.int(1), a))))
            }
        }
    }

    fn quarter_turns(&self, count: i64) -> Result<Id> {
        let pi = self.tape.pi().map_err(|_| NumberError::Untraceable)?;
        Ok(self.tape.divide(self.tape.times(pi, Number::Int(count)), self.tape.int(2)))
    }

    fn angle(&self, y: Id, x: Id) -> Result<Id> {
        let atan = |a, b| Result::Ok(self.tape.function(Function::Atan, self.divide(a, b)?));
        let across = self.domain(x, true)?;
        if across == Greater {
            return atan(y, x);
        }
        match self.compare(y)? {
            Equal if across == Equal => Err(NO_VALUE),
            Equal => self.quarter_turns(2),
            up => Ok(self.tape.subtract(self.quarter_turns(up as i64)?, atan(x, y)?)),
        }
    }

    /// An odd function, from a formula that is right everywhere but gives poor bounds below zero.
    fn odd(&self, x: Id, formula: impl Fn(Id) -> Id) -> Result<Id> {
        Ok(match self.tracer.sign(x, Question::Preference)? {
            Some(Less) => self.tape.negate(formula(self.tape.negate(x))),
            _ => formula(x),
        })
    }

    fn function(&self, function: Elementary, x: Id) -> Result<Id> {
        let (tape, one) = (self.tape, self.tape.int(1));
        let of = |function, a| tape.function(function, a);
        let half = |a| tape.times(a, Number::HALF);
        let (square, twice) = (|| tape.multiply(x, x), |a| tape.times(a, Number::Int(2)));
        let decay = || of(Function::Exp, tape.negate(x));
        Ok(match function {
            Elementary::Exp => of(Function::Exp, x),
            Elementary::Ln => self.ln(x)?,
            Elementary::Sin => of(Function::Sin, x),
            Elementary::Cos => of(Function::Cos, x),
            Elementary::Tan => self.divide(of(Function::Sin, x), of(Function::Cos, x))?,
            Elementary::Atan => of(Function::Atan, x),
            Elementary::Asin => {
                let side = self.sqrt(tape.subtract(one, square()))?;
                twice(of(Function::Atan, tape.divide(x, tape.add(one, side))))
            }
            Elementary::Acos => {
                tape.subtract(self.quarter_turns(1)?, self.function(Elementary::Asin, x)?)
            }
            Elementary::Sinh => half(tape.subtract(of(Function::Exp, x), decay())),
            Elementary::Cosh => half(tape.add(of(Function::Exp, x), decay())),
            Elementary::Tanh => self.odd(x, |x| {
                let below = tape.add(one, of(Function::Exp, tape.negate(twice(x))));
                tape.subtract(tape.divide(tape.int(2), below), one)
            })?,
            Elementary::Asinh => self.odd(x, |x| {
                let side = tape.power(tape.add(square(), one), &Number::HALF);
                of(Function::Ln, tape.positive(tape.add(x, side)))
            })?,
            Elementary::Acosh => {
                let sides = [self.sqrt(tape.subtract(x, one))?, self.sqrt(tape.add(x, one))?];
                self.ln(tape.add(x, tape.multiply(sides[0], sides[1])))?
            }
            Elementary::Atanh => {
                half(tape.subtract(self.ln(tape.add(one, x))?, self.ln(tape.subtract(one, x))?))
            }
            Elementary::Erf => tape.subtract(one, of(Function::Erfc, x)),
            Elementary::Erfc => of(Function::Erfc, x),
        })
    }
}

//! Complex numbers. Each part is an ordinary number: exact, checked or plain.

mod functions;

use std::cmp::Ordering;

use functions::Point;

use super::operators::{binary, unary};
use super::{Object, Result, RuntimeError, Value};
use crate::base::{Binary, Precedence, Unary};
use crate::number::{Context, Elementary, Format, Number};

pub(crate) struct Complex {
    re: Value,
    im: Value,
}

impl Value {
    pub fn complex(re: Number, im: Number) -> Self {
        Self::object(Complex { re: re.into(), im: im.into() })
    }

    /// The real and imaginary parts of any number.
    pub fn parts(&self) -> Result<[Number; 2]> {
        match self.downcast::<Complex>() {
            Some(Complex { re, im }) => Ok([re.number()?, im.number()?]),
            None => Ok([self.number()?, Number::Int(0)]),
        }
    }

    /// An elementary function of a real or a complex number.
    pub fn through(&self, function: Elementary, context: &Context) -> Result<Self> {
        match self.downcast::<Complex>() {
            Some(_) => value(point(self, context)?.through(function)?),
            None => Ok(function.of(&self.number()?, context)?.into()),
        }
    }

    /// How far a complex number is from 0.
    pub fn modulus(&self, context: &Context) -> Result<Self> {
        Ok(point(self, context)?.size().value?.into())
    }

    /// The real number that a complex one equals; any other value itself.
    pub fn as_real(&self, context: &Context) -> Result<Self> {
        match self.downcast::<Complex>() {
            Some(Complex { re, im }) if im.number()?.sign(context)? == 0 => Ok(re.clone()),
            Some(_) => Err(RuntimeError::new(format!(
                "{} is complex, and this needs a real number",
                self.preview(50, context)
            ))
            .hint("complex numbers have no order; `abs`, `re` and `im` give real ones")),
            None => Ok(self.clone()),
        }
    }

    /// The real part of a complex number whose other part is an exact 0.
    pub(super) fn plainly_real(&self) -> Option<&Self> {
        self.downcast::<Complex>().filter(|it| matches!(it.im, Self::Int(0))).map(|it| &it.re)
    }
}

fn point<'a>(value: &Value, context: &'a Context) -> Result<Point<'a>> {
    let [re, im] = value.parts()?.map(|part| context.formula(part));
    Ok(Point { re, im })
}

fn value(Point { re, im }: Point<'_>) -> Result<Value> {
    Ok(Value::complex(re.value?, im.value?))
}

fn calculate(operator: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    let (z, w) = (point(a, context)?, point(b, context)?);
    value(match operator {
        Binary::Add => Point { re: z.re + w.re, im: z.im + w.im },
        Binary::Subtract => Point { re: z.re - w.re, im: z.im - w.im },
        Binary::Multiply => z.times(&w),
        Binary::Divide => z.over(&w),
        Binary::Power => z.power(&w)?,
        _ => return binary(operator, &a.as_real(context)?, &b.as_real(context)?, context),
    })
}

impl Complex {
    fn text(&self, context: &Context, show: impl Fn(&Value) -> Result<String>) -> Result<String> {
        let [re, im] = [&self.re, &self.im].map(|part| Result::Ok(part.number()?.sign(context)?));
        let (re, im) = (re?, im?);
        if im == 0 {
            return show(&self.re);
        }
        let size = show(&self.im.number()?.abs(context)?.into())?;
        let size = if size == "1" { "" } else { size.trim_start_matches('+') };
        Ok(match (re, im) {
            (0, 1) => format!("{size}i"),
            (0, _) => format!("-{size}i"),
            _ => format!("{} {} {size}i", show(&self.re)?, if im < 0 { '-' } else { '+' }),
        })
    }
}

impl Object for Complex {
    fn type_name(&self) -> &'static str {
        "complex"
    }

    fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        self.text(context, |part| part.to_text(context)).map(|text| out.push_str(&text))
    }

    fn format(&self, format: &Format, context: &Context) -> Option<Result<String>> {
        Some(self.text(context, |part| part.format(&format.without_width(), context)))
    }

    fn equals(&self, other: &Value, context: &Context) -> Option<Result<bool>> {
        let [re, im] = other.parts().ok()?.map(Value::from);
        Some(
            self.re.equals(&re, context).and_then(|same| Ok(same && self.im.equals(&im, context)?)),
        )
    }

    fn landmark(&self, context: &Context) -> Option<Value> {
        let skewed =
            binary(Binary::Multiply, &self.im, &Number::Ratio(1009, 1_000_003).into(), context);
        binary(Binary::Add, &self.re, &skewed.ok()?, context).ok()
    }

    fn order(&self, other: &Value, context: &Context) -> Option<Result<Ordering>> {
        let own = || Value::complex(self.re.number()?, self.im.number()?).as_real(context);
        Some(own().and_then(|own| own.order(&other.as_real(context)?, context)))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        let applies =
            a.is_numeric() && b.is_numeric() && operator.precedence() != Precedence::Comparison;
        applies.then(|| calculate(operator, a, b, context))
    }

    fn operate_alone(&self, operator: Unary, context: &Context) -> Option<Result<Value>> {
        let own = Value::complex(self.re.as_number()?, self.im.as_number()?);
        Some(match operator {
            Unary::Plus => Ok(own),
            Unary::Negate => calculate(Binary::Subtract, &Value::Int(0), &own, context),
            Unary::SquareRoot => {
                calculate(Binary::Power, &own, &Number::Ratio(2, 1).into(), context)
            }
            _ => own.as_real(context).and_then(|real| unary(operator, &real, context)),
        })
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.re, &self.im]
    }
}

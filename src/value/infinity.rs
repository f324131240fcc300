//! `inf` and `-inf`. They are no [`Number`]s, so no arithmetic on numbers can give one.

use std::cmp::Ordering;

use super::{Object, Result, RuntimeError, Value};
use crate::base::{Binary, Unary};
use crate::number::{Context, Number};

pub(crate) struct Infinity {
    /// 1 or -1.
    sign: i64,
}

impl Value {
    pub fn infinity(sign: i64) -> Self {
        Self::object(Infinity { sign })
    }

    /// The sign of `inf` or `-inf`.
    pub fn infinite_sign(&self) -> Option<i64> {
        Some(self.downcast::<Infinity>()?.sign)
    }

    /// -1, 0 or 1, for a number or an infinity.
    pub fn sign(&self, context: &Context) -> Result<i64> {
        self.infinite_sign().map_or_else(|| Ok(self.number()?.sign(context)?), Ok)
    }

    /// Where a number or an infinity lies, with all the numbers at 0.
    fn rank(&self) -> Option<i64> {
        self.infinite_sign().or_else(|| self.as_number().map(|_| 0))
    }
}

fn calculate(operator: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    let (left, right) = (a.rank().unwrap_or(0), b.rank().unwrap_or(0));
    let sign = match operator {
        Binary::Add => (left + right).signum(),
        Binary::Subtract => (left - right).signum(),
        Binary::Divide if left == 0 => return Ok(Number::Int(0).into()),
        Binary::Divide if right != 0 => 0,
        _ => a.sign(context)? * b.sign(context)?,
    };
    if sign == 0 {
        let [a, b] = [a, b].map(|operand| operand.preview(30, context));
        return Err(RuntimeError::new(format!("`{a} {} {b}` has no value", operator.symbol())));
    }
    Ok(Value::infinity(sign))
}

impl Object for Infinity {
    fn type_name(&self) -> &'static str {
        "infinity"
    }

    fn write(&self, out: &mut String, _: &Context) -> Result<()> {
        out.push_str(if self.sign < 0 { "-inf" } else { "inf" });
        Ok(())
    }

    fn equals(&self, other: &Value, _: &Context) -> Option<Result<bool>> {
        Some(Ok(other.infinite_sign() == Some(self.sign)))
    }

    fn order(&self, other: &Value, _: &Context) -> Option<Result<Ordering>> {
        Some(Ok(self.sign.cmp(&other.rank()?)))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        use Binary::*;
        let applies = matches!(operator, Add | Subtract | Multiply | Divide);
        (applies && a.rank().and(b.rank()).is_some()).then(|| calculate(operator, a, b, context))
    }

    fn operate_alone(&self, operator: Unary, _: &Context) -> Option<Result<Value>> {
        match operator {
            Unary::Plus => Some(Ok(Value::infinity(self.sign))),
            Unary::Negate => Some(Ok(Value::infinity(-self.sign))),
            _ => None,
        }
    }
}

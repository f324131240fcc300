//! The operators of a matrix, and its grid.

use unicode_width::UnicodeWidthStr;

use super::{Matrix, Rows, dot, identity, inverse, rows, shaped, square};
use crate::base::{Binary, Unary};
use crate::number::Context;
use crate::value::operators::{binary, unary};
use crate::value::{Object, Quantity, Result, RuntimeError, Value, claim_text};

impl Matrix {
    pub(super) fn of(rows: Rows) -> Value {
        Value::object(Self(rows.into_iter().collect()))
    }

    /// A list of rows, as a matrix if any of the values that it was made from is one.
    pub fn like(inputs: &[Value], rows: Value) -> Value {
        if inputs.iter().any(|it| it.downcast::<Self>().is_some()) {
            Value::object(Self(rows))
        } else {
            rows
        }
    }

    fn each(&self, change: impl Fn(&Value) -> Result<Value>, context: &Context) -> Result<Value> {
        let (rows, is_vector) = rows(&self.0, context)?;
        let changed =
            rows.iter().map(|row| row.iter().map(&change).collect()).collect::<Result<_>>()?;
        Ok(Value::object(Self(shaped(changed, is_vector))))
    }

    fn power(&self, exponent: &Value, context: &Context) -> Result<Value> {
        let (rows, exponent) = (square(&self.0, context)?, exponent.integer()?);
        let mut left = exponent.unsigned_abs();
        if left >= 10_u64.pow(18) {
            return Err(RuntimeError::new("a matrix's power has at most 18 digits"));
        }
        let mut result = Self::of(identity(rows.len()));
        let mut base = Self::of(if exponent < 0 { inverse(rows, context)? } else { rows });
        while left > 0 {
            if left % 2 == 1 {
                result = dot(&result, &base, context)?;
            }
            left /= 2;
            if left > 0 {
                base = dot(&base, &base, context)?;
            }
        }
        Ok(result)
    }

    fn grid(&self, context: &Context) -> Result<String> {
        let texts = rows(&self.0, context)?
            .0
            .into_iter()
            .map(|row| row.iter().map(|it| it.to_text(context)).collect());
        let texts = texts.collect::<Result<Vec<Vec<_>>>>()?;
        let widths: Vec<_> = (0..texts[0].len())
            .map(|column| texts.iter().map(|row| row[column].width()).max().unwrap_or(0))
            .collect();
        claim_text(texts.len().saturating_mul(widths.iter().sum()))?;
        let line = |row: &Vec<String>| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(text, width)| " ".repeat(width - text.width()) + text);
            format!("[ {} ]", cells.collect::<Vec<_>>().join("  "))
        };
        Ok(texts.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

fn sum(operator: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    let ((a, is_left_vector), (b, is_right_vector)) = (rows(a, context)?, rows(b, context)?);
    let [left, right] = [&a, &b].map(|rows| format!("{} by {}", rows.len(), rows[0].len()));
    if left != right {
        return Err(RuntimeError::new(format!(
            "the sizes do not fit: one is {left}, and the other {right}"
        )));
    }
    let row = |(a, b): (&Vec<_>, &Vec<_>)| {
        a.iter().zip(b).map(|(a, b)| binary(operator, a, b, context)).collect()
    };
    let rows = a.iter().zip(&b).map(row).collect::<Result<_>>()?;
    Ok(Value::object(Matrix(shaped(rows, is_left_vector && is_right_vector))))
}

impl Object for Matrix {
    fn type_name(&self) -> &'static str {
        if self.is_row() { "vector" } else { "matrix" }
    }

    fn picture(&self, _: bool, context: &Context) -> Option<Result<String>> {
        Some(if self.is_row() { self.0.to_text(context) } else { self.grid(context) })
    }

    fn is_row(&self) -> bool {
        self.0
            .backing_list()
            .and_then(|list| list.get(0))
            .is_some_and(|first| first.length().is_none())
    }

    fn length(&self) -> Option<usize> {
        self.0.length()
    }

    fn contents(&self, _: &Context) -> Result<Value> {
        Ok(self.0.clone())
    }

    fn equals(&self, other: &Value, context: &Context) -> Option<Result<bool>> {
        // Going by the rows refuses one that holds the matrix itself.
        matches!(other, Value::List(_) | Value::Range(_))
            .then(|| rows(&self.0, context).and_then(|_| self.0.equals(other, context)))
    }

    fn index(&self, index: &Value, context: &Context) -> Option<Result<Value>> {
        index.text().is_err().then(|| self.0.index(index, context))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        use Binary::*;
        Some(match (operator, Quantity::of(a).is_some(), Quantity::of(b).is_some()) {
            (Add | Subtract, false, false) => sum(operator, a, b, context),
            (Multiply, false, false) => dot(a, b, context),
            (Multiply, true, _) => self.each(|it| binary(operator, a, it, context), context),
            (Multiply | Divide, _, true) => {
                self.each(|it| binary(operator, it, b, context), context)
            }
            (Power, _, true) => self.power(b, context),
            _ => return None,
        })
    }

    fn operate_alone(&self, operator: Unary, context: &Context) -> Option<Result<Value>> {
        matches!(operator, Unary::Negate | Unary::Plus)
            .then(|| self.each(|it| unary(operator, it, context), context))
    }

    fn shallow_copy(&self) -> Option<Value> {
        Some(Value::object(Self(self.0.backing_list()?.items().to_vec().into())))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.0]
    }
}

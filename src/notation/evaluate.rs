//! The stack of values in a step table. A letter has no value, so it builds an expression.

use super::token::{Kind, Operator, Token};
use crate::diagnostic::Diagnostic;
use crate::number::{Context, Number, Rounding};
use crate::operator::{Binary, plain_spelling};
use crate::value::Value;

pub(super) struct Entry {
    pub text: String,
    number: Option<Number>,
    /// Whether C would call it an int: `7.0` is not one.
    is_c_integer: bool,
}

pub(super) struct Evaluator<'a> {
    pub stack: Vec<Entry>,
    pub context: &'a Context,
    pub integer_division: bool,
    /// In prefix the first operand is on top.
    pub top_is_first: bool,
}

impl Evaluator<'_> {
    /// Pushes an operand or applies an operator. For an operator, returns the working: `2 * 3 = 6`.
    pub fn take(&mut self, token: &Token) -> Result<Option<String>, Diagnostic> {
        let Some(operator) = token.operator() else {
            let number =
                (token.kind == Kind::Number).then(|| token.number(self.context)).transpose()?;
            let is_c_integer =
                number.as_ref().is_some_and(Number::is_integer) && !token.text.contains('.');
            self.stack.push(Entry { text: token.text.clone(), number, is_c_integer });
            return Ok(None);
        };
        let mut operands = self.stack.split_off(self.stack.len() - operator.operands());
        if self.top_is_first {
            operands.reverse();
        }
        let written = spell(token, operator, &operands);
        let Some(numbers) =
            operands.iter().map(|operand| operand.number.clone()).collect::<Option<Vec<_>>>()
        else {
            let text = if matches!(operator, Operator::Function(_)) {
                written
            } else {
                format!("({written})")
            };
            self.stack.push(Entry { text: text.clone(), number: None, is_c_integer: false });
            return Ok(Some(text));
        };
        let are_c_integers = operands.iter().all(|operand| operand.is_c_integer);
        let result = self
            .apply(operator, &numbers, are_c_integers)
            .and_then(|number| Ok((number.to_exact_text(self.context)?, number)));
        let (text, number) = result.map_err(|error| token.error(error.fault().to_string()))?;
        let working = format!("{written} = {text}");
        self.stack.push(Entry {
            text,
            is_c_integer: are_c_integers && number.is_integer(),
            number: Some(number),
        });
        Ok(Some(working))
    }

    fn apply(
        &self,
        operator: Operator,
        numbers: &[Number],
        are_c_integers: bool,
    ) -> crate::error::Result<Number> {
        let a = &numbers[0];
        let b = &numbers[numbers.len() - 1];
        let context = self.context;
        let result = match operator {
            Operator::Binary(Binary::Divide) if self.integer_division && are_c_integers => {
                a.divide(b, context)?.round(Rounding::Truncate, 0, context)
            }
            Operator::Binary(Binary::Modulo) if self.integer_division && are_c_integers => {
                let size = a.abs_stored().apply(Binary::Modulo, &b.abs_stored(), context)?;
                Ok(if a.is_negative() { size.negate_stored() } else { size })
            }
            Operator::Binary(operator) => a.apply(operator, b, context),
            Operator::Negate => a.negate(context),
            Operator::Factorial => a.factorial(context),
            Operator::Function(function) => {
                let arguments: Vec<_> = numbers.iter().cloned().map(Value::from).collect();
                return function.0.apply(&arguments, context)?.number();
            }
            Operator::Assign => unreachable!("`=` has a name as an operand"),
        };
        Ok(result?)
    }
}

/// One operation in infix, with brackets round any fraction or negative number.
fn spell(token: &Token, operator: Operator, operands: &[Entry]) -> String {
    let is_minus = |sign| plain_spelling(sign) == '-';
    let wrapped = |index: usize| match &operands[index] {
        Entry { text, number: Some(_), .. } if text.starts_with(is_minus) || text.contains('/') => {
            format!("({text})")
        }
        entry => entry.text.clone(),
    };
    match operator {
        Operator::Negate => format!("-{}", wrapped(0)),
        Operator::Factorial => format!("{}{}", wrapped(0), token.text),
        Operator::Function(function) => format!(
            "{function:?}({})",
            operands.iter().map(|operand| operand.text.as_str()).collect::<Vec<_>>().join(", ")
        ),
        _ => format!("{} {} {}", wrapped(0), token.text, wrapped(1)),
    }
}

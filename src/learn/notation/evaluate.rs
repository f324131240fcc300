//! The stack of values in a step table. A letter has no value, so it builds an expression.

use super::Notation;
use super::token::{Kind, Operator, Token};
use crate::base::{Binary, Diagnostic, Unary, plain_spelling};
use crate::number::{Context, Number, Rounding};
use crate::value::{Args, Result, RuntimeError, Value, operators};

pub(crate) struct Entry {
    pub text: String,
    pub value: Option<Value>,
    /// Whether C would call it an int: `7.0` is not one.
    is_c_integer: bool,
}

/// How operators are applied.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arithmetic {
    pub integer_division: bool,
    /// Works nothing out, and builds the expression in this notation.
    pub builds: Option<Notation>,
}

pub(crate) struct Evaluator<'a> {
    pub stack: Vec<Entry>,
    pub context: &'a Context,
    pub arithmetic: Arithmetic,
    /// In prefix the first operand is on top.
    pub top_is_first: bool,
}

impl Evaluator<'_> {
    /// Pushes an operand or applies an operator. For an operator, returns the working: `2 * 3 = 6`.
    pub fn take(&mut self, token: &Token) -> std::result::Result<Option<String>, Diagnostic> {
        let Some(operator) = token.operator() else {
            let has_value = token.kind == Kind::Number && self.arithmetic.builds.is_none();
            let number = has_value.then(|| token.number(self.context)).transpose()?;
            let is_c_integer =
                number.as_ref().is_some_and(Number::is_integer) && !token.text.contains('.');
            self.stack.push(Entry {
                text: token.text.clone(),
                value: number.map(Value::from),
                is_c_integer,
            });
            return Ok(None);
        };
        let mut operands = self.stack.split_off(self.stack.len() - operator.operands());
        if self.top_is_first {
            operands.reverse();
        }
        let written = spell(token, operator, &operands);
        let Some(values) =
            operands.iter().map(|operand| operand.value.clone()).collect::<Option<Vec<_>>>()
        else {
            let texts = || operands.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ");
            let text = match (self.arithmetic.builds, operator) {
                (Some(Notation::Prefix), _) => {
                    format!("[{} {}]", token.text, texts().replace(['[', ']'], ""))
                }
                (Some(Notation::Postfix), _) => {
                    format!("[{} {}]", texts().replace(['[', ']'], ""), token.text)
                }
                (_, Operator::Function(_)) => written,
                _ => format!("({written})"),
            };
            self.stack.push(Entry { text: text.clone(), value: None, is_c_integer: false });
            return Ok(Some(text));
        };
        let are_c_integers = operands.iter().all(|operand| operand.is_c_integer);
        let result = self.apply(token, operator, &values, are_c_integers);
        let result = result.and_then(|value| Ok((exact_text(&value, self.context)?, value)));
        let (text, value) = result.map_err(|error| token.error(error.fault().to_string()))?;
        let working = format!("{written} = {text}");
        let is_c_integer = are_c_integers && value.as_number().is_some_and(|it| it.is_integer());
        self.stack.push(Entry { text, is_c_integer, value: Some(value) });
        Ok(Some(working))
    }

    fn apply(
        &self,
        token: &Token,
        operator: Operator,
        values: &[Value],
        are_c_integers: bool,
    ) -> Result<Value> {
        let (a, b, context) = (&values[0], &values[values.len() - 1], self.context);
        match operator {
            Operator::Binary(operator @ (Binary::Divide | Binary::Modulo))
                if self.arithmetic.integer_division && are_c_integers =>
            {
                let (a, b) = (a.number()?, b.number()?);
                let quotient = a.divide(&b, context)?.round(Rounding::Truncate, 0, context)?;
                Ok(Value::from(match operator {
                    Binary::Divide => quotient,
                    _ => a.subtract(&quotient.multiply(&b, context)?, context)?,
                }))
            }
            Operator::Binary(operator) => operators::binary(operator, a, b, context),
            Operator::And => Ok((a.truth()? & b.truth()?).into()),
            Operator::Or => Ok((a.truth()? | b.truth()?).into()),
            Operator::Not => operators::unary(Unary::Not, a, context),
            Operator::Negate => operators::unary(Unary::Negate, a, context),
            Operator::Factorial => operators::unary(Unary::Factorial, a, context),
            Operator::Function(_) => match crate::builtins::find(token.function_name())
                .filter(|it| it.numeric.is_some() || it.textbook_operands > 0)
            {
                Some(builtin) => builtin
                    .check(values.len(), &[])
                    .and_then(|()| builtin.run(Args::new(values, &[], context))),
                None => Err(RuntimeError::new(format!(
                    "the function {} has no definition",
                    token.quoted()
                ))),
            },
            Operator::Assign => unreachable!("`=` has a name as an operand"),
        }
    }
}

/// A fraction that would be rounded is written `7/3`.
fn exact_text(value: &Value, context: &Context) -> Result<String> {
    value
        .as_number()
        .map_or_else(|| value.to_text(context), |number| Ok(number.to_exact_text(context)?))
}

/// One operation in infix, with brackets round any fraction or negative number.
fn spell(token: &Token, operator: Operator, operands: &[Entry]) -> String {
    let wrapped = |index: usize| {
        let Entry { text, value, .. } = &operands[index];
        let is_negative = text.starts_with(|sign| plain_spelling(sign) == '-');
        if is_negative || (value.is_some() && text.contains('/')) {
            format!("({text})")
        } else {
            text.clone()
        }
    };
    match operator {
        Operator::Negate => format!("-{}", wrapped(0)),
        Operator::Not => format!("{} {}", token.text, wrapped(0)),
        Operator::Factorial => format!("{}{}", wrapped(0), token.text),
        Operator::Function(_) => format!(
            "{}({})",
            token.function_name(),
            operands.iter().map(|operand| operand.text.as_str()).collect::<Vec<_>>().join(", ")
        ),
        _ => format!("{} {} {}", wrapped(0), token.text, wrapped(1)),
    }
}

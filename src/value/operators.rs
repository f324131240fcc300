//! What the operators do. Both of the VM's loops fall back on these, so they define the language.

use std::rc::Rc;

use super::{Fault, List, Result, RuntimeError, Value, claim_items, claim_text, marked};
use crate::base::{Binary, Precedence, Unary};
use crate::number::{Context, Number};

#[inline]
pub(crate) fn binary(operator: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    let small = match (operator, a, b) {
        (Binary::Add, Value::Int(a), Value::Int(b)) => a.checked_add(*b),
        (Binary::Subtract, Value::Int(a), Value::Int(b)) => a.checked_sub(*b),
        (Binary::Multiply, Value::Int(a), Value::Int(b)) => a.checked_mul(*b),
        _ => None,
    };
    small.map_or_else(|| any_binary(operator, a, b, context), |n| Ok(Value::Int(n)))
}

/// Replaces `a` with `a operator b`, or leaves it as it is if that fails.
#[inline]
pub(crate) fn update(operator: Binary, a: &mut Value, b: &Value, context: &Context) -> Result<()> {
    match (operator, &mut *a, b) {
        // Nobody can tell if what nothing else holds grows in place.
        (Binary::Add, Value::String(text), Value::String(more)) if Rc::strong_count(text) == 1 => {
            Rc::get_mut(text).expect("nothing else holds it").append(more)
        }
        (Binary::Add, Value::List(list), Value::List(_) | Value::Range(_))
            if Rc::strong_count(list) == 1 =>
        {
            list.extend_from(b, context)
        }
        _ => binary(operator, a, b, context).map(|result| a.set(result)),
    }
}

fn any_binary(operator: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    match operator {
        Binary::AddShare => return marked::share(Binary::Add, a, b, context),
        Binary::SubtractShare => return marked::share(Binary::Subtract, a, b, context),
        _ if a.is_percentage() || b.is_percentage() => {
            return marked::combine(operator, a, b, context);
        }
        _ => {}
    }
    let is_comparison = operator.precedence() == Precedence::Comparison;
    if !is_comparison && let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
        return Ok(a.apply(operator, &b, context)?.into());
    }
    let operate = |operand: &Value| operand.as_object()?.operate(operator, a, b, context);
    if let Some(result) = operate(a).or_else(|| operate(b)) {
        return result;
    }
    if is_comparison {
        return Ok(Value::bool(match operator {
            Binary::Equal => a.equals(b, context)?,
            Binary::NotEqual => !a.equals(b, context)?,
            Binary::In => contains(b, a, context)?,
            Binary::NotIn => !contains(b, a, context)?,
            _ => operator.accepts(a.order(b, context)?),
        }));
    }
    match (operator, a, b) {
        (Binary::Add, Value::String(a), Value::String(b)) => {
            claim_text(a.len() + b.len())?;
            Ok(a.joined(b))
        }
        (Binary::Multiply, Value::String(text), Value::Int(_)) if !looks_numeric(text) => {
            repeat(text, b, context)
        }
        // In `2 * cell`, a word is a cell that should have held a number.
        (Binary::Multiply, Value::Int(_), Value::String(text))
            if !text.is_empty() && !text.contains(char::is_alphanumeric) =>
        {
            repeat(text, a, context)
        }
        (Binary::Add, Value::List(_) | Value::Range(_), Value::List(_) | Value::Range(_)) => {
            claim_items(a.length().unwrap_or(0).saturating_add(b.length().unwrap_or(0)))?;
            // An item costs one step. A list on the left costs none, since it may grow in place.
            let listed = |it: &Value| match it {
                Value::List(list) => Ok(Rc::clone(list)),
                range => range.to_vec(context).map(|items| List::of(items.into_iter())),
            };
            let (left, right) = (listed(a)?, listed(b)?);
            context.budget.spend(if let Value::List(_) = b { right.len() } else { 0 })?;
            let (left, right) = (left.items(), right.items());
            let item = |at: usize| left.get(at).unwrap_or_else(|| &right[at - left.len()]).share();
            Ok(Value::List(List::of((0..left.len() + right.len()).map(item))))
        }
        _ => Err(mismatch(operator, a, b)),
    }
}

/// Whoever multiplies `"12"`, `"$1,250"` or `"5 kg"` has probably not yet read it as a number.
fn looks_numeric(text: &str) -> bool {
    text.chars()
        .find(|it| it.is_alphanumeric())
        .is_some_and(|it| crate::base::plain_spelling(it).is_ascii_digit())
}

pub(crate) fn repeat(text: &str, count: &Value, context: &Context) -> Result<Value> {
    let count = count.count()?;
    claim_text(text.len().saturating_mul(count))?;
    context.budget.spend(text.len() * count)?;
    Ok(text.repeat(count).into())
}

#[cold]
fn mismatch(operator: Binary, a: &Value, b: &Value) -> RuntimeError {
    Fault::Operands { operator, left: a.type_name(), right: b.type_name() }.into()
}

pub(crate) fn unary(operator: Unary, operand: &Value, context: &Context) -> Result<Value> {
    match operator {
        Unary::Not => Ok(Value::bool(!operand.truth()?)),
        Unary::Percent => {
            Ok(binary(Binary::Divide, operand, &Value::Int(100), context)?.into_percentage())
        }
        Unary::Negate | Unary::Plus if operand.is_percentage() => {
            Ok(unary(operator, &operand.unmarked(), context)?.into_percentage())
        }
        _ if let Some(result) =
            operand.as_object().and_then(|it| it.operate_alone(operator, context)) =>
        {
            result
        }
        _ => Ok(operand.number()?.apply_unary(operator, context)?.into()),
    }
}

pub(crate) fn contains(container: &Value, item: &Value, context: &Context) -> Result<bool> {
    match (container, item) {
        (Value::Map(map), _) => Ok(map.borrow().get(item, context)?.is_some()),
        (Value::String(text), Value::String(part)) => Ok(text.contains(&***part)),
        (Value::List(_) | Value::Range(_) | Value::Object(_), _)
            if container.length().is_some() =>
        {
            Ok(index_of(container, item, context)?.is_some())
        }
        _ => Err(mismatch(Binary::In, item, container)),
    }
}

/// Where an item, or a part of a string, first occurs.
pub(crate) fn index_of(
    container: &Value,
    wanted: &Value,
    context: &Context,
) -> Result<Option<Number>> {
    match container {
        Value::Range(range) => return range.index_of(wanted, context),
        Value::String(text) => {
            return Ok(text
                .find(&**wanted.text()?)
                .map(|byte| Number::Int(text[..byte].chars().count() as i64)));
        }
        _ => {}
    }
    let contents = container.contents(context)?;
    let list = contents
        .backing_list()
        .ok_or_else(|| container.is_not("a list, range, string or stack"))?;
    for (index, item) in (0..).zip(list.items().iter()) {
        context.budget.step()?;
        if item.equals(wanted, context)? {
            return Ok(Some(Number::Int(index)));
        }
    }
    Ok(None)
}

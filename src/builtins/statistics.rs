//! Sums, products and the sample statistics.

use crate::base::{Binary, Limit, limits, with_article};
use crate::number::{Context, Number};
use crate::value::operators::binary;
use crate::value::{Args, Builtin, ComplexForm, Range, Result, RuntimeError, Units, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::numeric("sum(xs, more...)", |args| Ok(sum_and_count(args)?.0.into()))
        .or_lists()
        .units(Units::Added)
        .complex(ComplexForm::Own(|args| fold(Binary::Add, args)))
        .infinite(|args| fold(Binary::Add, args))
        .doc("The sum of a list, or of several numbers.")
        .example("sum(1..100)", "5050"),
    Builtin::numeric("product(xs, more...)", product)
        .or_lists()
        .units(Units::Own(|args| fold(Binary::Multiply, args)))
        .complex(ComplexForm::Own(|args| fold(Binary::Multiply, args)))
        .infinite(|args| fold(Binary::Multiply, args))
        .doc("The product of a list, or of several numbers.")
        .example("product(1..5)", "120"),
    Builtin::numeric("mean(xs, more...)", |args| {
        Ok(mean(sum_and_count(args)?, args.context)?.into())
    })
    .or_lists()
    .units(Units::Averaged)
    .complex(ComplexForm::Own(any_mean))
    .infinite(any_mean)
    .doc("The average.")
    .example("mean(1, 2, 6)", "3"),
    Builtin::numeric("median(xs, more...)", median)
        .or_lists()
        .units(Units::Averaged)
        .doc("The middle value, or the mean of the middle two.")
        .example("median([5, 1, 4, 2])", "3"),
    Builtin::numeric("variance(xs, more...)", |args| Ok(variance(args)?.into()))
        .or_lists()
        .units(Units::Spread(2))
        .doc("The sample variance, which divides by n - 1.")
        .example("variance(2, 4, 6)", "4"),
    Builtin::numeric("stdev(xs, more...)", |args| Ok(variance(args)?.sqrt(args.context)?.into()))
        .or_lists()
        .units(Units::Spread(1))
        .doc("The sample standard deviation.")
        .example("stdev(2, 4, 6)", "2"),
];

/// The slow way, which works for whatever the operator does.
fn fold(operator: Binary, args: Args<'_>) -> Result<Value> {
    let start = Value::Int((operator == Binary::Multiply).into());
    args.list_or_several()?.try_fold(start, |a, b| binary(operator, &a, &b?, args.context))
}

fn any_mean(args: Args<'_>) -> Result<Value> {
    let count = args.list_or_several()?.count().into();
    binary(Binary::Divide, &fold(Binary::Add, args)?, &count, args.context)
}

fn numbers(args: Args<'_>) -> Result<impl Iterator<Item = Result<Number>>> {
    Ok(args.list_or_several()?.enumerate().map(move |(index, item)| {
        let item = item?;
        item.as_number().ok_or_else(|| not_a_number(args, item, index))
    }))
}

#[cold]
fn not_a_number(args: Args<'_>, item: Value, index: usize) -> RuntimeError {
    // One code keeps a table's whole column as text, so that is the cell to name.
    let context = args.context;
    let spells_number = |item: &Value| {
        item.text().is_ok_and(|text| {
            super::lone_cell(text, false, context).is_ok_and(|it| it.is_numeric())
        })
    };
    let later = args.list_or_several().into_iter().flatten().map_while(Result::ok).enumerate();
    let (index, item) = match spells_number(&item) {
        true => later.skip(index).find(|(_, it)| it.text().is_ok() && !spells_number(it)),
        false => None,
    }
    .unwrap_or((index, item));
    let help = match item {
        Value::Nil => "leave out empty cells with `filter(xs, x => x != nil)`",
        Value::String(_) => "`number(text)` reads a number from text; `filter` leaves items out",
        Value::List(_) | Value::Range(_) => {
            "give one list, or several numbers; to apply a function first, write `sum(map(1..10, f))`"
        }
        _ => return item.is_not("a number"),
    };
    let (found, shown) = (with_article(item.type_name()), item.preview(40, context));
    RuntimeError::new(format!("expected a number, found {found}: item {index} is {shown}"))
        .hint(help)
}

/// The one argument, if it is a range of exact numbers. Those need not be gone through.
fn exact_range(args: Args<'_>) -> Option<&Range> {
    let [Value::Range(range)] = args.values else { return None };
    (range.start.is_exact() && range.step.is_exact() && range.len() > 0 && !range.is_endless())
        .then_some(range)
}

fn sum_and_count(args: Args<'_>) -> Result<(Number, Number)> {
    let context = args.context;
    if let [Value::List(list)] = args.values
        && let Some(sum) = list
            .items()
            .iter()
            .try_fold(0, |sum, it| if let Value::Int(n) = it { n.checked_add(sum) } else { None })
        && list.len() > 0
    {
        context.budget.spend(list.len())?;
        return Ok((Number::Int(sum), Number::Int(list.len() as i64)));
    }
    let Some(range) = exact_range(args) else { return total(numbers(args)?, context) };
    let last = range.item(&range.length.subtract(&Number::Int(1), context)?, context)?;
    let middle = range.start.add(&last, context)?.divide(&Number::Int(2), context)?;
    Ok((middle.multiply(&range.length, context)?, range.length.clone()))
}

/// Refuses a product of ints that would be too long, before any of the work. `true` if it is zero.
fn judge_product(range: &Range, context: &Context) -> Result<bool> {
    if range.index_of(&Value::Int(0), context)?.is_some() {
        return Ok(true);
    }
    if range.start.is_integer() && range.step.is_integer() {
        // A run of items that does not cross zero is least at one of its ends.
        let run = range.len().min(i64::MAX as usize) / 1024;
        let mut bits = 0.0;
        for first in (0..1024).map(|index| index * run).filter(|_| run > 0) {
            let item = |index: usize| range.item(&Number::Int(index as i64), context);
            let (a, b) = (item(first)?, item(first + run - 1)?);
            if a.is_negative() == b.is_negative() {
                let size = |n: &Number| n.stored_f64().map_or(1000.0, |x| x.abs().log2());
                bits += size(&a).min(size(&b)) * run as f64;
            }
        }
        Limit::Integer.check(bits as usize, limits::INTEGER_BITS as usize)?;
    }
    Ok(false)
}

/// The sum and the count. For floats it keeps what each addition rounds away (Neumaier's method),
/// so a million of them lose no more than a few do.
fn total(
    numbers: impl Iterator<Item = Result<Number>>,
    context: &Context,
) -> Result<(Number, Number)> {
    let mut sum = Number::Int(0);
    let mut lost = 0.0;
    let mut count = 0;
    for number in numbers {
        let number = number?;
        let next = sum.add(&number, context)?;
        if let Number::Float(next) = *next.stored()
            && let (Some(a), Some(b)) = (sum.stored_f64(), number.stored_f64())
        {
            lost += if a.abs() >= b.abs() { (a - next) + b } else { (b - next) + a };
        }
        (sum, count) = (next, count + 1);
    }
    if lost != 0.0 && !sum.is_traced() {
        sum = sum.storing(sum.add(&Number::Float(lost), context)?, context)?;
    }
    Ok((sum, Number::Int(count)))
}

/// Multiplies neighbours of like size, as a binary counter carries, which suits big numbers.
fn product(args: Args<'_>) -> Result<Value> {
    if exact_range(args).map_or(Ok(false), |range| judge_product(range, args.context))? {
        return Ok(Value::Int(0));
    }
    let mut partial: Vec<Number> = Vec::new();
    for (number, count) in numbers(args)?.zip(1_u64..) {
        let carried = partial.drain(partial.len() - count.trailing_zeros() as usize..);
        let merged =
            carried.rev().try_fold(number?, |right, left| left.multiply(&right, args.context))?;
        partial.push(merged);
    }
    Ok(partial
        .iter()
        .rev()
        .try_fold(Number::Int(1), |right, left| left.multiply(&right, args.context))?
        .into())
}

fn mean((sum, count): (Number, Number), context: &Context) -> Result<Number> {
    if count.is_zero() {
        return Err(RuntimeError::new("an empty list has no average"));
    }
    Ok(sum.divide(&count, context)?)
}

fn median(args: Args<'_>) -> Result<Value> {
    let mut indexes = 0..;
    let numbers = args.list_or_several()?.convert(|item| {
        let index = indexes.next().unwrap_or(0);
        item.as_number().ok_or_else(|| not_a_number(args, item, index))
    })?;
    let sorted = super::sorting::merge_sort(numbers, &mut |a, b| {
        args.context.budget.step()?;
        Ok(a.compare(b, args.context)?)
    })?;
    let middle =
        sorted.get(sorted.len().saturating_sub(1) / 2..=sorted.len() / 2).unwrap_or_default();
    Ok(mean(total(middle.iter().cloned().map(Ok), args.context)?, args.context)?.into())
}

fn variance(args: Args<'_>) -> Result<Number> {
    let context = args.context;
    let mean = mean(sum_and_count(args)?, context)?;
    let squares = numbers(args)?
        .map(|number| Ok(number?.subtract(&mean, context)?.power(&Number::Int(2), context)?));
    match total(squares, context)? {
        (_, Number::Int(1)) => {
            Err(RuntimeError::new("a sample needs at least two values to have a variance"))
        }
        (sum, count) => Ok(sum.divide(&count.subtract(&Number::Int(1), context)?, context)?),
    }
}

//! Lists as vectors, and lists of rows as matrices.

mod matrix;

use crate::base::Binary::{self, Add, Divide, Multiply, Subtract};
use crate::number::Context;
use crate::value::operators::binary;
use crate::value::{Args, Builtin, Quantity, Result, RuntimeError, Value, claim_items};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("matrix(rows)", |args| match rows(&args[0], args.context)? {
        (rows, false) => Ok(Matrix::of(rows)),
        _ => Err(RuntimeError::new("a matrix is made of a list of rows")
            .hint("write `matrix([[1, 2], [3, 4]])`")),
    })
    .doc("A list of rows for which `+`, `-`, `*` and `^` are those of linear algebra.")
    .example("matrix([[1, 2], [3, 4]])^2", "[  7  10 ]\n[ 15  22 ]"),
    Builtin::plain("dot(a, b)", |args| dot(&args[0], &args[1], args.context))
        .doc("The product of two vectors or matrices, in any mix.")
        .example("dot([[1, 2], [3, 4]], [1, 1])", "[3, 7]"),
    Builtin::plain("cross(a, b)", cross)
        .doc("The cross product of two vectors of three items.")
        .example("cross([1, 0, 0], [0, 1, 0])", "[0, 0, 1]"),
    Builtin::plain("det(a)", |args| eliminate(&mut square(&args[0], args.context)?, args.context))
        .doc("The determinant.")
        .example("det([[1, 2], [3, 4]])", "-2"),
    Builtin::plain("inverse(a)", |args| {
        let rows = inverse(square(&args[0], args.context)?, args.context)?;
        Ok(Matrix::like(args.values, rows.into_iter().collect()))
    })
    .doc("The inverse of a matrix.")
    .example("inverse([[1, 2], [3, 4]])", "[[-2, 1], [1.5, -0.5]]"),
    Builtin::plain("linear_solve(a, b)", linear_solve)
        .doc("The x for which `dot(a, x)` is b.")
        .example("linear_solve([[2, 1], [1, 3]], [3, 5])", "[0.8, 1.4]"),
];

type Rows = Vec<Vec<Value>>;

/// A list of rows for which the operators are those of linear algebra. A vector that comes of one is a
/// flat list in the same wrapper, so that the `+` of `a * x + b` adds, and does not join.
pub(super) struct Matrix(Value);

fn vector(value: &Value, context: &Context) -> Result<Vec<Value>> {
    let items = if value.is_row() {
        value.to_vec(context)?
    } else {
        return Err(value.is_not("a list of numbers"));
    };
    match items.iter().find(|item| Quantity::of(item).is_none()) {
        Some(other) => Err(other.is_not("a number in each place of the vector or matrix")),
        None if items.is_empty() => Err(RuntimeError::new("a vector or a matrix cannot be empty")),
        None => Ok(items),
    }
}

/// A matrix's rows, or a vector as a column; and whether it is a vector.
pub(super) fn rows(value: &Value, context: &Context) -> Result<(Rows, bool)> {
    let value = value.downcast::<Matrix>().map_or(value, |matrix| &matrix.0);
    if !value.backing_list().and_then(|list| list.get(0)).is_some_and(|first| first.is_row()) {
        return Ok((vector(value, context)?.into_iter().map(|item| vec![item]).collect(), true));
    }
    let rows = value.items(context)?.convert(|row| vector(&row, context))?;
    width(&rows).map(|_| (rows, false))
}

/// Undoes [`rows`].
fn shaped(rows: Rows, is_vector: bool) -> Value {
    if is_vector { rows.concat().into() } else { rows.into_iter().collect() }
}

pub(super) fn width(rows: &[Vec<Value>]) -> Result<usize> {
    let width = rows.first().map_or(0, Vec::len);
    let Some(odd) = rows.iter().position(|row| row.len() != width) else { return Ok(width) };
    let length = rows[odd].len();
    Err(RuntimeError::new(format!(
        "the rows differ in length: row 0 has length {width}, and row {odd} has length {length}"
    )))
}

fn square(value: &Value, context: &Context) -> Result<Rows> {
    match rows(value, context)? {
        (_, true) => {
            Err(RuntimeError::new("expected a matrix, which is a list of rows, found a vector"))
        }
        (rows, _) if rows.len() == rows[0].len() => Ok(rows),
        (rows, _) => Err(RuntimeError::new(format!(
            "the matrix must be square, but is {} by {}",
            rows.len(),
            rows[0].len()
        ))),
    }
}

fn misfit(left: usize, right: usize) -> RuntimeError {
    RuntimeError::new(format!(
        "the sizes do not fit: the first has {left} across, and the second {right} down"
    ))
}

fn identity(size: usize) -> Rows {
    (0..size).map(|row| (0..size).map(|it| usize::from(it == row).into()).collect()).collect()
}

fn inverse(rows: Rows, context: &Context) -> Result<Rows> {
    let identity = identity(rows.len());
    solved(rows, identity, context)
}

pub(super) fn dot(a: &Value, b: &Value, context: &Context) -> Result<Value> {
    let ((left, is_left_vector), (right, is_right_vector)) = (rows(a, context)?, rows(b, context)?);
    let left = if is_left_vector { vec![left.concat()] } else { left };
    if left[0].len() != right.len() {
        return Err(misfit(left[0].len(), right.len()));
    }
    claim_items(left.len().saturating_mul(right[0].len()))?;
    let entry = |row: &[Value], column: usize| {
        context.budget.spend(row.len())?;
        row.iter().zip(&right).try_fold(Value::Int(0), |sum, (a, b)| {
            binary(Add, &sum, &binary(Multiply, a, &b[column], context)?, context)
        })
    };
    let line = |row: &Vec<Value>| {
        if is_right_vector {
            entry(row, 0)
        } else {
            (0..right[0].len()).map(|column| entry(row, column)).collect()
        }
    };
    let product = match is_left_vector {
        true => line(&left[0])?,
        false => left.iter().map(line).collect::<Result<_>>()?,
    };
    let is_number = is_left_vector && is_right_vector;
    Ok(if is_number { product } else { Matrix::like(&[a.clone(), b.clone()], product) })
}

fn cross(args: Args<'_>) -> Result<Value> {
    let (a, b) = (vector(&args[0], args.context)?, vector(&args[1], args.context)?);
    if (a.len(), b.len()) != (3, 3) {
        return Err(RuntimeError::new("a cross product needs two vectors of three items"));
    }
    let term = |i: usize, j: usize| binary(Multiply, &a[i % 3], &b[j % 3], args.context);
    let part = |i| binary(Subtract, &term(i, i + 1)?, &term(i + 1, i)?, args.context);
    Ok(Matrix::like(args.values, (1..=3).map(part).collect::<Result<_>>()?))
}

/// Roughly how large an entry is. Dividing by the largest loses least, where floats are plain.
fn rough_size(entry: &Value) -> f64 {
    let parts = Quantity::of(entry).and_then(|it| it.amount.parts().ok());
    parts.into_iter().flatten().map(|part| part.stored_f64().map_or(1.0, f64::abs)).sum()
}

/// Turns the square at the left of the rows into the identity, and gives its determinant. If that
/// is 0, it stops part-way.
fn eliminate(rows: &mut Rows, context: &Context) -> Result<Value> {
    let calculate = |operator: Binary, a: &Value, b: &Value| binary(operator, a, b, context);
    let mut determinant = Value::Int(1);
    for column in 0..rows.len() {
        let mut candidates: Vec<_> = (column..rows.len()).collect();
        candidates.sort_by(|&a, &b| {
            rough_size(&rows[b][column]).total_cmp(&rough_size(&rows[a][column]))
        });
        let mut nonzero = candidates.into_iter().map(|row| {
            Result::Ok((!rows[row][column].equals(&Value::Int(0), context)?).then_some(row))
        });
        let Some(chosen) = nonzero.find_map(Result::transpose).transpose()? else {
            return Ok(Value::Int(0));
        };
        rows.swap(column, chosen);
        let pivot = rows[column][column].clone();
        let sign = Value::Int(if chosen == column { 1 } else { -1 });
        determinant = calculate(Multiply, &calculate(Multiply, &determinant, &pivot)?, &sign)?;
        let scaled = rows[column][column + 1..]
            .iter()
            .map(|it| calculate(Divide, it, &pivot))
            .collect::<Result<Vec<_>>>()?;
        for (index, row) in rows.iter_mut().enumerate() {
            context.budget.spend(scaled.len())?;
            let factor = row[column].clone();
            for (entry, above) in row[column + 1..].iter_mut().zip(&scaled) {
                *entry = match factor {
                    _ if index == column => above.clone(),
                    Value::Int(0) => break,
                    _ => calculate(Subtract, entry, &calculate(Multiply, &factor, above)?)?,
                };
            }
        }
    }
    Ok(determinant)
}

pub(super) fn solved(mut rows: Rows, right: Rows, context: &Context) -> Result<Rows> {
    let size = rows.len();
    if right.len() != size {
        return Err(misfit(size, right.len()));
    }
    rows.iter_mut().zip(right).for_each(|(row, more)| row.extend(more));
    if let Value::Int(0) = eliminate(&mut rows, context)? {
        return Err(RuntimeError::new("the matrix is singular")
            .hint("one of its rows is a combination of the others"));
    }
    Ok(rows.into_iter().map(|mut row| row.split_off(size)).collect())
}

fn linear_solve(args: Args<'_>) -> Result<Value> {
    let (right, is_vector) = rows(&args[1], args.context)?;
    let solution = solved(square(&args[0], args.context)?, right, args.context)?;
    Ok(Matrix::like(args.values, shaped(solution, is_vector)))
}

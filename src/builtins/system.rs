//! Output, input, files, errors, time and chance.

use std::path::Path;

use crate::base::{Limit, limits};
use crate::number::Number;
use crate::value::{Args, Body, Builtin, Fault, Host, Result, RuntimeError, Value, claim_text};

pub(super) const ALL: &[Builtin] = &[
    Builtin::hosted("print(values...)", |host, args| print(host, args, " ", "\n"))
        .acts()
        .instead("`write` prints its values with no spaces and no line end")
        .doc("Prints values with spaces between them, and ends the line.")
        .example("print(\"x =\", 2)", "x = 2"),
    Builtin::hosted("write(values...)", |host, args| print(host, args, "", ""))
        .acts()
        .doc("Prints values and adds nothing.")
        .example("write(1, 2); print(3)", "123"),
    Builtin::hosted("eprint(values...)", eprint)
        .acts()
        .doc("Like `print`, to standard error.")
        .example("eprint(\"working\")", ""),
    Builtin::hosted("input(prompt?)", input)
        .acts()
        .doc("The next line of input, or `nil` at its end. The prompt goes to standard error.")
        .example("name = input(\"Name? \")", ""),
    Builtin::hosted("read_input()", read_input)
        .acts()
        .doc("All the rest of the input.")
        .example("total = sum(numbers(read_input()))", ""),
    Builtin::hosted("write_file(path, text)", write_file)
        .acts()
        .doc("Creates or replaces a file.")
        .example("write_file(\"out.txt\", \"42\")", ""),
    Builtin::hosted("read_file(path)", read_file)
        .acts()
        .doc("A file's text, with every line end as `\\n`.")
        .example("write_file(\"out.txt\", \"42\"); read_file(\"out.txt\")", "42"),
    Builtin::new("args", Body::Arguments)
        .doc("The list of strings that follow the script's name on the command line.")
        .example("type(args)", "list"),
    Builtin::plain("exit(status?)", exit)
        .acts()
        .doc("Ends the program, with status 0 unless one is given. `true` is 0, and `false` is 1.")
        .example("print(1); exit(); print(2)", "1"),
    Builtin::plain("error(message)", |args| Err(RuntimeError::new(args[0].to_text(args.context)?)))
        .acts()
        .doc("Raises an error, which `try` can catch.")
        .example("try { error(\"no\") } catch why { why }", "no"),
    Builtin::plain("assert(condition, message?, left:, right:)", assert)
        .acts()
        .doc("Raises an error unless a condition is true. The error shows `left` and `right`, which a comparison fills in by itself.")
        .example("assert(1 < 2, \"order\")", ""),
    Builtin::hosted("clock()", |host, _| Ok(Value::float((host.platform().clock)().as_secs_f64())))
        .doc("The seconds since the program started, as a float.")
        .example("clock() >= 0", "true"),
    Builtin::hosted("random()", |host, _| Ok(Value::float(host.platform().random.f64())))
        .acts()
        .doc("A float from 0 up to, but not including, 1. Not for secrets.")
        .example("0 <= random() < 1", "true"),
    Builtin::hosted("random_int(a, b)", random_int)
        .acts()
        .doc("An int from a to b, both included.")
        .example("random_int(1, 6) in 1..6", "true"),
    Builtin::hosted("seed(n)", seed)
        .changes()
        .doc("Makes the random numbers that follow the same on every run.")
        .example("seed(1); a = random(); seed(1); a == random()", "true"),
];

fn print(host: &mut dyn Host, args: Args<'_>, separator: &str, end: &str) -> Result<Value> {
    crate::value::print(host.platform(), args.values, [separator, end], args.context)
        .map(|()| Value::Nil)
}

fn eprint(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let parts =
        args.values.iter().map(|value| value.to_text(args.context)).collect::<Result<Vec<_>>>()?;
    host.platform().write_error(&(parts.join(" ") + "\n")).map(|()| Value::Nil)
}

fn input(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let line = host.platform().read_line(args.get(0).map_or(Ok(""), |_| args.text(0))?)?;
    Ok((!line.is_empty()).then(|| line.strip_suffix('\n').unwrap_or(&line)).into())
}

fn read_input(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let mut text = String::new();
    loop {
        args.context.budget.step()?;
        let line = host.platform().read_line("")?;
        if line.is_empty() {
            return Ok(text.into());
        }
        claim_text(text.len() + line.len())?;
        text.push_str(&line);
    }
}

fn read_file(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    host.platform()
        .read_file(Path::new(args.text(0)?), limits::STRING_BYTES, Limit::String)
        .map(Value::from)
}

fn write_file(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    host.platform()
        .write_file(
            args.text(0)?,
            args.text(1).map_err(|error| error.hint("`str(x)` makes text of any value"))?,
        )
        .map(|()| Value::Nil)
}

fn exit(args: Args<'_>) -> Result<Value> {
    if let Some(&Value::Bool(succeeded)) = args.get(0) {
        return Err(Fault::Exit(u8::from(!succeeded.get())).into());
    }
    let status = u8::try_from(args.get(0).map_or(Ok(0), Value::integer)?)
        .map_err(|_| RuntimeError::new("an exit status must be between 0 and 255"))?;
    Err(Fault::Exit(status).into())
}

fn assert(args: Args<'_>) -> Result<Value> {
    let error = match (args[0].truth()?, args.get(1)) {
        (true, _) => return Ok(Value::Nil),
        (false, None) => RuntimeError::new("assertion failed"),
        (false, Some(message)) => {
            RuntimeError::new(format!("assertion failed: {}", message.to_text(args.context)?))
        }
    };
    let sides = args.option("left").zip(args.option("right"));
    Err(error.help(sides.map(|(left, right)| both_sides(left, right, args.context))))
}

fn both_sides(left: &Value, right: &Value, context: &crate::number::Context) -> String {
    let [a, b] = [left, right].map(|side| side.preview(200, context));
    // Two numbers may differ only in digits that are not shown.
    let gap = (left.as_number().zip(right.as_number()).filter(|_| a == b))
        .and_then(|(left, right)| left.subtract(&right, context).ok()?.to_text(context).ok())
        .filter(|gap| gap != "0");
    let remark = gap.map(|gap| format!("; their difference is {gap}")).unwrap_or_default();
    format!("the left side is {a}, and the right side is {b}{remark}")
}

fn random_int(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    args[0].integer().and(args[1].integer())?;
    let context = args.context;
    let low = args.number(0)?;
    let span = args.number(1)?.subtract(&low, context)?;
    if span.is_negative() {
        return Err(RuntimeError::new(
            "the range is empty: its first number is greater than its second",
        ));
    }
    let random = &mut host.platform().random;
    let offset = if let Number::Int(span) = span {
        Number::Int(random.i64(0..=span))
    } else {
        span.random_up_to(random)?
    };
    Ok(low.add(&offset, context)?.into())
}

fn seed(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let low_bits =
        args.number(0)?.apply(crate::base::Binary::BitAnd, &Number::Int(i64::MAX), args.context)?;
    host.platform().random.seed(Value::from(low_bits).integer()? as u64);
    Ok(Value::Nil)
}

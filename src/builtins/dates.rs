//! Making dates. What they do is in `value::date`.

use crate::calendar::{Moment, reading};
use crate::value::{Args, Builtin, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("date(text_or_year, month?, day?, hour?, minute?, second?)", date)
        .doc("A date, with a time of day and a zone if they are given. It has `.year .month .day .hour .minute .second .weekday`.")
        .example("date(\"25 Dec 2024\") - date(2024, 10, 15)", "71 days"),
    Builtin::hosted("today()", |host, _| Ok(Value::object(Moment::new((host.platform().now)()?.civil.date(), None))))
        .doc("Today's date, where this computer is.")
        .example("today() > date(2024, 1, 1)", "true"),
    Builtin::hosted("now()", |host, _| Ok(Value::object((host.platform().now)()?)))
        .doc("The date and the time of day, to the second. `to` gives it a time zone.")
        .example("now() >= date(2024, 1, 1)", "true"),
    Builtin::plain("weekday(d)", |args| date(args)?.index(&"weekday".into(), args.context))
        .doc("The name of a date's day of the week.")
        .example("weekday(2026-07-04)", "Saturday"),
];

fn date(args: Args<'_>) -> Result<Value> {
    let part = |index| args.get(index).map_or(Ok(0), Value::integer);
    let (date, time) = match args.values {
        [already] if already.downcast::<Moment>().is_some() => return Ok(already.clone()),
        [Value::String(text)] => return Ok(Value::object(reading::read(text)?)),
        [_] | [_, _] => {
            return Err(RuntimeError::new("a date needs a text, or a year, a month and a day")
                .hint("write `date(\"2024-12-25\")`, with the quotes, or `date(2024, 12, 25)`"));
        }
        _ => {
            let time =
                args.get(3).map(|_| Result::Ok(reading::time_of(part(3)?, part(4)?, part(5)?, 0)?));
            (reading::date_of(part(0)?, part(1)?, part(2)?)?, time.transpose()?)
        }
    };
    Ok(Value::object(Moment::new(date, time)))
}

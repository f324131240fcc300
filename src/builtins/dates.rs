//! Making dates. The type is `value::date`.

use jiff::civil;

use crate::value::date::{Date, reading};
use crate::value::{Args, Builtin, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("date(text_or_year, month?, day?, hour?, minute?, second?)", date)
        .doc("A date, with a time of day if one is given. It has `.year .month .day .hour .minute .second .weekday`.")
        .example("date(\"25 Dec 2024\") - date(2024, 10, 15)", "71 days"),
    Builtin::hosted("today()", |host, _| Ok(Date::value((host.platform().now)()?.date(), None)))
        .doc("Today's date, where this computer is.")
        .example("today() > date(2024, 1, 1)", "true"),
    Builtin::hosted("now()", |host, _| {
        let now = (host.platform().now)()?;
        Ok(Date::value(now.date(), Some(civil::time(now.hour(), now.minute(), now.second(), 0))))
    })
    .doc("The date and the time of day, to the second.")
    .example("now() >= date(2024, 1, 1)", "true"),
];

fn date(args: Args<'_>) -> Result<Value> {
    let part = |index| args.get(index).map_or(Ok(0), Value::integer);
    let (date, time) = match args.values {
        [already] if already.downcast::<Date>().is_some() => return Ok(already.clone()),
        [Value::String(text)] => reading::read(text)?,
        [_] | [_, _] => {
            return Err(RuntimeError::new("a date needs a text, or a year, a month and a day")
                .hint("write `date(\"2024-12-25\")`, with the quotes, or `date(2024, 12, 25)`"));
        }
        _ => {
            let time = args.get(3).map(|_| reading::time_of(part(3)?, part(4)?, part(5)?, 0));
            (reading::date_of(part(0)?, part(1)?, part(2)?)?, time.transpose()?)
        }
    };
    Ok(Date::value(date, time))
}

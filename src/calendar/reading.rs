//! Dates from text, as people write them.

use jiff::civil::{Date, Time};

use super::{MONTHS, Moment, Refusal, Result, Shown, extent, month_named, zones};
use crate::base::abbreviate;

pub(crate) fn date_of(year: i64, month: i64, day: i64) -> Result<Date> {
    let first = i16::try_from(year)
        .ok()
        .zip(i8::try_from(month).ok())
        .and_then(|(year, month)| Date::new(year, month, 1).ok());
    let reason = match first {
        _ if !(1..=9999).contains(&year) => "years go from 1 to 9999".to_owned(),
        None => "months go from 1 to 12".to_owned(),
        Some(first) if (1..=first.days_in_month().into()).contains(&day) => {
            return Ok(jiff::civil::date(first.year(), first.month(), day as i8));
        }
        Some(first) => {
            format!("{} {year} has {} days", MONTHS[month as usize - 1], first.days_in_month())
        }
    };
    Err(Refusal::new(format!("{year:04}-{month:02}-{day:02} is not a date: {reason}")))
}

pub(crate) fn time_of(hour: i64, minute: i64, second: i64, nanosecond: i32) -> Result<Time> {
    let small = |part: i64| i8::try_from(part).unwrap_or(-1);
    Time::new(small(hour), small(minute), small(second), nanosecond).map_err(|_| {
        Refusal::new(format!("{hour:02}:{minute:02}:{second:02} is not a time of day"))
            .help("hours go from 0 to 23, and minutes and seconds from 0 to 59")
    })
}

fn unreadable(text: &str) -> Refusal {
    Refusal::new(format!("cannot read `{}` as a date", abbreviate(text, 40))).help(
        "write `2024-12-25`, `2024-12-25 14:30` or `25 Dec 2024`, with four digits in the year",
    )
}

fn number(text: &str) -> Option<i64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn day_numbered(word: &str) -> Option<i64> {
    number(["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word))
}

/// Whether what stands between two parts of a date only separates them. In `3 -44` it is a sign.
fn is_separator(gap: &str) -> bool {
    matches!(gap.trim(), "" | "," | "-" | "/" | "." | ".,") && !gap.ends_with(" -")
}

/// `None` if the text has no known shape.
fn read_date(text: &str) -> Option<Result<Date>> {
    let text = text.strip_suffix([',', '.']).unwrap_or(text);
    let words: Vec<_> =
        text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let gaps: Vec<_> = text.split(char::is_alphanumeric).filter(|it| !it.is_empty()).collect();
    let ([a, b, c], [first_gap, second_gap]) = (words.try_into().ok()?, gaps.try_into().ok()?);
    (is_separator(first_gap) && is_separator(second_gap)).then_some(())?;
    let is_dotted = first_gap.starts_with('.') && second_gap.starts_with('.');
    if let (4, Some(year)) = (a.len(), number(a)) {
        return Some(date_of(year, number(b).or(month_named(b))?, number(c)?));
    }
    let year = number(c).filter(|_| c.len() == 4)?;
    Some(match (month_named(a), month_named(b)) {
        (Some(month), _) => date_of(year, month, day_numbered(b)?),
        (_, Some(month)) => date_of(year, month, day_numbered(a)?),
        _ => match (number(a)?, number(b)?) {
            (day, month) if is_dotted || day > 12 || day == month => date_of(year, month, day),
            (month, day) if day > 12 => date_of(year, month, day),
            (a, b) => Err(Refusal::new(format!(
                "`{text}` is ambiguous: the day or the month may come first"
            ))
            .help(format!("write `{year}-{b:02}-{a:02}` or `{year}-{a:02}-{b:02}`"))),
        },
    })
}

fn read_time(text: &str) -> Option<Result<Time>> {
    let half = [("am", 0), ("pm", 12)]
        .into_iter()
        .find_map(|(end, hours)| Some((text.strip_suffix(end)?, hours)));
    let clock = half.map_or(text, |half| half.0).trim_end();
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let (hour, minute, second) = match clock.split(':').map(number).collect::<Option<Vec<_>>>()?[..]
    {
        [hour] if half.is_some() && fraction == "0" => (hour, 0, 0),
        [hour, minute] if fraction == "0" => (hour, minute, 0),
        [hour, minute, second] if fraction.len() <= 9 => (hour, minute, second),
        _ => return None,
    };
    let hour = match half {
        Some((_, hours)) => (1..=12).contains(&hour).then_some(hour % 12 + hours)?,
        None => hour,
    };
    Some(time_of(hour, minute, second, number(&format!("{fraction:0<9}"))? as i32))
}

/// Cuts off an ending that `length` measures whole, and that does not start inside a word.
fn split_end(text: &str, length: fn(&str) -> usize) -> (&str, Option<&str>) {
    let starts = text.char_indices().rev().take(40).map(|it| it.0);
    let starts =
        starts.filter(|&at| !text[..at].ends_with(|it: char| it.is_alphabetic() || it == '/'));
    match starts.filter(|&at| at + length(&text[at..]) == text.len()).last() {
        Some(start) => (text[..start].trim_end(), Some(&text[start..])),
        None => (text, None),
    }
}

/// A date, a time of day, or both, and perhaps a zone.
pub(crate) fn read(written: &str) -> Result<Moment> {
    let (rest, zone) = split_end(
        written.trim(),
        if written.ends_with(['M', 'Z']) { extent::zone } else { extent::zone_or_city },
    );
    let (civil, offset) = Some(split_end(rest, extent::offset))
        .filter(|it| it.0.contains(':'))
        .unwrap_or((rest, None));
    let moment = read_civil(civil)?;
    let offset = offset.map(zones::offset).transpose()?;
    let zone = match (zone, offset) {
        (None, None) => return Ok(moment),
        (None, Some(offset)) => jiff::tz::TimeZone::fixed(offset),
        (Some(name), _) => zones::named(name, &format!("{rest} "))?,
    };
    if moment.shown == Shown::Time {
        return Err(Refusal::new("a time in a zone needs a date, since clocks change")
            .help(format!("put the date first, as in `2026-01-31 {written}`")));
    }
    moment.placed(zone, offset)
}

fn read_civil(written: &str) -> Result<Moment> {
    let text = written.to_lowercase().replace(char::is_whitespace, " ");
    let before_half = text.strip_suffix("am").or(text.strip_suffix("pm")).map(str::trim_end);
    let after_hour = text.split_once(':').map(|it| it.0).or(before_half);
    let (date, time) =
        match after_hour.map(|it| it.trim_end_matches(|it: char| it.is_ascii_digit())) {
            Some("") => {
                let refusal =
                    || Refusal::new(format!("`{}` is not a time of day", abbreviate(written, 40)));
                return read_time(&text).ok_or_else(refusal)?.map(Moment::time_of_day);
            }
            Some(date) => (date.strip_suffix('t').unwrap_or(date), Some(&text[date.len()..])),
            None => (&*text, None),
        };
    let date = read_date(date.trim_end()).ok_or_else(|| unreadable(written))??;
    let time = time.map(|time| read_time(time).ok_or_else(|| unreadable(written))?);
    Ok(Moment::new(date, time.transpose()?))
}

//! How many bytes at the start of a text are a time, or a zone. Each function gives 0 for none.

use super::month_named;
use super::zones::{ABBREVIATIONS, AREAS};

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn word(text: &str) -> &str {
    &text
        [..text.len() - text.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_').len()]
}

/// Some spaces and then what `length` measures.
pub(crate) fn spaced(text: &str, length: fn(&str) -> usize) -> usize {
    let rest = text.trim_start_matches([' ', '\t', '\u{a0}', '\u{202f}']);
    Some(length(rest)).filter(|&it| it > 0).map_or(0, |it| it + text.len() - rest.len())
}

/// `1:30`, `1:23:45` or `0:00:09.58`
pub(crate) fn clock(text: &str) -> usize {
    let (hours, mut end) = (digits(text), digits(text));
    while end < hours + 6 && text[end..].strip_prefix(':').is_some_and(|rest| digits(rest) == 2) {
        end += 3;
    }
    let places = text[end..].strip_prefix('.').map_or(0, digits);
    if hours == 0 || end == hours { 0 } else { end + places + usize::from(places > 0) }
}

/// `9:15 am` or `9pm`
pub(crate) fn time_of_day(text: &str) -> usize {
    let end = clock(text).max(digits(text));
    let half = |rest: &str| 2 * usize::from(matches!(word(rest), "am" | "pm" | "AM" | "PM"));
    Some(spaced(&text[end..], half)).filter(|&it| it > 0 && end > 0).map_or(0, |it| end + it)
}

/// `+05:30`, `-0800` or `Z`
pub(super) fn offset(text: &str) -> usize {
    match text.strip_prefix(['+', '-']) {
        Some(rest) if digits(rest) == 2 && clock(rest) == 5 => 6,
        Some(rest) if digits(rest) == 4 => 5,
        _ => usize::from(word(text) == "Z"),
    }
}

/// `Europe/London`, `UTC`, `UTC+2` or `EST`
pub(crate) fn zone(text: &str) -> usize {
    let (first, mut end) = (word(text), word(text).len());
    if matches!(first, "UTC" | "utc" | "GMT") {
        let hours = text[end..].strip_prefix(['+', '-']).map_or(0, |it| clock(it).max(digits(it)));
        return end + hours + usize::from(hours > 0);
    } else if !(AREAS.contains(&first) && text[end..].starts_with('/')) {
        return if ABBREVIATIONS.iter().any(|it| it.0.contains(&first)) { end } else { 0 };
    }
    while let Some(rest) = text[end..].strip_prefix(['/', '-', '+'])
        && (rest.starts_with(char::is_alphabetic) || (first == "Etc" && digits(rest) > 0))
    {
        end += 1 + word(rest).len();
    }
    end
}

/// Also `Tokyo` or `New York`
pub(crate) fn zone_or_city(text: &str) -> usize {
    let capitalised =
        |text: &str| if text.starts_with(char::is_uppercase) { word(text).len() } else { 0 };
    match (zone(text), capitalised(text)) {
        (0, first @ 1..) => first + spaced(&text[first..], capitalised),
        (length, _) => length,
    }
}

/// `4 July 2026` or `Nov 26, 2026`
pub(crate) fn named_date(text: &str) -> usize {
    let month = |text: &str| {
        if month_named(&word(text).to_lowercase()).is_some() { word(text).len() } else { 0 }
    };
    let day = |text: &str| Some(digits(text)).filter(|&it| it <= 2).unwrap_or(0);
    let year = |text: &str| if word(text).len() == 4 { digits(text) / 4 * 4 } else { 0 };
    let order: [fn(&str) -> usize; 3] =
        if day(text) > 0 { [day, month, year] } else { [month, day, year] };
    let mut end = 0;
    for (index, part) in order.into_iter().enumerate() {
        end += usize::from(index == 2 && text[end..].starts_with(", "));
        match spaced(&text[end..], part) {
            length if length > 0 && (end == 0 || text[end..].starts_with(' ')) => end += length,
            _ => return 0,
        }
    }
    end + after_date(&text[end..])
}

/// The time and the zone that may follow a date.
pub(crate) fn after_date(text: &str) -> usize {
    let time = |text: &str| time_of_day(text).max(clock(text));
    let mut end = match text.strip_prefix('T').map(time) {
        Some(length @ 1..) => length + 1,
        _ => spaced(text, time),
    };
    end += if end > 0 { spaced(&text[end..], offset) } else { 0 };
    end + spaced(&text[end..], if end > 0 { zone_or_city } else { zone })
}

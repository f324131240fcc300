//! Dates in source text. `2024-12-25` is one, and other ways to write a date are not taken for sums.

use jiff::civil::Date;

/// The years in which `2024-12-25` is a date, and no subtraction.
pub(super) const YEARS: std::ops::RangeInclusive<i16> = 1900..=2100;

/// Three runs of digits with one mark between them, such as `25/12/2024`.
pub(super) struct Numbered<'a> {
    pub parts: [&'a str; 3],
    pub mark: char,
}

impl<'a> Numbered<'a> {
    /// The one that starts a text.
    pub fn at(text: &'a str) -> Option<Self> {
        let digits = |text: &'a str| {
            let length = text.bytes().take(5).take_while(u8::is_ascii_digit).count();
            (1..=4).contains(&length).then(|| text.split_at(length))
        };
        let (first, rest) = digits(text)?;
        let mark = rest.chars().next().filter(|mark| "-/−–".contains(*mark))?;
        let (second, rest) = digits(rest.strip_prefix(mark)?)?;
        let (third, rest) = digits(rest.strip_prefix(mark)?)?;
        let goes_on = matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..] | [b'_' | b'e' | b'E', ..]);
        (!goes_on).then_some(Self { parts: [first, second, third], mark })
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.len()).sum::<usize>() + 2 * self.mark.len_utf8()
    }

    fn is_year_first(&self) -> bool {
        self.mark != '/' && self.parts.map(str::len) == [4, 2, 2]
    }

    /// Whether it is written as a date is, though there may be no such day.
    pub fn is_literal(&self) -> bool {
        self.is_year_first() && self.parts[0].parse().is_ok_and(|year| YEARS.contains(&year))
    }

    /// The days that it may stand for, if it is likely to stand for one.
    pub fn likely_dates(&self) -> Vec<Date> {
        let [a, b, c] = self.parts;
        let is_padded = self.parts.iter().any(|part| part.len() == 2 && part.starts_with('0'));
        let date = |[year, month, day]: [&str; 3]| {
            let year = match year.len() {
                4 => year.parse().ok()?,
                2 if is_padded => 2000 + year.parse::<i16>().ok()?,
                _ => return None,
            };
            (is_padded || self.is_year_first() || YEARS.contains(&year)).then_some(())?;
            Date::new(year, month.parse().ok()?, day.parse().ok()?).ok().filter(|_| year > 0)
        };
        let orders = if a.len() == 4 { vec![[a, b, c]] } else { vec![[c, b, a], [c, a, b]] };
        let mut dates: Vec<_> = orders.into_iter().filter_map(date).collect();
        dates.dedup();
        dates
    }
}

//! The formats of f-strings: `[<^>][+][0][width][,][.places][f|e|g|n|%|x|X|b|o]`.

use std::f64::consts::LOG2_10;

use unicode_width::UnicodeWidthStr;

use super::decimal::write_integer;
use super::{Context, Number, Result, Rounding, check_size};
use crate::base::{Limit, limits};

#[derive(Clone, Debug, Default)]
pub(crate) struct Format {
    /// As written, for the listing.
    pub text: String,
    align: Option<char>,
    plus: bool,
    zeros: bool,
    width: usize,
    commas: bool,
    places: Option<usize>,
    style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Style {
    #[default]
    Plain,
    Fixed,
    Exponent,
    /// With an exponent that is a multiple of three.
    Engineering,
    /// To so many significant digits.
    General,
    Percent,
    Radix {
        radix: u8,
        upper: bool,
    },
}

impl Format {
    pub const GRAMMAR: &str = "a format is [<^>][+][0][width][,][.places][f|e|g|n|%|x|X|b|o], such as `>10,.2`; x, b and \
        o take no places or commas, and `<` and `^` no `0`";

    pub fn significant(digits: usize) -> Self {
        Self { places: Some(digits), style: Style::General, ..Self::default() }
    }

    pub fn places(places: usize) -> Self {
        Self { places: Some(places), style: Style::Fixed, ..Self::default() }
    }

    pub fn without_width(&self) -> Self {
        Self { width: 0, ..self.clone() }
    }

    /// The number times a power of ten, to fixed places; with none, as it is printed.
    fn shifted(&self, number: &Number, tens: i64, context: &Context) -> Result<String> {
        let style = if self.places.is_some() { Style::Fixed } else { Style::Plain };
        let scale = Number::Int(10).power(&Number::Int(tens), context)?;
        Self { style, ..self.clone() }.unpadded(&number.multiply(&scale, context)?, context)
    }

    fn engineering(&self, number: &Number, context: &Context) -> Result<String> {
        let mut exponent =
            number.significant(context.precision() as usize, context)?.exponent.div_euclid(3) * 3;
        let mut text = self.shifted(number, -exponent, context)?;
        // Rounding can carry 999.96 up to 1000.0.
        if text.trim_start_matches('-').starts_with("1000") {
            exponent += 3;
            text = self.shifted(number, -exponent, context)?;
        }
        Ok(format!("{text}e{exponent}"))
    }

    pub fn parse(text: &str) -> Option<Self> {
        fn take(rest: &mut &str, choices: &str) -> Option<char> {
            let first = rest.chars().next().filter(|&first| choices.contains(first))?;
            *rest = &rest[1..];
            Some(first)
        }
        fn count(rest: &mut &str) -> Option<usize> {
            let mut total = None;
            while let Some(digit) = take(rest, "0123456789") {
                total = Some(
                    total
                        .unwrap_or(0_usize)
                        .saturating_mul(10)
                        .saturating_add(digit as usize - '0' as usize),
                );
            }
            total
        }
        let rest = &mut &*text;
        let align = take(rest, "<^>");
        let plus = take(rest, "+").is_some();
        // Zeros after a number would change it.
        let zeros = take(rest, "0").is_some();
        if zeros && matches!(align, Some('<' | '^')) {
            return None;
        }
        let width = count(rest).unwrap_or(0);
        let commas = take(rest, ",").is_some();
        let places = if take(rest, ".").is_some() { Some(count(rest)?) } else { None };
        let radix =
            |radix, upper| (places.is_none() && !commas).then_some(Style::Radix { radix, upper });
        let style = match take(rest, "fegn%xXbo") {
            None if places.is_none() => Style::Plain,
            None | Some('f') => Style::Fixed,
            Some('e') => Style::Exponent,
            Some('g') => (places != Some(0)).then_some(Style::General)?,
            Some('n') => Style::Engineering,
            Some('%') => Style::Percent,
            Some('b') => radix(2, false)?,
            Some('o') => radix(8, false)?,
            Some(letter) => radix(16, letter == 'X')?,
        };
        rest.is_empty().then(|| Self {
            text: text.to_owned(),
            align,
            plus,
            zeros,
            width,
            commas,
            places,
            style,
        })
    }

    /// Whether the format makes sense only for a number.
    pub fn is_numeric(&self) -> bool {
        self.plus || self.zeros || self.commas || self.style != Style::Plain
    }

    pub fn number(&self, number: &Number, context: &Context) -> Result<String> {
        Limit::String.check(self.width, limits::STRING_BYTES)?;
        crate::base::memory::claim(2 * self.width)?;
        check_size(self.places.unwrap_or(0) as f64 * LOG2_10)?;
        let signed = self.unpadded(number, context)?;
        if !(self.plus || self.zeros || self.commas) {
            return if self.width == 0 { Ok(signed) } else { self.pad(&signed, '>') };
        }
        let body = signed.trim_start_matches('-');
        let sign = if body.len() < signed.len() {
            "-"
        } else if self.plus {
            "+"
        } else {
            ""
        };
        let is_radix = matches!(self.style, Style::Radix { .. });
        let (whole, rest) =
            body.split_at(body.find(['.', 'e', '%']).filter(|_| !is_radix).unwrap_or(body.len()));
        let room = if self.zeros { self.width.saturating_sub(sign.len() + rest.len()) } else { 0 };
        let digits =
            whole.len().max(if self.commas { room - room.saturating_sub(1) / 4 } else { room });
        let mut text = sign.to_owned();
        for (index, digit) in
            std::iter::repeat_n('0', digits - whole.len()).chain(whole.chars()).enumerate()
        {
            if self.commas && index > 0 && (digits - index) % 3 == 0 {
                text.push(',');
            }
            text.push(digit);
        }
        self.pad(&(text + rest), '>')
    }

    fn unpadded(&self, number: &Number, context: &Context) -> Result<String> {
        let mut text = String::new();
        // With no count, `f` and `e` give six places, as they do in C.
        let places = self.places.unwrap_or(6);
        match self.style {
            Style::Plain => number.write(&mut text, context)?,
            Style::Radix { radix, upper: false } => text = number.to_radix(radix, "", context)?,
            Style::Radix { radix, upper: true } => {
                text = number.to_radix(radix, "", context)?.to_uppercase()
            }
            Style::Percent => text = self.shifted(number, 2, context)? + "%",
            Style::Engineering => text = self.engineering(number, context)?,
            Style::General => {
                context.checks.count_output();
                let mut scientific = number.significant(places, context)?;
                scientific.digits.truncate(scientific.digits.trim_end_matches('0').len().max(1));
                text.push_str(if scientific.is_negative { "-" } else { "" });
                match scientific.exponent {
                    -5..15 => scientific.write_plain(&mut text),
                    _ => scientific.write_with_exponent(&mut text),
                }
            }
            Style::Exponent => {
                context.checks.count_output();
                let scientific = number.significant(places + 1, context)?;
                text.push_str(if scientific.is_negative { "-" } else { "" });
                scientific.write_with_exponent(&mut text);
            }
            Style::Fixed => {
                context.checks.count_output();
                let units = number.units(places as i64, Rounding::Nearest, context)?;
                write_integer(&mut text, &units, &context.budget)?;
                let sign = usize::from(text.starts_with('-'));
                text.insert_str(sign, &"0".repeat((sign + places + 1).saturating_sub(text.len())));
                if places > 0 {
                    text.insert(text.len() - places, '.');
                }
            }
        }
        Ok(text)
    }

    /// Pads to the width, in terminal columns.
    pub fn pad(&self, text: &str, default_align: char) -> Result<String> {
        Limit::String.check(self.width, limits::STRING_BYTES)?;
        crate::base::memory::claim(2 * self.width)?;
        let spare = self.width.saturating_sub(text.width());
        let before = match self.align.unwrap_or(default_align) {
            '<' => 0,
            '^' => spare / 2,
            _ => spare,
        };
        let (mut padded, spaces) =
            (String::with_capacity(text.len() + spare), |count| std::iter::repeat_n(' ', count));
        padded.extend(spaces(before));
        padded.push_str(text);
        padded.extend(spaces(spare - before));
        Ok(padded)
    }
}

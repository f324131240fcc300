//! Numbers as they are displayed: plain decimal text that another program can read.

use std::thread;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use super::checked::Decision;
use super::{Context, Number, NumberError, Result, Rounding};
use crate::base::Budget;

/// Until a precision is set, a decimal that ends within this many digits is shown whole.
const WHOLE_DECIMAL_DIGITS: usize = 40;

/// A number as `d.ddd × 10^exponent`.
pub(super) struct Scientific {
    pub is_negative: bool,
    pub digits: String,
    pub exponent: i64,
}

impl Number {
    pub fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        context.checks.count_output();
        if let Self::Int(n) = self {
            out.push_str(itoa::Buffer::new().format(*n));
        } else if let Ok(integer) = self.integer() {
            write_integer(out, &integer, &context.budget)?;
        } else {
            let (mut scientific, is_rounded) = self.shown_digits(context)?;
            scientific.digits.truncate(scientific.digits.trim_end_matches('0').len().max(1));
            let is_large =
                is_rounded && scientific.exponent >= i64::from(self.digits_to_show(context));
            out.push_str(if scientific.is_negative { "-" } else { "" });
            if is_large || scientific.exponent < -7 {
                scientific.write_with_exponent(out)
            } else {
                scientific.write_plain(out)
            }
        }
        Ok(())
    }

    /// For another program to read: every digit of a decimal that ends, however many there are.
    pub fn write_in_full(&self, out: &mut String, context: &Context) -> Result<()> {
        match (!self.is_integer()).then(|| self.whole_decimal(usize::MAX / 4)).flatten() {
            Some(scientific) => {
                out.push_str(if scientific.is_negative { "-" } else { "" });
                scientific.write_plain(out);
                Ok(())
            }
            None => self.write(out, context),
        }
    }

    pub fn to_text(&self, context: &Context) -> Result<String> {
        let mut text = String::new();
        self.write(&mut text, context).map(|()| text)
    }

    /// Whether the displayed text is the number's exact value.
    pub fn is_shown_exactly(&self, context: &Context) -> bool {
        self.is_integer()
            || (self.is_exact()
                && self.shown_digits(context).is_ok_and(|(_, is_rounded)| !is_rounded))
    }

    /// An exact number as `3/4`, or as `3` if it is whole.
    pub fn to_fraction_text(&self, context: &Context) -> Result<String> {
        self.spoil_trace();
        let (above, below) = self.parts().ok_or(NumberError::Domain(
            "a float is approximate, so it has no exact fraction; `round` it first",
        ))?;
        if self.is_integer() {
            above.to_text(context)
        } else {
            Ok(format!("{}/{}", above.to_text(context)?, below.to_text(context)?))
        }
    }

    /// Like [`Self::to_text`], but a fraction that would be rounded is written `7/3`.
    pub fn to_exact_text(&self, context: &Context) -> Result<String> {
        if self.is_exact() && !self.is_shown_exactly(context) {
            self.to_fraction_text(context)
        } else {
            self.to_text(context)
        }
    }

    fn digits_to_show(&self, context: &Context) -> u32 {
        context.precision().min(self.float_digits().unwrap_or(u32::MAX))
    }

    /// The digits to display, and whether they are rounded.
    fn shown_digits(&self, context: &Context) -> Result<(Scientific, bool)> {
        let most =
            context.chosen_precision.get().map_or(WHOLE_DECIMAL_DIGITS, |digits| digits as usize);
        Ok(match self.whole_decimal(most) {
            Some(scientific) => (scientific, false),
            None => (self.significant(self.digits_to_show(context) as usize, context)?, true),
        })
    }

    /// All the digits of a fraction whose decimal ends within `most` significant ones.
    fn whole_decimal(&self, most: usize) -> Option<Scientific> {
        let fraction = self.fraction()?;
        let mut rest = fraction.denominator().clone();
        let twos = rest.trailing_zeros()?;
        rest >>= twos;
        let places = twos.max(rest.remove_word(5)?);
        if !rest.is_one() {
            return None;
        }
        let units = self.scaled(places as i64, Rounding::Nearest).unsigned_abs();
        let digits = (units.bit_len() <= 4 * most)
            .then(|| units.to_string())
            .filter(|digits| digits.len() <= most)?;
        let exponent = digits.len() as i64 - 1 - places as i64;
        Some(Scientific { is_negative: self.is_negative(), digits, exponent })
    }

    /// The number rounded to `count` significant digits.
    pub(super) fn significant(&self, count: usize, context: &Context) -> Result<Scientific> {
        let (units, places) = match self {
            Self::Checked(checked) => match checked.leading_digits(count, context)? {
                Decision::Made(digits) => digits,
                Decision::Equals(exact) => return exact.significant(count, context),
                Decision::GaveUp => return self.stored().significant(count, context),
            },
            _ if self.is_zero() => {
                return Ok(Scientific {
                    is_negative: false,
                    digits: "0".repeat(count),
                    exponent: 0,
                });
            }
            _ => {
                self.require_digits(count as i64)?;
                let places = count as i64 - 1 - self.decimal_exponent();
                (self.scaled(places, Rounding::Nearest), places)
            }
        };
        let (sign, magnitude) = units.into_parts();
        let mut digits = String::new();
        write_digits(&mut digits, &magnitude, &context.budget)?;
        // Rounding 9.99 up gives one digit more.
        let exponent = digits.len() as i64 - 1 - places;
        digits.truncate(count);
        Ok(Scientific { is_negative: sign == Sign::Negative, digits, exponent })
    }

    /// A fraction in a base in which its digits end.
    fn fraction_to_radix(&self, radix: u8, prefix: &str, context: &Context) -> Result<String> {
        let places = self.exact_fraction().denominator().bit_len();
        let scale = Self::Int(radix.into()).power(&Self::Int(places as i64), context)?;
        let units = self.abs_stored().multiply(&scale, context)?;
        if !units.is_integer() {
            return Err(NumberError::Domain(
                "expected an integer, or a fraction whose digits end in this base",
            ));
        }
        let mut digits = units.to_radix(radix, "", context)?;
        digits.insert_str(0, &"0".repeat((places + 1).saturating_sub(digits.len())));
        digits.insert(digits.len() - places, '.');
        Ok([if self.is_negative() { "-" } else { "" }, prefix, digits.trim_end_matches('0')]
            .concat())
    }

    /// An exact number in a base from 2 to 36, with its sign before the prefix.
    pub fn to_radix(&self, radix: u8, prefix: &str, context: &Context) -> Result<String> {
        if self.is_exact() && !self.is_integer() {
            return self.fraction_to_radix(radix, prefix, context);
        }
        let magnitude = (&*self.integer()?).unsigned_abs();
        let sign = if self.is_negative() { "-" } else { "" };
        let digits = context.budget.await_work(magnitude.bit_len(), || {
            let magnitude = magnitude.clone();
            move || magnitude.in_radix(radix).to_string()
        })?;
        Ok([sign, prefix, &digits].concat())
    }
}

impl Scientific {
    pub fn write_with_exponent(&self, out: &mut String) {
        let (first, rest) = self.digits.split_at(1);
        out.extend([
            first,
            if rest.is_empty() { "" } else { "." },
            rest,
            "e",
            itoa::Buffer::new().format(self.exponent),
        ]);
    }

    pub fn write_plain(&self, out: &mut String) {
        let Ok(last_whole) = usize::try_from(self.exponent) else {
            out.extend(["0.", &"0".repeat((-1 - self.exponent) as usize), &self.digits]);
            return;
        };
        match self.digits.split_at_checked(last_whole + 1) {
            Some((whole, rest)) if !rest.is_empty() => out.extend([whole, ".", rest]),
            _ => {
                out.extend([self.digits.as_str(), &"0".repeat(last_whole + 1 - self.digits.len())])
            }
        }
    }
}

pub(super) fn write_integer(out: &mut String, integer: &IBig, budget: &Budget) -> Result<()> {
    if integer.sign() == Sign::Negative {
        out.push('-');
    }
    write_digits(out, &integer.unsigned_abs(), budget)
}

fn write_digits(out: &mut String, magnitude: &UBig, budget: &Budget) -> Result<()> {
    budget.spend(magnitude.bit_len() / 64)?;
    out.push_str(&budget.await_work(magnitude.bit_len(), || {
        let magnitude = magnitude.clone();
        move || decimal_digits(magnitude)
    })?);
    Ok(())
}

/// A long number is cut in two at a power of ten, and each half is written on a core of its own.
fn decimal_digits(magnitude: UBig) -> String {
    if magnitude.bit_len() < 1 << 16 {
        return magnitude.to_string();
    }
    // A bit is 0.301 digits. Dividing by 10^k is shifting by k and dividing by the shorter 5^k.
    let places = magnitude.bit_len() / 20 * 3;
    let (last_bits, rest) = magnitude.split_bits(places);
    let (front, rest) = rest.div_rem(UBig::from(5_u8).pow(places));
    let back = rest << places | last_bits;
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, || back.to_string());
        let front = front.to_string();
        let back = helper.ok().and_then(|it| it.join().ok()).unwrap_or_else(|| back.to_string());
        front + &"0".repeat(places - back.len()) + &back
    })
}

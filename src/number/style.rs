//! Other ways to show a number: `0xff`, `3/8`, `37.5%` and `1:30`.

use super::{Context, Number, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Decimal,
    Radix(u8),
    Fraction,
    Percent,
    /// In sixtieths, with this many colons.
    Clock(u8),
}

impl Style {
    pub fn show(self, number: &Number, context: &Context) -> Result<String> {
        match self {
            Self::Decimal => number.to_text(context),
            Self::Radix(16) => number.to_radix(16, "0x", context),
            Self::Radix(8) => number.to_radix(8, "0o", context),
            Self::Radix(_) => number.to_radix(2, "0b", context),
            Self::Fraction => number.to_fraction_text(context),
            Self::Percent => {
                Ok(number.multiply(&Number::Int(100), context)?.to_text(context)? + "%")
            }
            Self::Clock(_) if number.sign(context)? < 0 => {
                Ok(format!("-{}", self.show(&number.negate(context)?, context)?))
            }
            Self::Clock(colons) => {
                let (mut text, mut rest) = (String::new(), number.clone());
                for field in 0..=colons {
                    let is_padded = field > 0 && rest.compare(&Number::Int(10), context)?.is_lt();
                    text.push_str(if is_padded { "0" } else { "" });
                    if field == colons {
                        break;
                    }
                    let (whole, part) = rest.floor_divide(&Number::Int(1), context)?;
                    text += &(whole.to_text(context)? + ":");
                    rest = part.multiply(&Number::Int(60), context)?;
                }
                Ok(text + &rest.to_text(context)?)
            }
        }
    }
}

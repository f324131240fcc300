//! Slopes. With checked floats a step can be as small as we like, since nothing is lost in the subtraction.

use super::{Sampler, checked, size};
use crate::number::real::Real;
use crate::number::{Number, NumberError, Result};

impl Sampler<'_> {
    /// The slopes of the chords to a step of `2^power` on the left, and on the right.
    fn chords(&mut self, x: &Number, power: i64) -> Result<[Real; 2]> {
        let mut chord = |side: i64| {
            let mut at = |step: &Real| {
                let y = self.call(|context| x.add(&checked(step, context)?, context))?;
                y.ok_or(NumberError::Unsettled("no slope was found, since the function has no value at or just beside the point"))
            };
            let (here, there) = (at(&Real::from(0))?, at(&Real::from(side).scale(power))?);
            if self.is_plain {
                return Err(NumberError::Unsettled(
                    "the digits of a slope cannot be found from plain floats; leave `float` out of the function",
                ));
            }
            let rise = there
                .subtract(&here, self.context)?
                .approximation(self.bits() + 2 * power.unsigned_abs() as usize, self.context)?;
            Ok(rise.scale(-power).times_sign(side))
        };
        Ok([chord(-1)?, chord(1)?])
    }

    pub fn slope(&mut self, x: &Number) -> Result {
        let (bits, scale) = (self.bits() as i64, x.real(53).top().min(0));
        let agree = |a: &Real, b: &Real| size(&a.subtract(b, 64)) <= size(a) - bits as f64;
        let mut before = self.chords(x, scale - bits - 16)?;
        let mut vanishes = true;
        for times in [2, 4, 8] {
            let now = self.chords(x, scale - times * (bits + 16))?;
            if agree(&now[0], &now[1]) && agree(&now[0], &before[0]) && !now[0].is_zero() {
                return self.answer(&now[0]);
            }
            vanishes &=
                now.iter().zip(&before).all(|(now, before)| size(now) <= size(before) - 8.0);
            before = now;
        }
        if vanishes {
            return Ok(Number::Int(0));
        }
        Err(NumberError::Unsettled(
            "no slope was found: the function seems to have a corner, a jump or an upright tangent",
        ))
    }
}

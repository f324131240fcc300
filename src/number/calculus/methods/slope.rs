//! Slopes. Away from any guard's border, a slope is one pass over the tape. On a border, the series
//! on each side give the slopes of the chords, and those must have one limit.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::GUARD;
use crate::number::calculus::arithmetic::{Arithmetic, Exact, Limit, Pass, Point, Range, Ranges};
use crate::number::calculus::curve::{Curve, common};
use crate::number::calculus::piece::{End, Piece};
use crate::number::calculus::tape::Id;
use crate::number::calculus::{Obstacle, OrRough, Outcome, Verdict, work_done};
use crate::number::{Context, Number};

impl Curve<'_> {
    pub fn slope(&self, x: &Number, context: &Context) -> Outcome<Number> {
        for bits in [0, 512] {
            // Around the place, and not only at it.
            let point = Point::of(x, bits);
            let margin = Point::up_to(point.upper().max(-1000.0) - bits.max(90) as f64);
            let mut pass = Pass::new(self, Ranges(bits), Range::around(&(point + margin)))?;
            if let Some(branch) = self.leaves(&mut pass).or_rough()?.as_deref().and_then(common) {
                let id = branch.ok_or(Verdict::NoValueBeside)?;
                return self.value_at(self.slope_of(id)?, x, context);
            }
        }
        let mut here = self.exactly_at(x)?;
        let id = self.leaves(&mut here)?[0].value.ok_or(Verdict::NoValueBeside)?;
        let value = here.value(id)?;
        let [right, left] = [self.chords(x, &value, 0)?, self.chords(x, &value, 1)?];
        let exact = Exact(self.tape());
        // The chords on the left run backwards, so the two cancel.
        match exact.signs(&exact.add(&right, &left)?)?[0].is_eq() {
            true => Ok(right),
            false => Err(Verdict::Corner.into()),
        }
    }

    fn value_at(&self, id: Id, x: &Number, context: &Context) -> Outcome<Number> {
        if let Some(number) = self.exactly_at(x)?.value(id).or_rough()? {
            return Ok(number);
        }
        let (x, before) = (x.clone(), work_done());
        let again = move |curve: &Curve<'_>, goal| {
            curve.at(Point::of(&x, goal + GUARD), goal + GUARD)?.value(id)
        };
        let first = again(self, super::FIRST_GOAL)?;
        self.answer(first, work_done() - before, again, context)
    }

    /// The limit of the rise over the distance, in a piece that has the place as one of its ends.
    fn chords(&self, x: &Number, value: &Number, side: usize) -> Outcome<Number> {
        let exact = Exact(self.tape());
        let below = exact.multiply(value, &Number::Int(-1))?;
        for bits in [8, 64, 1000] {
            let step = RBig::from_parts(IBig::from(1 - 2 * side as i8), UBig::ONE << bits);
            let mut ends = [x.clone(), exact.add(x, &step.into())?].map(End::At);
            ends.rotate_left(side);
            let limit = self.towards(&Piece::new(ends, 0, 0), (side, 0), |pass| {
                let branch = common(&self.leaves(pass)?).ok_or(Obstacle::Rough)?;
                let series = pass.value(branch.ok_or(Verdict::NoValueBeside)?)?;
                let edge = &pass.arithmetic;
                edge.limit(&edge.add(&series, &edge.constant(&below)?)?.times_w())
            });
            match limit.or_rough()? {
                Some(Limit::Finite(slope)) => return Ok(slope),
                Some(Limit::Infinite(_)) => return Err(Verdict::Corner.into()),
                None => {}
            }
        }
        Err(Obstacle::Rough)
    }
}

//! The zeros of one smooth node inside one piece.

use std::cmp::Ordering::Equal;

use super::{FIRST_GOAL, GUARD};
use crate::number::calculus::arithmetic::{Pass, Point, Points, QUICK, Range, Ranges};
use crate::number::calculus::curve::Curve;
use crate::number::calculus::piece::{End, MOST_BITS, Piece, landmarks};
use crate::number::calculus::tape::Id;
use crate::number::calculus::{Obstacle, OrRough, Outcome, work_done};
use crate::number::{Context, Number};

/// A zero of a node whose slope is not zero anywhere in a range.
#[derive(Clone)]
pub(super) struct Zero {
    id: Id,
    pub range: Range,
    pub exact: Option<Number>,
    /// What it took to narrow the range.
    effort: u64,
}

/// One piece under examination.
pub(super) struct Search<'a> {
    curve: &'a Curve<'a>,
    piece: &'a Piece,
    pub ranges: Pass<'a, Ranges>,
    /// The pass at the middle, and the distances from there.
    middle: Option<(Pass<'a, Points>, Range)>,
    /// Whether rounding has hidden a value, so that the halves need more bits.
    pub is_blurred: bool,
    pub tries_only_fractions: bool,
}

impl<'a> Search<'a> {
    pub fn new(curve: &'a Curve<'a>, piece: &'a Piece) -> Outcome<Self> {
        let ranges = curve.over(piece)?;
        Ok(Self {
            curve,
            piece,
            ranges,
            middle: None,
            is_blurred: false,
            tries_only_fractions: false,
        })
    }

    /// The one zero strictly inside the piece, if there is one. It is rough if there may be more.
    pub fn zero(&mut self, id: Id) -> Outcome<Option<Zero>> {
        let mut found = None;
        for factor in self.curve.tape().factors(id) {
            if let Some(zero) = self.zero_of_factor(factor)?
                && found.replace(zero).is_some()
            {
                return Err(Obstacle::Rough);
            }
        }
        found.map(|zero| self.curve.recognise(zero, self.tries_only_fractions)).transpose()
    }

    fn zero_of_factor(&mut self, id: Id) -> Outcome<Option<Zero>> {
        let (curve, piece) = (self.curve, self.piece);
        match self.ranges.excludes_zero(id).or_rough()? {
            Some(true) => return Ok(None),
            Some(false) => {}
            None if piece.cuts % 8 == 7 => {
                curve.check_prospects(Some(id), piece).and(Err(Obstacle::Rough))?
            }
            None => return Err(Obstacle::Rough),
        }
        let sign_at = |side: usize| match piece.ends[side].number() {
            Some(end) => curve.sign_at(id, end, piece.bits).or_rough(),
            None => Ok(None),
        };
        // Higher slopes cost more, and help only on narrow pieces.
        let depth = (piece.cuts / 6).min(3);
        let slope = curve.slope_of(id).and_then(|slope| self.tight(slope, depth)).or_rough()?;
        let signs = match slope.as_ref().filter(|_| piece.is_finite()) {
            Some(slope) if !slope.excludes_zero() && self.centred(id, slope)?.excludes_zero() => {
                return Ok(None);
            }
            _ => [sign_at(0)?, sign_at(1)?],
        };
        if let ([Some(first), Some(last)], true) =
            (signs, slope.is_some_and(|it| it.excludes_zero()))
        {
            let zero = Zero { id, range: piece.range.clone(), exact: None, effort: 0 };
            return Ok((first != Equal && last == first.reverse()).then_some(zero));
        }
        // At an end where it is zero or has no value, the series shows whether it has one sign.
        for side in (0..2).filter(|&side| signs[side].is_none_or(|sign| sign == Equal)) {
            let is_clear = curve.towards(piece, (side, 0), |pass| {
                pass.excludes_zero(id)?.then_some(()).ok_or(Obstacle::Rough)
            });
            if is_clear.or_rough()?.is_some() {
                return Ok(None);
            }
        }
        Err(Obstacle::Rough)
    }

    /// Whether a node is zero at neither end.
    pub fn has_plain_ends(&self, id: Id) -> bool {
        let sign = |end: &End| self.curve.sign_at(id, end.number()?, self.piece.bits).ok();
        self.piece.ends.iter().all(|end| sign(end).is_some_and(|sign| sign != Equal))
    }

    /// The values of a node, narrowed with the help of so many of its slopes.
    pub fn tight(&mut self, id: Id, depth: usize) -> Outcome<Range> {
        let plain = self.ranges.value(id)?;
        if depth == 0 || plain.excludes_zero() || !self.piece.is_finite() {
            return Ok(plain);
        }
        let slope = self.tight(self.curve.slope_of(id)?, depth - 1)?;
        Ok(plain.meet(self.centred(id, &slope)?))
    }

    /// The value at the middle, plus the most that the slope can add to it.
    fn centred(&mut self, id: Id, slope: &Range) -> Outcome<Range> {
        let (pass, offsets) = match &mut self.middle {
            Some(known) => known,
            missing => {
                let (middle, _) = self.piece.middle_and_half(self.piece.bits)?;
                let offsets = self.piece.range.clone() - Range::around(&middle);
                missing.insert((self.curve.at(middle, self.piece.bits)?, offsets))
            }
        };
        let value = pass.value(id).or_rough()?.unwrap_or_else(Point::unknown);
        // The middle may just happen to be a root, so this is not heeded every time.
        self.is_blurred |= value.sign().is_none() && self.piece.cuts % 4 == 3;
        Ok(Range::around(&value) + slope.clone() * offsets.clone())
    }
}

impl Curve<'_> {
    /// Newton's method on a range, which at least halves it each time, and never loses the zero.
    pub(super) fn narrowed(&self, zero: &Zero, goal: usize) -> Outcome<Range> {
        if let Some(exact) = &zero.exact {
            return Ok(Range::of(exact, goal + GUARD));
        }
        let (slope, mut range, mut extra) = (self.slope_of(zero.id)?, zero.range.clone(), 0);
        // How uncertain the value was when more bits were last taken.
        let mut noise = f64::INFINITY;
        loop {
            let known = (range.upper() - range.width()).clamp(0.0, 1e9) as usize;
            if known >= goal || range.width() == f64::NEG_INFINITY || extra > MOST_BITS {
                return Ok(range);
            }
            // Each step doubles the bits that are known, and the slope needs only the old ones.
            let bits = (goal + GUARD).min(QUICK.max(2 * known + GUARD)) + extra;
            let slope_bits = known.min(goal - known) + GUARD + extra;
            let middle = range.point().middle().with_bits(bits);
            let Some(value) = self.at(middle.clone(), bits)?.value(zero.id).or_rough()? else {
                extra = 2 * extra + 64;
                continue;
            };
            let ends =
                [&range.low, &range.high].map(|end| Some(end.as_ref()?.with_bits(slope_bits)));
            let [low, high] = ends;
            let slopes =
                Pass::new(self, Ranges(slope_bits), Range::new(low, high))?.value(slope)?;
            let next = Range::around(&middle) - Range::around(&value) * slopes.inverse();
            let next = next.meet(range.clone());
            if next.width() > range.width() - 0.5 {
                // More bits do not help if a constant is not known any better.
                if value.radius() > noise - 8.0 {
                    return Ok(next);
                }
                (extra, noise) = (2 * extra + 64, value.radius());
            }
            range = next;
        }
    }

    /// Narrows a zero, and finds out whether it is a simple number.
    fn recognise(&self, mut zero: Zero, only_fractions: bool) -> Outcome<Zero> {
        let (tape, id, before) = (self.tape(), zero.id, work_done());
        let is_zero = |x: &Number| match self.exactly_at(x)?.signs(id).or_rough()? {
            Some([Equal, _]) => Outcome::Ok(true),
            _ => Ok(false),
        };
        let straight = self.slope_of(id).ok().filter(|&slope| tape.as_constant(slope).is_some());
        if let Some(slope) = straight {
            let at_zero = tape.substitute(id, self.variable, tape.int(0));
            zero.exact = tape.as_constant(tape.negate(tape.divide(at_zero, slope)));
        } else if zero.range.signs()[0].is_lt() && !zero.range.excludes_zero() {
            let is_inside = zero.range.signs()[1].is_gt();
            zero.exact = (is_inside && is_zero(&Number::Int(0))?).then_some(Number::Int(0));
        }
        let piece = std::mem::replace(&mut zero.range, Range::ALL);
        zero.range = self.narrowed(&Zero { range: piece.clone(), ..zero.clone() }, FIRST_GOAL)?;
        zero.effort = work_done() - before;
        let is_inside = |it: &Range| {
            let [low, high] =
                [&piece.low, &piece.high].map(|end| Range::new(end.clone(), end.clone()));
            low.is_below(it) && it.is_below(&high)
        };
        if zero.exact.is_none() {
            for x in
                landmarks(&zero.range, tape, only_fractions).filter(|x| is_inside(&Range::of(x, 0)))
            {
                if is_zero(&x)? {
                    return Ok(Zero { exact: Some(x), range: zero.range.clone(), ..zero });
                }
            }
        }
        Ok(zero)
    }

    pub(super) fn number_of(&self, zero: Zero, context: &Context) -> Outcome<Number> {
        if let Some(exact) = zero.exact {
            return Ok(exact);
        }
        let (first, effort) = (zero.range.point(), zero.effort);
        let again = move |curve: &Curve<'_>, goal| Ok(curve.narrowed(&zero, goal)?.point());
        self.answer(first, effort, again, context)
    }
}

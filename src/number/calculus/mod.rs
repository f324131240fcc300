//! Roots, integrals, slopes and extremes that are proved.
//!
//! ```text
//! x => exp(-x^2)  ──tracer──▶  tape  ──arithmetic──▶  bounds on a piece  ──methods──▶  a checked number
//!        └──────────────────── sampling, where that fails ───────────────────────────▶  a float, and a note
//! ```
//!
//! Start with [`Problem`], then `tracer`, `tape` and `methods/integral.rs`.
//!
//! `arithmetic`, `curve` and `piece` form a circle, since a function may hold an integral of another.
//!
//! # Invariants
//!
//! - Whatever an arithmetic gives holds the true value. So a poor bound costs time, and never truth.
//! - An answer that is not proved comes with a note, and a [`Verdict`] is always proved.
//! - Work is counted, and never timed, so a script always gets the same notes.

mod arithmetic;
mod curve;
mod lowering;
mod methods;
mod piece;
mod sampling;
mod tape;
mod tracer;

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use curve::Curve;
pub(crate) use piece::End;
use sampling::Sampler;
pub(crate) use tracer::Traced;
use tracer::Tracer;

use super::{Context, Doubt, Kind, Number, NumberError, Result};

/// Calls the function, which gives `None` where it has no value.
pub(crate) type Call<'a> = &'a dyn Fn(Number) -> Result<Option<Number>>;

/// What has been proved in place of an answer. Each place is only for the message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Diverges(f64),
    NoValueOnPart(f64),
    NoValueBeside,
    NoValueAnywhere,
    NoRoot,
    Flat(f64),
    Corner,
    NoExtreme(f64),
}

/// Why a proof does not go on.
#[derive(Debug)]
enum Obstacle {
    /// This way of looking says nothing about this piece.
    Rough,
    /// It has been given up, perhaps because of one place.
    Unproved(Option<f64>),
    Untraceable,
    Verdict(Verdict),
    Error(NumberError),
}

type Outcome<T> = std::result::Result<T, Obstacle>;

impl From<NumberError> for Obstacle {
    fn from(error: NumberError) -> Self {
        Self::Error(error)
    }
}

impl From<Verdict> for Obstacle {
    fn from(verdict: Verdict) -> Self {
        Self::Verdict(verdict)
    }
}

impl Obstacle {
    fn near(self, place: f64) -> Self {
        match self {
            Self::Rough | Self::Unproved(None) => Self::Unproved(Some(place)),
            other => other,
        }
    }
}

trait OrRough<T> {
    /// `None` in place of [`Obstacle::Rough`], so that another way can be tried.
    fn or_rough(self) -> Outcome<Option<T>>;
}

impl<T> OrRough<T> for Outcome<T> {
    fn or_rough(self) -> Outcome<Option<T>> {
        match self {
            Err(Obstacle::Rough) => Ok(None),
            other => other.map(Some),
        }
    }
}

thread_local! {
    /// One unit is about a nanosecond. It is here so that sums of balls need no context.
    static WORK: Cell<u64> = const { Cell::new(0) };
}

pub(crate) fn spend(work: u64) {
    WORK.set(WORK.get().saturating_add(work));
}

fn work_done() -> u64 {
    WORK.get()
}

/// The work that an answer of so many bits may take.
fn work_for(bits: usize) -> u64 {
    let times = if bits <= arithmetic::QUICK { 1.0 } else { 3.0 + (bits as f64 / 200.0).powi(3) };
    (crate::base::limits::PROOF_WORK as f64 * times).min(1e18) as u64
}

/// A question about a function.
pub(crate) struct Problem<'a> {
    call: Call<'a>,
    context: &'a Context,
    tracer: Rc<Tracer>,
}

impl<'a> Problem<'a> {
    pub fn new(call: Call<'a>, context: &'a Context) -> Self {
        Self { call, context, tracer: Tracer::new(context) }
    }

    pub fn integral(&self, ends: [End; 2]) -> Result {
        let inner = |outer: &Rc<Tracer>| match &ends {
            [End::At(from), End::At(to)] => outer.inner_integral(self.call, [from, to]),
            _ => Err(NumberError::Untraceable),
        };
        if let Some(Kind::Traced(traced)) =
            ends.iter().filter_map(End::number).find(|it| it.is_traced()).map(Number::kind)
        {
            return inner(&traced.tracer);
        }
        let (sorted, order) = self.sorted(&ends)?;
        let signed =
            |area: Number| if order.is_gt() { area.negate(self.context) } else { Ok(area) };
        match order {
            Ordering::Equal => Ok(Number::Int(0)),
            _ => match self.prove(|curve| curve.integral(sorted, self.context)) {
                Ok(area) => self.finish(signed(area)?),
                Err(_) if let Some(outer) = self.tracer.outer.take() => inner(&outer),
                Err(obstacle) => self.sample(obstacle, |sampler| sampler.integral(ends)),
            },
        }
    }

    pub fn slope(&self, x: &Number) -> Result {
        if let Kind::Traced(traced) = x.kind() {
            return traced.tracer.inner_slope(self.call, x);
        }
        let place = self.tracer.unrounded(x)?;
        match self.prove(|curve| curve.slope(&place, self.context)) {
            Ok(slope) => self.finish(slope),
            Err(_) if let Some(outer) = self.tracer.outer.take() => outer.inner_slope(self.call, x),
            Err(obstacle) => self.sample(obstacle, |sampler| sampler.slope(&place)),
        }
    }

    pub fn root_near(&self, guess: &Number) -> Result {
        let place = guess.unrounded().ok_or(NumberError::Untraceable)?;
        match self.prove(|curve| curve.root_near(&place, self.context)) {
            Ok(roots) => Ok(self.finish_roots(roots)?.remove(0)),
            Err(obstacle) => self.sample(obstacle, |sampler| sampler.root_near(guess)),
        }
    }

    pub fn all_roots(&self, ends: [End; 2]) -> Result<Vec<Number>> {
        let (ends, order) = self.sorted(&ends)?;
        match self.prove(|curve| curve.all_roots(ends.clone(), order.is_eq(), self.context)) {
            Ok(roots) => self.finish_roots(roots),
            Err(obstacle) => self.sample(obstacle, |sampler| sampler.all_roots(&ends)),
        }
    }

    pub fn lowest_place(&self, ends: [End; 2]) -> Result {
        let (ends, order) = self.sorted(&ends)?;
        match self.prove(|curve| curve.lowest_place(ends.clone(), order.is_eq(), self.context)) {
            Ok(place) => self.finish(place),
            Err(obstacle) => self.sample(obstacle, |sampler| sampler.lowest_place(&ends)),
        }
    }

    /// The ends from low to high, with no plain float, and the order that they were in.
    fn sorted(&self, ends: &[End; 2]) -> Result<([End; 2], Ordering)> {
        let unrounded = |end: &End| match end {
            End::At(number) => self.tracer.unrounded(number).map(End::At),
            infinite => Ok(infinite.clone()),
        };
        let mut ends = [unrounded(&ends[0])?, unrounded(&ends[1])?];
        let order = match &ends {
            [End::At(a), End::At(b)] => a.compare(b, self.context)?,
            [End::Infinity(a), End::Infinity(b)] => a.cmp(b),
            [End::Infinity(sign), _] => sign.cmp(&0),
            [_, End::Infinity(sign)] => 0.cmp(sign),
        };
        ends.rotate_left(usize::from(order.is_gt()));
        Ok((ends, order))
    }

    fn prove<T>(&self, method: impl FnOnce(&Curve<'_>) -> Outcome<T>) -> Outcome<T> {
        let deadline = Cell::new(0);
        let curve = Curve::new(&self.tracer, Some(self.call), &self.context.budget, &deadline);
        curve.renew(0);
        method(&curve)
    }

    /// As in any arithmetic, the result is plain if an operand is.
    fn finish(&self, answer: Number) -> Result {
        let is_plain = self.tracer.is_plain.get() || self.context.checks.is_stopped();
        match answer.kind() {
            Kind::Checked(_) if is_plain => answer.nearest_float(self.context),
            Kind::Exact if is_plain && !answer.is_integer() => answer.to_float(self.context),
            _ => Ok(answer),
        }
    }

    fn finish_roots(&self, roots: methods::Roots) -> Result<Vec<Number>> {
        if let Some(place) = roots.doubt {
            self.context.checks.notes.raise(Doubt::Unsettled(place))?;
        }
        roots.all.into_iter().map(|root| self.finish(root)).collect()
    }

    fn sample<T>(
        &self,
        obstacle: Obstacle,
        method: impl FnOnce(&mut Sampler<'_>) -> Result<T>,
    ) -> Result<T> {
        let doubt = match obstacle {
            _ if self.tracer.outer.take().is_some() => return Err(NumberError::Untraceable),
            // A plain end may have been rounded past the edge of the function's domain.
            Obstacle::Verdict(Verdict::NoValueOnPart(place)) if self.tracer.is_plain.get() => {
                Doubt::Sampled(Some(place))
            }
            Obstacle::Verdict(verdict) => return Err(NumberError::Verdict(verdict)),
            Obstacle::Error(error) => return Err(error),
            Obstacle::Untraceable => Doubt::Untraceable,
            Obstacle::Rough => Doubt::Sampled(None),
            Obstacle::Unproved(place) => Doubt::Sampled(place),
        };
        let answer = method(&mut Sampler::new(self.call, self.context))?;
        self.context.checks.notes.raise(doubt).map(|()| answer)
    }
}

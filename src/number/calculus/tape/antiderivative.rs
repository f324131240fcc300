//! Integration by algebra: of polynomials, and by parts of waves.
//!
//! It makes Fourier coefficients exact. It also turns a wave that goes on for ever, such as
//! `sin(x)/x`, into one that dies away quickly enough to be bounded.

use super::{Function, Id, Node, Tape, Variable};
use crate::number::Number;

/// A wave is not integrated by parts again once its height has so many nodes.
const LONGEST: usize = 200;
const MOST_WAVES: usize = 16;
const DEEPEST: usize = 24;

/// `height × cos(phase)`, or with `sin`.
#[derive(Clone, Copy)]
struct Wave {
    height: Id,
    phase: Id,
    is_sine: bool,
}

impl Tape {
    /// The one that is 0 at 0.
    pub(super) fn polynomial_antiderivative(&self, id: Id, variable: Variable) -> Option<Id> {
        let raised = |(power, factor)| self.divide(factor, self.int(power));
        let coefficients = (1..).zip(self.coefficients(id, variable)?).map(raised);
        let coefficients: Vec<_> = [self.int(0)].into_iter().chain(coefficients).collect();
        Some(self.polynomial(&coefficients, variable))
    }

    /// For polynomials, and their products with sines and cosines of straight lines.
    pub fn antiderivative(&self, id: Id, variable: Variable) -> Option<Id> {
        let known = self.antiderivatives.borrow().get(&(id, variable)).copied();
        let closed = known.unwrap_or_else(|| {
            let degree = |id| Some(self.coefficients(id, variable)?.len() - 1);
            for wave in self.waves(id, variable, 0) {
                degree(wave.height).and(degree(wave.phase)).filter(|&degree| degree <= 1)?;
            }
            let (closed, rest) = self.by_parts(id, variable, 20)?;
            Some(self.add(closed, self.polynomial_antiderivative(rest, variable)?))
        });
        self.antiderivatives.borrow_mut().insert((id, variable), closed);
        closed
    }

    /// The phases of the waves in a node.
    pub fn phases(&self, id: Id, variable: Variable) -> Vec<Id> {
        let phases = self.waves(id, variable, 0).into_iter().map(|wave| wave.phase);
        phases.filter(|&phase| self.depends(phase, variable)).collect()
    }

    /// Two nodes: the slope of the first, plus the second, is this one wherever no phase stands still.
    pub fn by_parts(&self, id: Id, variable: Variable, times: usize) -> Option<(Id, Id)> {
        let (mut closed, mut rest) = (self.int(0), self.int(0));
        for mut wave in self.waves(id, variable, 0) {
            let rate = self.slope(wave.phase, variable).ok()?;
            for _ in 0..if self.depends(wave.phase, variable) { times } else { 0 } {
                if self.is_zero(wave.height)
                    || self.dependents(wave.height, variable).len() > LONGEST
                {
                    break;
                }
                let height = self.divide(wave.height, rate);
                wave.height = if wave.is_sine { self.negate(height) } else { height };
                wave.is_sine = !wave.is_sine;
                closed = self.add(closed, self.node_of(wave));
                wave.height = self.negate(self.slope(wave.height, variable).ok()?);
            }
            rest = self.add(rest, self.node_of(wave));
        }
        Some((closed, rest))
    }

    fn node_of(&self, Wave { height, phase, is_sine }: Wave) -> Id {
        let function = if is_sine { Function::Sin } else { Function::Cos };
        self.multiply(height, self.function(function, phase))
    }

    /// Waves that add up to a node. What is no wave has the phase 0.
    fn waves(&self, id: Id, variable: Variable, depth: usize) -> Vec<Wave> {
        let still = vec![Wave { height: id, phase: self.int(0), is_sine: false }];
        let of = |operand| self.waves(operand, variable, depth + 1);
        let is_still = |waves: &[Wave]| waves.iter().all(|wave| self.is_zero(wave.phase));
        let product = |a: &[Wave], b: &[Wave]| {
            let pairs = a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b)));
            pairs.flat_map(|(a, b)| self.product_of_waves(a, b, variable)).collect::<Vec<_>>()
        };
        crate::number::calculus::spend(200);
        let waves = match self.node(id) {
            _ if depth > DEEPEST || !self.depends(id, variable) || !self.has_wave(id, variable) => {
                return still;
            }
            Node::Function(function @ (Function::Sin | Function::Cos), phase) => {
                vec![Wave { height: self.int(1), phase, is_sine: function == Function::Sin }]
            }
            Node::Add(a, b) => [of(a), of(b)].concat(),
            Node::Multiply(a, b) => product(&of(a), &of(b)),
            Node::Positive(a) => of(a),
            Node::Power(a, exponent) if let Number::Int(count @ ..=4) = self.exponent(exponent) => {
                let base = if count > 0 { of(a) } else { return still };
                let times = |so_far: Vec<_>, _| {
                    (so_far.len() <= MOST_WAVES).then(|| product(&so_far, &base))
                };
                (1..count).try_fold(base.clone(), times).unwrap_or_default()
            }
            _ => return still,
        };
        if waves.len() > MOST_WAVES || is_still(&waves) { still } else { waves }
    }

    fn has_wave(&self, id: Id, variable: Variable) -> bool {
        let is_wave =
            |id| matches!(self.node(id), Node::Function(Function::Sin | Function::Cos, _));
        let dependents = self.dependents(id, variable);
        dependents.len() < 60 && dependents.into_iter().any(is_wave)
    }

    /// As in `2 cos(a) cos(b) = cos(a + b) + cos(a - b)`.
    fn product_of_waves(&self, a: Wave, b: Wave, variable: Variable) -> Vec<Wave> {
        let height = self.multiply(a.height, b.height);
        if let Some((_, wave)) =
            [(a, b), (b, a)].into_iter().find(|it| self.is_zero(it.0.phase) && !it.0.is_sine)
        {
            return vec![Wave { height, ..wave }];
        }
        let wave = |phase: Id, is_negative: bool| Wave {
            height: self.times(height, Number::Ratio(2, if is_negative { -1 } else { 1 })),
            phase: self
                .coefficients(phase, variable)
                .map_or(phase, |coefficients| self.polynomial(&coefficients, variable)),
            is_sine: a.is_sine != b.is_sine,
        };
        vec![
            wave(self.add(a.phase, b.phase), a.is_sine && b.is_sine),
            wave(self.subtract(a.phase, b.phase), b.is_sine && !a.is_sine),
        ]
    }
}

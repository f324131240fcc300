//! The Clenshaw–Curtis rule, which integrates the polynomial through points that crowd at the ends.

use super::size;
use crate::number::Result;
use crate::number::analysis::Analysis;
use crate::number::real::Real;

pub(super) struct Rule {
    bits: usize,
    /// From 1 down to -1.
    pub nodes: Vec<Real>,
    weights: Vec<Real>,
    /// Those of the rule on every second node.
    coarse_weights: Vec<Real>,
}

fn weights(cosines: &[&Real], analysis: Analysis<'_>) -> Result<Vec<Real>> {
    let (n, bits) = (cosines.len() - 1, analysis.bits);
    let term = |j: usize| {
        Real::from(if 2 * j == n { 1 } else { 2 }).divide(&Real::from((4 * j * j - 1) as i64), bits)
    };
    let terms: Vec<_> = (1..=n / 2).map(term).collect();
    let mut half = Vec::new();
    for k in 0..=n / 2 {
        analysis.budget.spend(0)?;
        let sum = terms.iter().zip(1..).fold(Real::from(1), |sum, (term, j)| {
            let angle = 2 * j * k % (2 * n);
            sum.subtract(&term.multiply(cosines[angle.min(2 * n - angle)], bits), bits)
        });
        half.push(sum.scale(i64::from(k > 0) - i64::from(n.ilog2())));
    }
    Ok((0..=n).map(|k| half[k.min(n - k)].clone()).collect())
}

impl Rule {
    pub fn new(analysis: Analysis<'_>) -> Result<Self> {
        let bits = analysis.bits;
        let n = (bits * 2 / 7).next_power_of_two().clamp(32, 1024);
        let (_, first) = analysis.sin_cos(&analysis.pi()?.scale(-i64::from(n.ilog2())))?;
        let mut nodes = vec![Real::from(1), first.clone()];
        for k in 2..n / 2 {
            nodes.push(nodes[k - 1].multiply(&first, bits).scale(1).subtract(&nodes[k - 2], bits));
        }
        nodes.push(Real::from(0));
        nodes.extend((0..n / 2).rev().map(|k| nodes[k].negate()).collect::<Vec<_>>());
        let every = |step| weights(&nodes.iter().step_by(step).collect::<Vec<_>>(), analysis);
        Ok(Self { bits, weights: every(1)?, coarse_weights: every(2)?, nodes })
    }

    fn dot<'a>(&self, a: impl Iterator<Item = &'a Real>, b: &[Real]) -> Real {
        a.zip(b).fold(Real::from(0), |sum, (a, b)| sum.add(&a.multiply(b, self.bits), self.bits))
    }

    /// The integral from -1 to 1, and the size of its likely error.
    pub fn apply(&self, values: &[Real]) -> (Real, f64) {
        let fine = self.dot(values.iter(), &self.weights);
        let coarse = self.dot(values.iter().step_by(2), &self.coarse_weights);
        // The two rules are blind to what is odd about the middle, so that is measured apart.
        let n = values.len() - 1;
        let signed = |(k, value): (usize, &Real)| {
            value.times_sign(if k % 2 == 0 { 1 } else { -1 }).scale(-i64::from(k % n == 0))
        };
        let odd =
            self.dot(values.iter().enumerate().map(signed).collect::<Vec<_>>().iter(), &self.nodes);
        let error = size(&fine.subtract(&coarse, 64)).max(size(&odd) - (n as f64).log2());
        (fine, error)
    }
}

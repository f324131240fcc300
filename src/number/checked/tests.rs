//! Each operation's estimate and ball must hold the value that mpmath gives.

use foldhash::HashSet;

use super::Operation;
use super::ball::Ball;
use crate::base::{Budget, Source};
use crate::number::{Context, Number};
use crate::session::{Names, Session};

#[test]
fn every_estimate_and_ball_holds_the_true_value() {
    let mut operations = HashSet::<Operation>::default();
    let rows = include_str!("../../../tests/formulas.tsv").lines().skip(1);
    for (code, truth) in rows.filter_map(|row| row.split_once('\t')?.1.split_once('\t')) {
        let mut session = Session::default();
        let source = Source::new("", format!("x = {code}"));
        let script = session.compile(&source, Names::All, false).unwrap();
        session.run(&script).unwrap();
        let Some(Number::Checked(checked)) = session.global("x").unwrap().as_number() else {
            continue;
        };
        // Fifty digits are right to 160 bits.
        let truth = Number::parse(truth, &Context::default()).unwrap().unwrap();
        let truth = Ball::rounded(truth.real(160).into_owned(), super::ball::NOTHING, 160);
        let holds = |ball: Ball| {
            let distance = ball.middle.subtract(&truth.middle, 64).log2();
            distance <= super::ball::sum(ball.radius, truth.radius)
        };
        assert!(holds(checked.estimate.get().into()), "the estimate of {code}");
        // With few bits, the radius that each operation inherits is what counts.
        for bits in [24, 64, 128, 512] {
            for recipe in checked.unfinished(|it| it.is_enclosed_at(bits)) {
                recipe.enclose(bits, &Budget::default()).unwrap();
                operations.insert(recipe.recipe.operation);
            }
            assert!(
                checked.exact.get().is_some() || holds(checked.enclosure_at(bits).ball),
                "{code} at {bits} bits"
            );
        }
    }
    // Fourteen functions, three constants and ten others: all but `tau`, `Same` and `Negate`.
    assert_eq!(operations.len(), 27, "{operations:?}");
}

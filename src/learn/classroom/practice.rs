//! Asks one problem at a time, and brings back the kind that was missed.

use super::problems::{Generator, Problem, Topic};
use super::{Key, Mark, Question, Slip};
use crate::learn::Language;
use crate::number::Context;

pub(crate) struct Practice {
    generator: Generator,
    language: Language,
    /// The topic of the last answer if it was wrong, and its slip.
    missed: Option<(Topic, Option<Slip>)>,
    pub right: usize,
    pub answered: usize,
}

pub(crate) struct Verdict {
    pub is_correct: bool,
    /// For a conversion or a value.
    pub mark: Option<Mark>,
}

impl Practice {
    pub fn new(generator: Generator, language: Language) -> Self {
        Self { generator, language, missed: None, right: 0, answered: 0 }
    }

    /// The next problem, and whether it is like one that was missed.
    pub fn next_problem(&mut self) -> Option<(Problem, bool)> {
        let again = self.missed.take().and_then(|(topic, slip)| self.generator.on(topic, slip));
        again.map(|problem| (problem, true)).or_else(|| Some((self.generator.next()?, false)))
    }

    pub fn answer(&mut self, problem: &Problem, answer: &str, context: &Context) -> Verdict {
        let mark = problem.exercise.as_ref().map(|it| it.mark(answer, self.language, context));
        let is_correct = match &mark {
            Some(mark) => mark.is_correct(),
            None => {
                let Problem { topic, step, .. } = *problem;
                let question = Question {
                    text: problem.question.clone(),
                    topic,
                    step,
                    from: None,
                    integer_division: false,
                };
                Key::new(&question, context)
                    .is_ok_and(|key| key.mark(answer, self.language, context).is_correct())
            }
        };
        let slip = mark.as_ref().and_then(|mark| mark.mistakes.first().copied());
        self.missed = (!is_correct).then_some((problem.topic, slip));
        (self.right, self.answered) = (self.right + usize::from(is_correct), self.answered + 1);
        Verdict { is_correct, mark }
    }
}

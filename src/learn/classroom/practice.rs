//! Asks one problem at a time, and brings back the kind that was missed.

use super::problems::{Generator, Problem, Topic, answer_in_words};
use super::{Mark, Slip};
use crate::base::plain_spelling;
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
        let is_correct =
            mark.as_ref().map_or_else(|| says(answer, &problem.answer), Mark::is_correct);
        let slip = mark.as_ref().and_then(|mark| mark.mistakes.first().copied());
        self.missed = (!is_correct).then_some((problem.topic, slip));
        (self.right, self.answered) = (self.right + usize::from(is_correct), self.answered + 1);
        Verdict { is_correct, mark }
    }
}

/// Whether what was typed is a count, a stack or a verdict. A verdict may also be yes or no.
fn says(typed: &str, answer: &str) -> bool {
    let bare = |text: &str| -> String {
        text.chars()
            .map(plain_spelling)
            .filter(|it| !it.is_whitespace() && !",.[]。".contains(*it))
            .collect()
    };
    let typed = bare(typed).to_lowercase();
    let synonyms: &[&str] = match answer {
        "balanced" | "possible" => &["yes", "y", "true", "是", "能", "可以", "平衡"],
        "unbalanced" | "impossible" => &[
            "no",
            "n",
            "false",
            "否",
            "不能",
            "不可以",
            "不平衡",
            "imbalanced",
            "notbalanced",
            "notpossible",
        ],
        _ => &[],
    };
    typed.trim_end_matches("calls").trim_end_matches('次') == bare(answer)
        || typed == answer_in_words(answer, Language::Chinese)
        || synonyms.contains(&&*typed)
}

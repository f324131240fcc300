//! Marks, practice and worksheets.

use super::places::Places;
use super::protocol::{Answer, Outcome, Printed, Problems, Round, Sheet, Turn, Verdict};
use crate::base::Source;
use crate::learn::classroom::practice::Practice;
use crate::learn::classroom::problems::{Generator, Topic, answer_in_words};
use crate::learn::classroom::{Exercise, Mark, Target};
use crate::learn::notation::Notation;
use crate::learn::render::worksheet::{SheetFormat, Worksheet};
use crate::learn::{Language, notation};
use crate::number::Context;

const MOST_PROBLEMS: usize = 1000;

/// With its seed and its level.
fn generator(Problems { seed, level, topic, language }: &Problems) -> (Generator, u64, usize) {
    let topics = Vec::from_iter(Topic::NAMES.iter().filter(|it| it.1 == topic).map(|it| it.0));
    let (seed, level) = (seed.parse().unwrap_or_default(), (*level).clamp(1, 3));
    (Generator::new(&topics, level, seed, (*language).into()), seed, level)
}

pub(super) fn mark(Answer { text, target, answer, language }: Answer) -> Outcome<Verdict> {
    let (language, context) = (language.into(), &Context::default());
    let target = match Notation::named(&target) {
        Some(Notation::Postfix) => Target::Postfix,
        Some(Notation::Prefix) => Target::Prefix,
        Some(Notation::Infix) => Target::Infix,
        Some(Notation::Stack) | None => Target::Value,
    };
    let source = Source::new("<question>", notation::without_sentinels(&text));
    match Exercise::new(&source.text, None, target, context) {
        Ok(it) => {
            Outcome::Done(marked(&it, it.mark(&answer, language, context), language, context))
        }
        Err(error) => Places::new("").refusal(&[error.within(&source)]),
    }
}

fn marked(exercise: &Exercise, mark: Mark, language: Language, context: &Context) -> Verdict {
    let table = exercise.table(language, context);
    let lessons = mark.mistakes.iter().map(|slip| slip.lesson(language));
    Verdict {
        correct: mark.is_correct(),
        expected: exercise.expected.clone(),
        position: mark.position,
        lessons: mark.doubt(language).into_iter().chain(lessons).collect(),
        header: table.header(language),
        rows: (0..table.rows.len()).map(|row| table.cells(row, language)).collect(),
        wrong_turn: mark.position.and_then(|_| exercise.wrong_turn(&mark, &table, context)),
        fault: language.sentences(&[&[mark.fault], mark.meaning.as_slice()].concat()),
        tokens: mark.tokens,
    }
}

/// Goes through a round again, so the page needs to keep only its seed and the answers.
pub(super) fn practice(Round { problems, answers, narrow }: Round) -> Vec<Turn> {
    let (language, context) = (problems.language.into(), &Context::default());
    let (mut generator, ..) = generator(&problems);
    generator.draws_32_bits = narrow;
    let mut practice = Practice::new(generator, language);
    let (mut answers, mut turns) = (answers.into_iter().take(MOST_PROBLEMS), Vec::new());
    while let Some((problem, again)) = practice.next_problem() {
        let (prompt, question) = (problem.prompt.clone(), problem.question.clone());
        let turn = turns.push_mut(Turn { prompt, question, again, verdict: None });
        let Some(answer) = answers.next() else { break };
        let verdict = practice.answer(&problem, &answer, context);
        turn.verdict = Some(match problem.exercise.zip(verdict.mark) {
            Some((exercise, mark)) => marked(&exercise, mark, language, context),
            None => Verdict {
                correct: verdict.is_correct,
                expected: answer_in_words(&problem.answer, language),
                tokens: vec![answer],
                header: problem.header,
                rows: problem.key,
                ..Verdict::default()
            },
        });
    }
    turns
}

pub(super) fn worksheet(Sheet { problems, count, key }: Sheet) -> Printed {
    let ((generator, seed, level), language) = (generator(&problems), problems.language.into());
    let problems: Vec<_> = generator.take(count.clamp(1, MOST_PROBLEMS)).collect();
    let sheet = Worksheet { problems, seed, level, is_key: key, language };
    Printed { count: sheet.problems.len(), html: sheet.draw(SheetFormat::Html) }
}

//! Marks, practice and worksheets.

use serde_json::{Value as Json, json};

use super::places::Places;
use super::request::Request;
use crate::base::Source;
use crate::learn::classroom::practice::Practice;
use crate::learn::classroom::problems::{Generator, Problem, Topic, answer_in_words};
use crate::learn::classroom::{Exercise, Mark, Target};
use crate::learn::notation::Notation;
use crate::learn::render::worksheet::{SheetFormat, Worksheet};
use crate::learn::{Language, notation};
use crate::number::Context;

const MOST_PROBLEMS: u64 = 1000;

/// It comes as text, since a browser's numbers have too few digits.
fn seed(request: &Request) -> u64 {
    request.text("seed").parse().unwrap_or_default()
}

fn level(request: &Request) -> usize {
    request.number("level").unwrap_or(2).clamp(1, 3) as usize
}

fn generator(request: &Request) -> Generator {
    let named = Topic::NAMES.iter().filter(|it| it.1 == request.text("topic"));
    let topics: Vec<_> = named.map(|it| it.0).collect();
    let mut generator = Generator::new(&topics, level(request), seed(request), request.language());
    generator.draws_32_bits = request.is("narrow");
    generator
}

pub(super) fn mark(request: &Request) -> Json {
    let (language, context) = (request.language(), &Context::default());
    let target = match Notation::named(request.text("target")) {
        Some(Notation::Postfix) => Target::Postfix,
        Some(Notation::Prefix) => Target::Prefix,
        Some(Notation::Infix) => Target::Infix,
        None => Target::Value,
    };
    let source = Source::new("<question>", notation::without_sentinels(request.text("text")));
    match Exercise::new(&source.text, None, target, context) {
        Ok(exercise) => {
            let mark = exercise.mark(request.text("answer"), language, context);
            marked(&exercise, &mark, language, context)
        }
        Err(error) => json!({"problems": Places::new("").problems(&[error.within(&source)])}),
    }
}

fn marked(exercise: &Exercise, mark: &Mark, language: Language, context: &Context) -> Json {
    let table = exercise.table(language, context);
    let lessons = mark.mistakes.iter().map(|slip| slip.lesson(language));
    json!({
        "correct": mark.is_correct(),
        "expected": exercise.expected,
        "tokens": mark.tokens,
        "position": mark.position,
        "fault": language.sentences(&[std::slice::from_ref(&mark.fault), mark.meaning.as_slice()].concat()),
        "lessons": mark.doubt(language).into_iter().chain(lessons).collect::<Vec<_>>(),
        "header": table.header(language),
        "rows": (0..table.rows.len()).map(|row| table.cells(row, language)).collect::<Vec<_>>(),
        "wrongTurn": mark.position.and_then(|_| exercise.wrong_turn(mark, &table, context)),
    })
}

/// Goes through a round again, so the page needs to keep only its seed and the answers.
pub(super) fn practice(request: &Request) -> Json {
    let (language, context) = (request.language(), &Context::default());
    let mut practice = Practice::new(generator(request), language);
    let (mut answers, mut turns) =
        (request.texts("answers").take(MOST_PROBLEMS as usize), Vec::new());
    while let Some((problem, is_again)) = practice.next_problem() {
        let turn = turns.push_mut(
            json!({"prompt": problem.prompt, "question": problem.question, "again": is_again}),
        );
        let Some(answer) = answers.next() else { break };
        let verdict = practice.answer(&problem, answer, context);
        let Problem { exercise, header, key, .. } = &problem;
        turn["verdict"] = match exercise.as_ref().zip(verdict.mark) {
            Some((exercise, mark)) => marked(exercise, &mark, language, context),
            None => json!({
                "correct": verdict.is_correct,
                "expected": answer_in_words(&problem.answer, language),
                "tokens": [answer],
                "lessons": [],
                "header": header,
                "rows": key,
            }),
        };
    }
    turns.into()
}

pub(super) fn worksheet(request: &Request) -> Json {
    let count = request.number("count").unwrap_or_default().clamp(1, MOST_PROBLEMS);
    let problems: Vec<_> = generator(request).take(count as usize).collect();
    let (count, is_key, language) = (problems.len(), request.is("key"), request.language());
    let sheet =
        Worksheet { problems, seed: seed(request), level: level(request), is_key, language };
    json!({"count": count, "html": sheet.draw(SheetFormat::Html)})
}

//! Marks a problem of any topic, given as a worksheet's JSON gives it.

use super::calls::calls_made;
use super::problems::{Topic, answer_in_words};
use super::{Exercise, Mark, Target, instructions};
use crate::base::{Diagnostic, Span, abbreviate, plain_spelling};
use crate::learn::notation::{self, Method, Notation, Request};
use crate::learn::{Language, say};
use crate::number::Context;

/// A question about calls is a program, which may make this many.
const MOST_CALLS: usize = 10_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub text: String,
    pub topic: Topic,
    pub step: Option<usize>,
    pub from: Option<Notation>,
    pub integer_division: bool,
}

pub(crate) enum Key {
    /// A conversion or a value, whose slips can be named.
    Exercise(Exercise),
    /// The conversion to postfix that instructions must match.
    Bytecode(Exercise),
    /// A count, a stack or a verdict.
    Short(String),
}

impl From<Target> for Topic {
    fn from(target: Target) -> Self {
        match target {
            Target::Postfix => Self::ToPostfix,
            Target::Prefix => Self::ToPrefix,
            Target::Infix => Self::ToInfix,
            Target::Value => Self::Evaluate,
        }
    }
}

impl Key {
    pub fn new(question: &Question, context: &Context) -> Result<Self, Diagnostic> {
        let Question { text, topic, step, from, integer_division } = question;
        let error = |message: String| Diagnostic::new(Span::new(0..text.len()), message);
        let exercise =
            |target| Exercise::with_division(text, *from, target, *integer_division, context);
        let table = |method| {
            let table = notation::explain(
                text,
                Request { method: Some(method), ..Request::default() },
                context,
            );
            table.result.clone().map(|result| (result, table))
        };
        if step.is_some() != (*topic == Topic::StackAtStep) {
            return Err(error(
                "a step goes with the topic stack-at-step, and with no other".into(),
            ));
        }
        Ok(match topic {
            Topic::ToPostfix => Self::Exercise(exercise(Target::Postfix)?),
            Topic::ToPrefix => Self::Exercise(exercise(Target::Prefix)?),
            Topic::ToInfix => Self::Exercise(exercise(Target::Infix)?),
            Topic::Evaluate => Self::Exercise(exercise(Target::Value)?),
            Topic::ToBytecode => Self::Bytecode(exercise(Target::Postfix)?),
            Topic::Brackets => Self::Short(table(Method::Brackets)?.0),
            Topic::PopOrder => Self::Short(table(Method::PopOrder)?.0),
            Topic::Depth => Self::Short(table(Method::ShuntingYard)?.1.depth.to_string()),
            Topic::StackAtStep => {
                let rows = table(Method::ShuntingYard)?.1.rows;
                let row = step.and_then(|it| rows.get(it.checked_sub(1)?));
                Self::Short(
                    row.ok_or_else(|| {
                        error(format!("this question has the steps 1 to {}", rows.len()))
                    })?
                    .stacks[1]
                        .join(" "),
                )
            }
            Topic::Calls => {
                let calls = calls_made(text, MOST_CALLS).filter(|it| it.len() <= MOST_CALLS);
                Self::Short(
                    calls
                        .ok_or_else(|| {
                            error("this program fails, or makes over 10,000 calls".into())
                        })?
                        .len()
                        .to_string(),
                )
            }
        })
    }

    pub fn expected(&self) -> String {
        match self {
            Self::Exercise(exercise) => exercise.expected.clone(),
            Self::Bytecode(exercise) => instructions::write(&exercise.question().tree),
            Self::Short(answer) => answer.clone(),
        }
    }

    pub fn warnings(&self, text: &str) -> Vec<Diagnostic> {
        match self {
            Self::Exercise(it) | Self::Bytecode(it) => it.question().warnings(text),
            Self::Short(_) => Vec::new(),
        }
    }

    pub fn mark(&self, answer: &str, language: Language, context: &Context) -> Mark {
        let (is_correct, meaning) = match self {
            Self::Exercise(exercise) => return exercise.mark(answer, language, context),
            Self::Bytecode(exercise) => instructions::judge(answer, exercise, language, context),
            Self::Short(right) => (says(answer, right), None),
        };
        let fault = match answer_in_words(&self.expected(), language) {
            _ if is_correct => say!(language, "Right.", "正确。"),
            none if none.is_empty() => say!(language, "The stack is empty.", "栈为空。"),
            right => say!(language, "The answer is: {right}", "答案是：{right}"),
        };
        let tokens = vec![abbreviate(answer.trim(), 200)];
        Mark { position: (!is_correct).then_some(1), mistakes: Vec::new(), tokens, fault, meaning }
    }
}

/// Whether what was typed is a count, a stack or a verdict. A verdict may also be yes or no.
fn says(typed: &str, answer: &str) -> bool {
    let bare = |text: &str| -> String {
        text.chars()
            .map(plain_spelling)
            .filter(|it| {
                !it.is_whitespace()
                    && !(if answer.contains('[') { ",.。" } else { ",.[]。" }).contains(*it)
            })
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
        "" => &["empty", "nothing", "none", "空"],
        _ => &[],
    };
    typed.trim_end_matches("calls").trim_end_matches('次') == bare(answer)
        || typed == answer_in_words(answer, Language::Chinese)
        || synonyms.contains(&&*typed)
}

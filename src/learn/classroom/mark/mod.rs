//! Says whether an answer is right and, if not, where it goes wrong and why.

mod locate;

use std::cell::OnceCell;

use super::answer::{Symbol, Vocabulary, is_value};
use super::slips::{self, Slip};
use crate::base::{Diagnostic, Limit, abbreviate, limits};
use crate::learn::notation::{
    Arithmetic, Evaluator, Expression, Kind, Notation, Operator, Rule, Tree,
};
use crate::learn::{Language, notation, say};
use crate::number::Context;
use crate::value::Value;

/// What a question asks for.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Target {
    Postfix,
    Prefix,
    Infix,
    Value,
}

impl Target {
    pub fn notation(self) -> Option<Notation> {
        match self {
            Self::Postfix => Some(Notation::Postfix),
            Self::Prefix => Some(Notation::Prefix),
            Self::Infix => Some(Notation::Infix),
            Self::Value => None,
        }
    }
}

/// A question, ready for any number of answers.
pub(crate) struct Exercise {
    question: Expression,
    target: Target,
    integer_division: bool,
    vocabulary: Vocabulary,
    pub expected: String,
    right: Answer,
    /// What each slip gives. It is worked out for the first wrong answer.
    slipped: OnceCell<Vec<(Slip, Answer)>>,
}

#[derive(Clone)]
enum Answer {
    /// For infix, these are the postfix of its tree.
    Symbols(Vec<Symbol>),
    Value(Value),
}

pub(crate) struct Mark {
    /// The first wrong token, counted from 1; `None` if the answer is right.
    pub position: Option<usize>,
    pub mistakes: Vec<Slip>,
    /// The answer as it was read.
    pub tokens: Vec<String>,
    /// What is wrong at the position, and what the answer would mean.
    pub fault: String,
    pub meaning: Option<String>,
}

impl Mark {
    pub fn is_correct(&self) -> bool {
        self.position.is_none()
    }

    /// What goes before the lessons, if there are several.
    pub fn doubt(&self, language: Language) -> Option<String> {
        (self.mistakes.len() > 1).then(|| {
            say!(
                language,
                "Any one of these slips gives this answer.",
                "下列任何一种错误都会得到这个答案。"
            )
        })
    }

    /// All that there is to say, in sentences.
    pub fn note(&self, language: Language) -> String {
        let lessons = self
            .doubt(language)
            .into_iter()
            .chain(self.mistakes.iter().map(|slip| slip.lesson(language)));
        let all: Vec<_> =
            [self.fault.clone()].into_iter().chain(self.meaning.clone()).chain(lessons).collect();
        language.sentences(&all)
    }
}

/// `-3` and `3 neg` are the same number, so an answer may have either.
fn with_signs_apart(symbols: &[Symbol], notation: Notation) -> Vec<Symbol> {
    let apart = |symbol: &Symbol| match symbol {
        Symbol::Operand(text) if let Some(size) = text.strip_prefix('-') => {
            let mut pair =
                vec![Symbol::Operand(size.to_owned()), Symbol::Operator(Operator::Negate)];
            pair.rotate_left(usize::from(notation == Notation::Prefix));
            pair
        }
        other => vec![other.clone()],
    };
    symbols.iter().flat_map(apart).collect()
}

impl Exercise {
    pub fn new(
        text: &str,
        from: Option<Notation>,
        target: Target,
        context: &Context,
    ) -> Result<Self, Diagnostic> {
        Self::with_division(text, from, target, false, context)
    }

    pub fn with_division(
        text: &str,
        from: Option<Notation>,
        target: Target,
        integer_division: bool,
        context: &Context,
    ) -> Result<Self, Diagnostic> {
        let question =
            notation::detect(text, from, target.notation()).map_err(|broken| broken.error)?;
        if let Some(excess) = question.tokens.get(limits::EXPLAINED_TOKENS) {
            return Err(excess.error(Limit::ExplainedTokens.to_string()));
        }
        let (vocabulary, tree) = (Vocabulary::new(&question.tokens), &question.tree);
        let (expected, right) = match target.notation() {
            Some(notation) => {
                (tree.write(notation), Answer::Symbols(key(tree, notation, &vocabulary)))
            }
            None => {
                let (text, value) = value_of(&question, integer_division, context)?;
                (text, Answer::Value(value))
            }
        };
        Ok(Self {
            question,
            target,
            integer_division,
            vocabulary,
            expected,
            right,
            slipped: OnceCell::new(),
        })
    }

    pub fn question(&self) -> &Expression {
        &self.question
    }

    fn slipped(&self, context: &Context) -> &[(Slip, Answer)] {
        self.slipped.get_or_init(|| match self.target.notation() {
            Some(to) => self
                .slipped_conversions(to)
                .into_iter()
                .map(|(slip, it)| (slip, Answer::Symbols(it)))
                .collect(),
            None => slips::values(&self.question, self.integer_division, context)
                .into_iter()
                .map(|(slip, it)| (slip, Answer::Value(it)))
                .collect(),
        })
    }

    fn slipped_conversions(&self, to: Notation) -> Vec<(Slip, Vec<Symbol>)> {
        let (Expression { notation, tokens, tree }, words) = (&self.question, &self.vocabulary);
        let mut all = Vec::new();
        if *notation != Notation::Infix {
            all.push((Slip::OperandOrder, key(&tree.mirrored(), to, words)));
        } else if to != Notation::Infix {
            let backwards = to == Notation::Prefix;
            for (slip, mut output) in slips::yard_outputs(tokens, backwards) {
                if backwards {
                    output.reverse();
                }
                all.push((slip, words.symbols(output)));
            }
            all.extend(
                backwards.then(|| (Slip::NotReversed, words.symbols(tree.tokens(to).rev()))),
            );
        }
        if to == Notation::Infix
            && let Ok(infix) = notation::detect(&self.expected, Some(to), None)
        {
            let mut yard = notation::Yard::scan(
                slips::without_brackets(&infix.tokens).into_iter(),
                false,
                Rule::Right,
            );
            yard.finish();
            all.push((
                Slip::Brackets,
                with_signs_apart(&words.symbols(yard.output), Notation::Postfix),
            ));
        }
        all
    }

    /// The slips that give a wrong answer to this question.
    pub(super) fn traps(&self, context: &Context) -> Vec<Slip> {
        let differs = |answer: &Answer| match (answer, &self.right) {
            (Answer::Symbols(a), Answer::Symbols(b)) => a != b,
            (Answer::Value(a), Answer::Value(b)) => !a.equals(b, context).unwrap_or(false),
            _ => true,
        };
        self.slipped(context)
            .iter()
            .filter(|(_, answer)| differs(answer))
            .map(|(slip, _)| *slip)
            .collect()
    }

    pub fn mark(&self, answer: &str, language: Language, context: &Context) -> Mark {
        // No right answer is anywhere near this long.
        let answer = abbreviate(answer.trim(), 100 + 20 * self.expected.len());
        let plain = self.vocabulary.plain(&notation::without_sentinels(&answer));
        let infix = OnceCell::new();
        let infix = || {
            infix
                .get_or_init(|| notation::detect(&plain, Some(Notation::Infix), None).ok())
                .as_ref()
        };
        let is_written = |notation, symbols: &[Symbol]| {
            let reads_as = |symbols: &[Symbol]| {
                self.vocabulary.read(&plain, symbols).eq(symbols.iter().cloned())
            };
            let has_sign = || {
                symbols
                    .iter()
                    .any(|it| matches!(it, Symbol::Operand(text) if text.starts_with('-')))
            };
            match notation {
                Notation::Infix => {
                    infix().is_some_and(|it| key(&it.tree, notation, &self.vocabulary) == symbols)
                }
                _ => {
                    reads_as(symbols)
                        || (has_sign() && reads_as(&with_signs_apart(symbols, notation)))
                }
            }
        };
        let is_given = |candidate: &Answer| match candidate {
            Answer::Symbols(symbols) => {
                is_written(self.target.notation().unwrap_or_default(), symbols)
            }
            Answer::Value(value) => is_value(&answer, value, context),
        };
        let mut mark = Mark {
            position: None,
            mistakes: Vec::new(),
            tokens: Vec::new(),
            fault: String::new(),
            meaning: None,
        };
        // `8/2` has the value of `8/2`, but is only the question again.
        let typed: String = answer.split_whitespace().collect();
        let is_copied = self.target == Target::Value
            && typed != self.expected
            && typed.contains('/')
            && typed == self.question.tokens.iter().map(|token| &*token.text).collect::<String>()
            && !self.expected.contains(['.', '/']);
        if is_given(&self.right) && !is_copied {
            return Mark { fault: say!(language, "Right.", "正确。"), ..mark };
        }
        mark.mistakes.extend(
            self.slipped(context).iter().filter(|(_, it)| is_given(it)).map(|(slip, _)| *slip),
        );
        match self.target.notation() {
            Some(to) => {
                let is_other = |other| {
                    other != to
                        && is_written(other, &key(&self.question.tree, other, &self.vocabulary))
                };
                let is_in_another = Notation::ALL.into_iter().any(is_other);
                mark.mistakes.extend(is_in_another.then_some(Slip::Notation));
                self.compare_tokens(&plain, to, infix(), &mut mark, language);
                mark.meaning.take_if(|_| is_in_another);
            }
            None => {
                (mark.position, mark.tokens) =
                    (Some(1), Vec::from_iter(Some(answer.clone()).filter(|it| !it.is_empty())));
                mark.fault = match self.expected.contains('/') {
                    true => say!(
                        language,
                        "The value is {}; a decimal must be rightly rounded, to two places or more.",
                        "正确的值是 {}；写成小数要正确舍入，至少保留两位。",
                        self.expected
                    ),
                    false => say!(language, "The value is {}.", "正确的值是 {}。", self.expected),
                };
            }
        }
        if mark.tokens.is_empty() {
            (mark.fault, mark.meaning) =
                (say!(language, "There is no answer.", "没有作答。"), None);
        }
        mark.mistakes.sort();
        mark.mistakes.dedup();
        mark
    }
}

/// The symbols by which answers in a notation are compared.
fn key(tree: &Tree, notation: Notation, vocabulary: &Vocabulary) -> Vec<Symbol> {
    match notation {
        Notation::Infix => {
            with_signs_apart(&vocabulary.symbols(tree.tokens(Notation::Postfix)), Notation::Postfix)
        }
        _ => vocabulary.symbols(tree.tokens(notation)),
    }
}

fn value_of(
    question: &Expression,
    integer_division: bool,
    context: &Context,
) -> Result<(String, Value), Diagnostic> {
    if let Some(name) = question.tokens.iter().find(|token| token.kind == Kind::Name) {
        return Err(name
            .error(format!("{} has no value", name.quoted()))
            .help("a question for a value has only numbers"));
    }
    let mut values = Evaluator {
        stack: Vec::new(),
        context,
        arithmetic: Arithmetic { integer_division, builds: None },
        top_is_first: false,
    };
    question.tree.tokens(Notation::Postfix).try_for_each(|token| values.take(token).map(drop))?;
    let result = values.stack.remove(0);
    Ok((result.text, result.value.expect("there are only numbers")))
}

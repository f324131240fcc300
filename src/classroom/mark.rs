//! Says whether an answer is right and, if not, where it goes wrong and why.

use std::cell::OnceCell;

use super::answer::{Symbol, Vocabulary, is_value};
use super::slips::{self, Slip};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::language::{Language, say};
use crate::limits::{self, Limit};
use crate::notation::{
    self, Arithmetic, Evaluator, Explanation, Expression, Kind, Method, Notation, Operator,
    Request, Rule, Tree,
};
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

    /// All that there is to say, in sentences.
    pub fn note(&self, language: Language) -> String {
        let lessons = self.mistakes.iter().map(|slip| slip.lesson(language));
        let all: Vec<_> =
            [self.fault.clone()].into_iter().chain(self.meaning.clone()).chain(lessons).collect();
        language.sentences(&all)
    }
}

fn first_difference(a: &[Symbol], b: &[Symbol]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn is_bracket(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Open | Symbol::Close)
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
                let (text, value) = value_of(&question, context)?;
                (text, Answer::Value(value))
            }
        };
        Ok(Self { question, target, vocabulary, expected, right, slipped: OnceCell::new() })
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
            None => slips::values(&self.question, context)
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
        if is_given(&self.right) {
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
                mark.fault = say!(language, "The value is {}.", "正确的值是 {}。", self.expected);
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

    /// Finds the first wrong token of a conversion, and what the answer would mean.
    fn compare_tokens(
        &self,
        plain: &str,
        to: Notation,
        infix: Option<&Expression>,
        mark: &mut Mark,
        language: Language,
    ) {
        let words = &self.vocabulary;
        let right = match (&self.right, to) {
            (Answer::Symbols(symbols), Notation::Prefix | Notation::Postfix) => symbols.clone(),
            _ => notation::detect(&self.expected, Some(to), None)
                .map_or(Vec::new(), |it| words.symbols(&it.tokens)),
        };
        let given: Vec<_> = match infix.filter(|_| to == Notation::Infix) {
            Some(infix) => words.symbols(&infix.tokens),
            None => words.read(plain, &right).collect(),
        };
        let (mut at, mut wanted) = (first_difference(&given, &right), None);
        let bare = |symbols: &[Symbol]| {
            symbols.iter().filter(|it| !is_bracket(it)).cloned().collect::<Vec<_>>()
        };
        let (bare_given, bare_right) = (bare(&given), bare(&right));
        if to == Notation::Infix && bare_given != bare_right {
            // Spare brackets are no fault, so a wrong operand or operator comes first.
            let index = first_difference(&bare_given, &bare_right);
            at = (0..given.len())
                .filter(|&at| !is_bracket(&given[at]))
                .nth(index)
                .unwrap_or(given.len());
            wanted = Some(bare_right.get(index));
        } else if to != Notation::Infix
            && bare_given == right
            && self.question.tokens.iter().any(|it| it.kind == Kind::Open)
        {
            mark.mistakes.push(Slip::Brackets);
        }
        mark.tokens = given.iter().map(|symbol| words.spell(symbol)).collect();
        let (position, wanted) =
            (at + 1, wanted.unwrap_or(right.get(at)).map(|it| words.spell(it)));
        mark.position = Some(position);
        mark.fault = match (mark.tokens.get(at), wanted) {
            (Some(found), Some(wanted)) => say!(
                language,
                "Token {position} should be {wanted}, not {found}.",
                "第 {position} 个符号应是 {wanted}，而不是 {found}。"
            ),
            (None, Some(wanted)) => say!(
                language,
                "It stops too soon: token {position} should be {wanted}.",
                "答案不完整：第 {position} 个符号应是 {wanted}。"
            ),
            _ => say!(
                language,
                "It should end before token {position}.",
                "答案应在第 {position} 个符号之前结束。"
            ),
        };
        let other = if to == Notation::Infix { Notation::Postfix } else { Notation::Infix };
        let (name, other_name) = (to.in_words(language), other.in_words(language));
        mark.meaning = Some(match notation::detect(&mark.tokens.join(" "), Some(to), None) {
            Ok(it) if it.tokens.len() == given.len() => {
                say!(
                    language,
                    "In {other_name}, this answer is {}.",
                    "这个答案写成{other_name}是 {}。",
                    it.tree.write(other)
                )
            }
            _ => match operand_balance(&given, to) {
                Some(1..) => say!(
                    language,
                    "It is not whole {name}: an operand is left with no operator.",
                    "它不是完整的{name}表达式：有多余的操作数。"
                ),
                Some(..=-1) => say!(
                    language,
                    "It is not whole {name}: an operator lacks an operand.",
                    "它不是完整的{name}表达式：有运算符缺少操作数。"
                ),
                _ => say!(language, "It is not {name}.", "它不是{name}表达式。"),
            },
        });
    }

    /// The right step table.
    pub fn table(&self, language: Language, context: &Context) -> Explanation {
        self.question.explain(self.request(language), context)
    }

    fn request(&self, language: Language) -> Request {
        let (from, to) = (self.question.notation, self.target.notation());
        let method = match (from, to) {
            (Notation::Infix, None) => Method::TwoStack,
            (Notation::Infix, Some(Notation::Prefix)) => Method::ToPrefix,
            _ => Method::usual_for(from),
        };
        let arithmetic = Arithmetic { builds: to, ..Arithmetic::default() };
        Request { method: Some(method), arithmetic, language, ..Request::default() }
    }

    /// The row of the right table at which a wrong answer leaves it, if that can be told.
    pub fn wrong_turn(&self, mark: &Mark, table: &Explanation, context: &Context) -> Option<usize> {
        let rows = &table.rows;
        if mark.is_correct() || mark.tokens.is_empty() || mark.mistakes.contains(&Slip::Notation) {
            return None;
        }
        let is_operator_row = |row: usize| rows[row].actions.len() > 1;
        match (table.method, mark.mistakes.first()) {
            (_, Some(Slip::Unfinished | Slip::NotReversed)) => Some(rows.len() - 1),
            (Method::ShuntingYard | Method::ToPrefix, _) if self.target != Target::Infix => {
                let mut given: Vec<_> = mark.tokens.iter().collect();
                if table.method == Method::ToPrefix {
                    given.reverse();
                }
                let agreed =
                    rows.last()?.stacks[0].iter().zip(&given).take_while(|(a, b)| a == *b).count();
                let row = rows
                    .iter()
                    .position(|row| row.stacks[0].len() > agreed)
                    .unwrap_or(rows.len() - 1);
                // If the student wrote an operator that was waiting, it was popped too soon: by the token before.
                let is_early = row >= 2
                    && rows[row].stacks[1] == rows[row - 1].stacks[1]
                    && given
                        .get(agreed)
                        .is_some_and(|it| rows[row - 2].stacks[1].last() == Some(it));
                Some(row - usize::from(is_early))
            }
            (_, Some(Slip::Brackets)) if self.target == Target::Value => {
                rows.iter().position(|row| row.stacks[1].iter().any(|it| "([{（".contains(it)))
            }
            (_, Some(Slip::OperandOrder)) => (0..rows.len()).find(|&row| {
                let is_symmetric =
                    |token: &String| self.target == Target::Value && "+*×".contains(token);
                is_operator_row(row)
                    && (table.method == Method::TwoStack
                        || !rows[row].token.as_ref().is_some_and(is_symmetric))
            }),
            (_, Some(&slip)) if self.target == Target::Value => {
                let mut request = self.request(Language::English);
                request.arithmetic.integer_division = slip == Slip::IntegerDivision;
                let rules = slips::RULES
                    .iter()
                    .filter(|it| it.0 == slip)
                    .map(|it| it.1)
                    .chain([Rule::Right]);
                rules.into_iter().find_map(|rule| {
                    let theirs = self.question.explain(Request { rule, ..request }, context).rows;
                    rows.iter().zip(&theirs).position(|(right, wrong)| right.stacks != wrong.stacks)
                })
            }
            // The first operator whose part of the expression is not in the answer.
            _ if let Some(to) = self.target.notation() => {
                let theirs = notation::detect(&mark.tokens.join(" "), Some(to), None).ok();
                let theirs =
                    theirs.map(|it| it.explain(self.request(Language::English), context).rows)?;
                let is_missing = |row: usize| {
                    theirs.iter().all(|it| it.stacks[0].last() != rows[row].stacks[0].last())
                };
                (0..rows.len()).find(|&row| is_operator_row(row) && is_missing(row))
            }
            _ => None,
        }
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

fn value_of(question: &Expression, context: &Context) -> Result<(String, Value), Diagnostic> {
    if let Some(name) = question.tokens.iter().find(|token| token.kind == Kind::Name) {
        return Err(name
            .error(format!("{} has no value", name.quoted()))
            .help("a question for a value has only numbers"));
    }
    let mut values = Evaluator {
        stack: Vec::new(),
        context,
        arithmetic: Arithmetic::default(),
        top_is_first: false,
    };
    question.tree.tokens(Notation::Postfix).try_for_each(|token| values.take(token).map(drop))?;
    let result = values.stack.remove(0);
    Ok((result.text, result.value.expect("there are only numbers")))
}

/// How many operands some prefix or postfix has too many or, if negative, too few.
fn operand_balance(symbols: &[Symbol], notation: Notation) -> Option<i64> {
    let mut scan: Vec<_> = symbols.iter().collect();
    if notation == Notation::Prefix {
        scan.reverse();
    }
    let mut depth = 0;
    for symbol in scan {
        depth += match symbol {
            Symbol::Operand(_) if notation != Notation::Infix => 1,
            Symbol::Operator(operator) if notation != Notation::Infix => {
                1 - operator.operands() as i64
            }
            _ => return None,
        };
        if depth < 1 {
            return Some(-1);
        }
    }
    Some(depth - 1)
}

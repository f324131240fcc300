//! Where a wrong answer leaves the right one: at which token, and at which row of the step table.

use super::{Answer, Exercise, Mark, Target};
use crate::learn::classroom::answer::Symbol;
use crate::learn::classroom::slips::{self, Slip};
use crate::learn::notation::{
    Arithmetic, Explanation, Expression, Kind, Method, Notation, Request, Rule,
};
use crate::learn::{Language, notation, say};
use crate::number::Context;

fn first_difference(a: &[Symbol], b: &[Symbol]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn is_bracket(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Open | Symbol::Close)
}

impl Exercise {
    /// Finds the first wrong token of a conversion, and what the answer would mean.
    pub(super) fn compare_tokens(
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
        let arithmetic = Arithmetic { builds: to, integer_division: self.integer_division };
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

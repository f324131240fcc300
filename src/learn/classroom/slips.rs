//! The classic slips, and what each method gives with one built in.

use crate::learn::notation::{
    Arithmetic, Evaluator, Expression, Kind, Notation, Operator, Rule, Token, Yard,
};
use crate::learn::{Language, say};
use crate::number::Context;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slip {
    Precedence,
    Associativity,
    PopOnce,
    Brackets,
    Unfinished,
    OperandOrder,
    NotReversed,
    Notation,
    IntegerDivision,
}

impl Slip {
    pub fn name(self) -> &'static str {
        match self {
            Self::Precedence => "precedence",
            Self::Associativity => "associativity",
            Self::PopOnce => "pop-once",
            Self::Brackets => "brackets",
            Self::Unfinished => "unfinished",
            Self::OperandOrder => "operand-order",
            Self::NotReversed => "not-reversed",
            Self::Notation => "notation",
            Self::IntegerDivision => "integer-division",
        }
    }

    /// What went wrong, and what is right.
    pub fn lesson(self, language: Language) -> String {
        match self {
            Self::Precedence => say!(
                language,
                "The operators were taken in order from the left, as if they had one rank. ^ comes before * and /, and those before + and -.",
                "运算符被当成同一优先级，从左到右依次计算了。应当先算 ^，再算 * 和 /，最后算 + 和 -。",
            ),
            Self::Associativity => say!(
                language,
                "Operators of equal rank were grouped from the wrong side. a - b - c is (a - b) - c, but a ^ b ^ c is a ^ (b ^ c).",
                "优先级相同的运算符结合方向错了。a - b - c 是 (a - b) - c，而 a ^ b ^ c 是 a ^ (b ^ c)。",
            ),
            Self::PopOnce => say!(
                language,
                "An arriving operator popped only one other. Keep popping while the one on top must go first.",
                "新运算符只让一个运算符出栈了。只要栈顶运算符应当先算，就要继续出栈。",
            ),
            Self::Brackets => say!(
                language,
                "The brackets were ignored, or left in the output. They decide what goes first; infix needs them, and postfix and prefix have none.",
                "括号被忽略了，或者留在了输出中。括号决定先算什么；中缀需要括号，后缀和前缀没有括号。",
            ),
            Self::Unfinished => say!(
                language,
                "Operators were left on the stack. At the end of the input, pop them all.",
                "还有运算符留在栈中。扫描结束后，要让它们全部出栈。",
            ),
            Self::OperandOrder => say!(
                language,
                "The two operands that were popped changed places. In postfix the first to be popped is the right one; in prefix it is the left.",
                "出栈的两个操作数位置颠倒了。后缀中先出栈的是右操作数，前缀中先出栈的是左操作数。",
            ),
            Self::NotReversed => say!(
                language,
                "The scan from the right gives prefix backwards, so its output must be reversed.",
                "从右向左扫描得到的是倒序的前缀式，最后要把输出逆序。",
            ),
            Self::Notation => say!(
                language,
                "It is the right expression, in another notation. Prefix puts an operator before its operands, and postfix after them.",
                "表达式是对的，但不是题目要求的形式。前缀把运算符放在操作数之前，后缀放在之后。",
            ),
            Self::IntegerDivision => say!(
                language,
                "A division dropped its fraction, as it does between ints in C and Java. Here 7 / 2 is 3.5.",
                "除法像 C 和 Java 的整数除法那样舍去了小数部分。这里 7 / 2 等于 3.5。",
            ),
        }
    }
}

pub(super) const RULES: [(Slip, Rule); 4] = [
    (Slip::Precedence, Rule::OneRank),
    (Slip::Associativity, Rule::PowersFromTheLeft),
    (Slip::Associativity, Rule::OthersFromTheRight),
    (Slip::PopOnce, Rule::PopOnce),
];

/// The infix without its brackets, but for those of a function.
pub(super) fn without_brackets(infix: &[Token]) -> Vec<&Token> {
    let (mut kept, mut open) = (Vec::<&Token>::new(), Vec::new());
    for (index, token) in infix.iter().enumerate() {
        let is_kept = match token.kind {
            Kind::Open => {
                let before = index.checked_sub(1).and_then(|before| infix[before].operator());
                *open.push_mut(matches!(before, Some(Operator::Function(_))))
            }
            Kind::Close => open.pop().unwrap_or(true),
            _ => true,
        };
        kept.extend(is_kept.then_some(token));
    }
    kept
}

/// What the shunting-yard algorithm puts out with each slip, in the order that it does so.
pub(super) fn yard_outputs(infix: &[Token], backwards: bool) -> Vec<(Slip, Vec<&Token>)> {
    fn finished(mut yard: Yard<'_>) -> Vec<&Token> {
        yard.finish();
        yard.output
    }
    let by_rule =
        RULES.map(|(slip, rule)| (slip, finished(Yard::scan(infix.iter(), backwards, rule))));
    let unbracketed = Yard::scan(without_brackets(infix).into_iter(), backwards, Rule::Right);
    let right = Yard::scan(infix.iter(), backwards, Rule::Right);
    let (early, whole) = (right.output.len(), finished(right));
    let unfinished =
        (early..whole.len()).map(|length| (Slip::Unfinished, whole[..length].to_vec()));
    by_rule.into_iter().chain([(Slip::Brackets, finished(unbracketed))]).chain(unfinished).collect()
}

/// The value on top of the stack after some postfix; `None` if working it out fails.
fn top_value<'a>(
    postfix: impl IntoIterator<Item = &'a Token>,
    integer_division: bool,
    context: &Context,
) -> Option<Value> {
    let arithmetic = Arithmetic { integer_division, builds: None };
    let mut values = Evaluator { stack: Vec::new(), context, arithmetic, top_is_first: false };
    for token in postfix {
        // A slip can ask for a power of millions of digits, which no student has written down.
        let is_large = |entry: &crate::learn::notation::Entry| {
            entry
                .value
                .as_ref()
                .and_then(Value::as_number)
                .is_some_and(|it| it.stored_f64().is_none_or(|x| x.abs() > 1000.0))
        };
        let grows = matches!(
            token.operator(),
            Some(Operator::Factorial | Operator::Binary(crate::base::Binary::Power))
        );
        if grows && values.stack.last().is_some_and(is_large) {
            return None;
        }
        values.take(token).ok()?;
    }
    values.stack.pop()?.value
}

/// The value that each slip gives.
pub(super) fn values(
    question: &Expression,
    truncates: bool,
    context: &Context,
) -> Vec<(Slip, Value)> {
    let tree = &question.tree;
    let mut all = vec![
        (
            Slip::OperandOrder,
            top_value(tree.mirrored().tokens(Notation::Postfix), truncates, context),
        ),
        (Slip::IntegerDivision, top_value(tree.tokens(Notation::Postfix), true, context)),
    ];
    if question.notation == Notation::Infix {
        let outputs = yard_outputs(&question.tokens, false).into_iter();
        all.extend(outputs.map(|(slip, postfix)| (slip, top_value(postfix, truncates, context))));
    }
    all.into_iter().filter_map(|(slip, value)| Some((slip, value?))).collect()
}

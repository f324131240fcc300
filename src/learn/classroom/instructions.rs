//! The topic `to-bytecode`. An answer is run on a stack of expressions, to see which one it computes.

use super::Exercise;
use crate::assembly::operation;
use crate::base::{Unary, abbreviate, limits};
use crate::bytecode::Op;
use crate::learn::notation::{self, Kind, Notation, Operator, Token, Tree};
use crate::learn::{Language, say};
use crate::number::{Context, Number};

pub(super) fn instruction(token: &Token) -> String {
    let op = match token.operator() {
        None => {
            return format!(
                "{} {}",
                if token.kind == Kind::Number { "PUSH" } else { "LOAD" },
                token.text
            );
        }
        Some(Operator::Binary(operator)) => Op::Binary(operator),
        Some(Operator::Negate) => Op::Unary(Unary::Negate),
        Some(Operator::Factorial) => Op::Unary(Unary::Factorial),
        Some(Operator::Not) => Op::Unary(Unary::Not),
        Some(other) => return format!("CALL {}/{}", token.text, other.operands()),
    };
    op.mnemonic().to_owned()
}

pub(super) fn write(tree: &Tree) -> String {
    Vec::from_iter(tree.tokens(Notation::Postfix).map(instruction)).join("; ")
}

/// The infix that some instructions compute, with brackets round every part; or the first that is at fault.
fn computed(answer: &str) -> Result<Vec<String>, &str> {
    let lines =
        answer.lines().flat_map(|line| line.split('#').next().unwrap_or("").split([';', '；']));
    let (mut stack, mut lines) =
        (Vec::<String>::new(), lines.map(str::trim).filter(|it| !it.is_empty()).peekable());
    while let Some(line) = lines.next() {
        let (word, operand) =
            line.split_once(char::is_whitespace).map_or((line, ""), |it| (it.0, it.1.trim()));
        let mut take = |count: usize| {
            stack.len().checked_sub(count).map(|kept| stack.split_off(kept)).ok_or(line)
        };
        let made = match (operation(word).ok_or(line)?, operand) {
            (Op::Push(_), _) if Number::is_well_formed(operand) => format!("({operand})"),
            (Op::Load(_), _) if crate::syntax::token::is_name(operand) => operand.to_owned(),
            (Op::Binary(operator), "") => {
                format!("({})", take(2)?.join(&format!(" {} ", operator.symbol())))
            }
            (Op::Unary(Unary::Factorial), "") => format!("({}!)", take(1)?[0]),
            (Op::Unary(Unary::Negate), "") => format!("(-{})", take(1)?[0]),
            (Op::Unary(Unary::Not), "") => format!("(not {})", take(1)?[0]),
            (Op::Call(_), _) if let Some((name, count)) = operand.split_once('/') => {
                format!("{name}({})", take(count.parse().map_err(|_| line)?)?.join(", "))
            }
            (Op::Pick(_), "" | "0") => stack.last().ok_or(line)?.clone(),
            (Op::Swap, "") => {
                let [a, b] = take(2)?.try_into().map_err(|_| line)?;
                stack.push(b);
                a
            }
            (Op::Print, "") if lines.peek().is_none() => break,
            _ => return Err(line),
        };
        if made.len() + stack.len() > 20 * limits::EXPLAINED_TOKENS {
            return Err(line);
        }
        stack.push(made);
    }
    Ok(stack)
}

/// Whether an answer is right and, if not, what it does.
pub(super) fn judge(
    answer: &str,
    exercise: &Exercise,
    language: Language,
    context: &Context,
) -> (bool, Option<String>) {
    let words = match computed(answer).as_deref() {
        Ok([infix]) => match notation::detect(infix, Some(Notation::Infix), None).map(|it| it.tree)
        {
            Ok(tree)
                if exercise
                    .mark(&tree.write(Notation::Postfix), language, context)
                    .is_correct() =>
            {
                return (true, None);
            }
            Ok(tree) => say!(
                language,
                "Yours computes {}",
                "你的指令计算的是 {}",
                tree.write(Notation::Infix)
            ),
            Err(_) => say!(language, "Yours computes {infix}", "你的指令计算的是 {infix}"),
        },
        Ok(left) => say!(
            language,
            "Yours leaves {} values on the stack.",
            "你的指令在栈上留下 {} 个值。",
            left.len()
        ),
        Err(line) => say!(
            language,
            "`{}` cannot run there. `PUSH` takes a number, `LOAD` takes a name, and an operator needs its values on the stack.",
            "`{}` 无法在此执行。`PUSH` 后跟数字，`LOAD` 后跟名字，运算符需要栈上有操作数。",
            abbreviate(line, 40)
        ),
    };
    (false, Some(words))
}

//! The textbook's step tables, as rows.

use super::evaluate::Evaluator;
use super::token::Token;
use super::yard::{Role, Yard};
use super::{Expression, Notation};
use crate::diagnostic::Diagnostic;
use crate::limits::{self, Limit};
use crate::number::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Method {
    /// Infix to postfix
    ShuntingYard,
    /// Evaluate infix with a stack of numbers and a stack of operators
    TwoStack,
    /// Infix to prefix, scanning from the right
    ToPrefix,
    /// Evaluate postfix
    Postfix,
    /// Evaluate prefix
    Prefix,
    /// Draw the expression tree, with its three traversals
    Tree,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::ShuntingYard => "shunting-yard",
            Self::TwoStack => "two-stack",
            Self::ToPrefix => "to-prefix",
            Self::Postfix => "postfix",
            Self::Prefix => "prefix",
            Self::Tree => "tree",
        }
    }

    /// The notation that the method works on.
    pub fn notation(self) -> Option<Notation> {
        match self {
            Self::ShuntingYard | Self::TwoStack | Self::ToPrefix => Some(Notation::Infix),
            Self::Postfix => Some(Notation::Postfix),
            Self::Prefix => Some(Notation::Prefix),
            Self::Tree => None,
        }
    }
}

pub(crate) struct Row {
    pub token: String,
    /// The state after the token, one list for each of the explanation's columns, bottom first.
    pub stacks: Vec<Vec<String>>,
    pub note: String,
}

pub(crate) struct Explanation {
    pub method: Method,
    pub columns: &'static [&'static str],
    pub steps: Vec<Row>,
    pub drawing: Option<String>,
    pub result: String,
}

pub(crate) fn explain(
    expression: &Expression,
    method: Option<Method>,
    integer_division: bool,
    context: &Context,
) -> Result<Explanation, Diagnostic> {
    if let Some(excess) = expression.tokens.get(limits::EXPLAINED_TOKENS) {
        return Err(excess.error(Limit::ExplainedTokens.to_string()));
    }
    let method = method.unwrap_or(match expression.notation {
        Notation::Infix => Method::ShuntingYard,
        Notation::Postfix => Method::Postfix,
        Notation::Prefix => Method::Prefix,
    });
    let tree = &expression.tree;
    let mut evaluator = Evaluator {
        stack: Vec::new(),
        context,
        integer_division,
        top_is_first: method == Method::Prefix,
    };
    let (columns, steps): (&[_], _) = match method {
        Method::Tree => (&[], Vec::new()),
        Method::Postfix | Method::Prefix => {
            (&["stack"], evaluation_steps(expression, &mut evaluator)?)
        }
        Method::TwoStack => (
            &["numbers", "operators"],
            yard_steps(&as_infix(expression)?, false, Some(&mut evaluator))?,
        ),
        _ => (
            &["output", "operators"],
            yard_steps(&as_infix(expression)?, method == Method::ToPrefix, None)?,
        ),
    };
    let result = match method {
        Method::ShuntingYard => tree.write(Notation::Postfix),
        Method::ToPrefix => tree.write(Notation::Prefix),
        Method::Tree => tree.write(Notation::Infix),
        _ => evaluator.stack.remove(0).text,
    };
    let drawing = (method == Method::Tree).then(|| {
        let [prefix, infix, postfix] = [Notation::Prefix, Notation::Infix, Notation::Postfix]
            .map(|notation| tree.write(notation));
        format!(
            "{}\n\npre-order  (prefix):  {prefix}\nin-order   (infix):   {infix}\npost-order \
             (postfix): {postfix}",
            tree.draw()
        )
    });
    Ok(Explanation { method, columns, steps, drawing, result })
}

/// The expression's infix tokens. Those of a converted one point at the whole of the original.
fn as_infix(expression: &Expression) -> Result<Vec<Token>, Diagnostic> {
    if expression.notation == Notation::Infix {
        return Ok(expression.tokens.clone());
    }
    let span =
        expression.tokens.iter().fold(expression.tokens[0].span, |span, token| span.to(token.span));
    let converted =
        super::detect(&expression.tree.write(Notation::Infix), Some(Notation::Infix), None)
            .map_err(|error| Diagnostic { span, ..error })?;
    Ok(converted.tokens.into_iter().map(|token| Token { span, ..token }).collect())
}

fn texts(tokens: &[&Token]) -> Vec<String> {
    tokens.iter().map(|token| token.text.clone()).collect()
}

fn values(evaluator: &Evaluator<'_>) -> Vec<String> {
    evaluator.stack.iter().map(|entry| entry.text.clone()).collect()
}

fn evaluation_steps(
    expression: &Expression,
    evaluator: &mut Evaluator<'_>,
) -> Result<Vec<Row>, Diagnostic> {
    let tree = &expression.tree;
    let is_prefix = evaluator.top_is_first;
    let order = if is_prefix {
        tree.traverse(Notation::Prefix).into_iter().rev().collect()
    } else {
        tree.traverse(Notation::Postfix)
    };
    let mut steps = Vec::new();
    for node in order.into_iter().map(|index| &tree.nodes[index]) {
        let note = match (evaluator.take(&node.token)?, node.children.len()) {
            (None, _) if is_prefix && steps.is_empty() => {
                "Scan from the right. Push the operand.".to_owned()
            }
            (None, _) => "Push the operand.".to_owned(),
            (Some(working), 1) => format!("Pop one operand; push {working}."),
            (Some(working), _) => format!(
                "Pop two, the {} one first; push {working}.",
                if is_prefix { "left" } else { "right" }
            ),
        };
        steps.push(Row { token: node.token.text.clone(), stacks: vec![values(evaluator)], note });
    }
    steps.push(Row {
        token: "end".to_owned(),
        stacks: vec![values(evaluator)],
        note: "The one value left is the result.".to_owned(),
    });
    Ok(steps)
}

/// With an evaluator, each token is evaluated as it leaves the yard: that is the two-stack method.
fn yard_steps(
    infix: &[Token],
    backwards: bool,
    mut evaluator: Option<&mut Evaluator<'_>>,
) -> Result<Vec<Row>, Diagnostic> {
    let mut tokens: Vec<_> = infix.iter().collect();
    if backwards {
        tokens.reverse();
    }
    let mut yard = Yard { backwards, ..Yard::default() };
    let mut steps = Vec::new();
    for token in tokens.into_iter().map(Some).chain([None]) {
        let before = yard.output.len();
        let waiting = yard.operators.last().copied();
        if let Some(token) = token {
            yard.take(token)
        } else {
            yard.finish()
        }
        let moved = &yard.output[before..];
        let action = match &mut evaluator {
            Some(evaluator) => format!(
                "work out {}",
                moved
                    .iter()
                    .filter_map(|token| evaluator.take(token).transpose())
                    .collect::<Result<Vec<_>, _>>()?
                    .join(", then ")
            ),
            None => format!("output {}", texts(moved).join(", then ")),
        };
        let note = match token.map(|token| (token, yard.role(token))) {
            Some((_, Role::Operand)) if evaluator.is_some() => "Push the operand.".to_owned(),
            Some((_, Role::Operand)) => "An operand goes straight to the output.".to_owned(),
            Some((_, Role::Opener)) => "Push the bracket; it shields what is below.".to_owned(),
            Some((_, Role::Leading)) => "Push it, since its operand is still to come.".to_owned(),
            Some((_, Role::Trailing)) => format!("Its operand is complete: {action}."),
            Some((_, Role::Closer)) if moved.is_empty() => {
                "The bracket closes: drop its partner.".to_owned()
            }
            Some((_, Role::Closer)) => format!("The bracket closes: {action}."),
            Some((_, Role::Comma)) if moved.is_empty() => "One operand is complete.".to_owned(),
            Some((_, Role::Comma)) => format!("One operand is complete: {action}."),
            Some((token, Role::Between)) => {
                between_note(token, waiting, (!moved.is_empty()).then_some(action))
            }
            None => {
                let ending = if moved.is_empty() {
                    "No operator is left".to_owned()
                } else {
                    format!("Empty the stack: {action}")
                };
                ending + if backwards { ". Reverse the output." } else { "." }
            }
        };
        let first = evaluator.as_deref().map_or_else(|| texts(&yard.output), values);
        steps.push(Row {
            token: token.map_or("end", |token| &token.text).to_owned(),
            stacks: vec![first, texts(&yard.operators)],
            note,
        });
    }
    Ok(steps)
}

/// Why an operator did, or did not, send the one on top of the stack ahead of it.
fn between_note(arriving: &Token, waiting: Option<&Token>, action: Option<String>) -> String {
    let (Some(waiting), Some(theirs), Some(ours)) =
        (waiting, waiting.and_then(Token::operator), arriving.operator())
    else {
        return "No operator is in the way: push it.".to_owned();
    };
    let reason = match theirs.precedence().cmp(&ours.precedence()) {
        std::cmp::Ordering::Equal => format!(
            "Equal ranks group from the {}",
            if ours.precedence().groups_right_to_left() { "right" } else { "left" }
        ),
        std::cmp::Ordering::Greater => {
            format!("{} binds tighter than {}", waiting.text, arriving.text)
        }
        std::cmp::Ordering::Less => {
            format!("{} binds tighter than {}", arriving.text, waiting.text)
        }
    };
    action.map_or_else(
        || format!("{reason}: push it."),
        |action| format!("{reason}: {action}; push {}.", arriving.text),
    )
}

//! Text to tree. This is the only user of logos and chumsky.
//!
//! ```text
//! 2x + 1   --token-->   2 x + 1   --layout-->   2 (times) x + 1 (end)   --parser-->   Ast
//! ```
//!
//! `token` is the lexer. `layout` settles what depends on lines and spacing, so that the grammar
//! in `expression` and `statement` needs one token of lookahead. `refusals` and `mistakes` hold the
//! wording for ambiguous and for broken input. Start with [`parse`].
//!
//! # Invariants
//!
//! - The parser sees only statements whose brackets match and whose nesting is within the limit.
//! - The parser never backtracks over an operand: where it finds a mistake it notes it and carries
//!   on. So parsing takes linear time, whatever the input.

pub(crate) mod ast;
pub(crate) mod dates;
mod expression;
mod layout;
pub(crate) mod literal;
mod mistakes;
mod parser;
mod refusals;
mod statement;
pub(crate) mod token;
pub(crate) mod unit;

use ast::{Ast, NodeId};
pub(crate) use layout::{Layout, Progress};

use crate::diagnostic::Diagnostic;
use crate::limits;

/// Parses a script and returns its syntax errors.
///
/// The top-level statements go to `consume` a few hundred at a time, so that a long script's tokens
/// and tree need never be in memory at once. `follows_expression` says that the line before this
/// text, in a stream, ended in an expression.
pub(crate) fn parse(
    text: &str,
    follows_expression: bool,
    mut consume: impl FnMut(&Ast, &[NodeId]),
) -> Vec<Diagnostic> {
    let mut layout = Layout::new(follows_expression);
    let mut state = parser::State::default();
    let mut errors = Vec::new();
    loop {
        let is_last = layout.next_batch(text);
        errors.append(&mut layout.batch.errors);
        let tokens = &layout.batch.tokens;
        let depth = layout.batch.deepest;
        let mut work = || {
            let statements = parser::run(tokens, &mut state);
            errors.extend(
                state
                    .mistakes
                    .drain(..)
                    .take(limits::SYNTAX_ERRORS)
                    .map(|mistake| mistake.explain(text, tokens)),
            );
            if errors.is_empty() {
                consume(&state.ast, &statements);
            }
        };
        // The parser and the compiler recurse once for each level of nesting.
        if depth < 12 {
            work()
        } else if let Err(shortage) = limits::on_new_stack((depth + 16) << 16, work) {
            return vec![mistakes::too_deep_for_memory(shortage)];
        }
        if is_last || errors.len() >= limits::SYNTAX_ERRORS {
            return errors;
        }
    }
}

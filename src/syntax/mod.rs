//! Text to tree. This is the only user of logos and chumsky.
//!
//! ```text
//! 2x + 1   --token-->   2 x + 1   --layout-->   2 (times) x + 1 (end)   --grammar-->   Ast
//! ```
//!
//! `token` is the lexer. `layout` settles what depends on lines and spacing, so that the `grammar`
//! needs one token of lookahead. `refusals` looks through the tokens for what is ambiguous, and
//! `mistakes` has the words for what is broken. Start with [`parse`].
//!
//! # Invariants
//!
//! - The parser sees only statements whose brackets match and whose nesting is within the limit.
//! - The parser never backtracks over an operand: where it finds a mistake it notes it and carries
//!   on. So parsing takes linear time, whatever the input.

mod ast;
mod dates;
mod declarations;
mod grammar;
mod layout;
pub(crate) mod literal;
mod mistakes;
mod refusals;
pub(crate) mod token;
pub(crate) mod unit;
mod walk;

use std::sync::Arc;

pub(crate) use ast::{Ast, Items, Node, NodeId};
pub(crate) use declarations::{Declaration, declarations};
pub(crate) use layout::{Layout, Progress};
pub(crate) use walk::{Role, Visit};

use crate::base::{Diagnostic, MOST_ERRORS, Source, limits};

/// All that the parser knows of what names mean.
#[derive(Default)]
pub(crate) struct Names {
    pub units: std::rc::Rc<crate::units::Vocabulary>,
    /// Where a name that could be a unit is known to be a variable.
    pub variables: foldhash::HashSet<u32>,
}

/// `follows_expression` says that the line before this source, in a stream, ended in an expression.
pub(crate) fn parse(
    source: &Arc<Source>,
    follows_expression: bool,
    names: Names,
) -> Result<Ast, Vec<Diagnostic>> {
    let text = &source.text;
    let layout::Output {
        mut tokens, comments, factors, targets, guesses, mut errors, deepest, ..
    } = Layout::new(follows_expression, names).finish(text);
    refusals::remove_refused(&mut tokens, text, &mut errors);
    let empty = Ast::new(source, [comments, guesses], factors, targets, deepest);
    let (ast, mistakes) = limits::with_stack_for(deepest, || grammar::parse(&tokens, empty))?;
    errors.extend(mistakes.iter().take(MOST_ERRORS).map(|it| it.explain(text, &tokens)));
    Diagnostic::gather(errors, source).map(|()| ast)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_is_one_tree_with_its_comments() {
        let source =
            Source::new("", "# first\n".to_owned() + &"x = [1, # item\n 2]\n".repeat(3000));
        let ast = parse(&source, false, Names::default()).unwrap();
        assert_eq!((ast.statements.len(), ast.comments.len()), (3000, 3001));
        assert_eq!(source.slice(ast.comments[3000]), "# item");
    }
}

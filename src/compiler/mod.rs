//! Tree to bytecode.
//!
//! Compiling an expression is walking its tree in post-order, which is its RPN:
//!
//! ```text
//!     +
//!    / \          1 2 3 * +          PUSH 1, PUSH 2, PUSH 3, MUL, ADD
//!   1   *
//!      / \
//!     2   3
//! ```
//!
//! Nothing is folded, because the listing is the lesson. Start with [`compile`], then `expression`.

mod assignment;
mod bits;
mod call;
mod condition;
mod emit;
mod expression;
mod imports;
mod literal;
mod mistakes;
mod names;
mod percentages;
mod quantities;
mod refusals;
mod scope;
mod statement;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use emit::Emitter;
pub(crate) use names::{Known, Remark, Usage};
use scope::Scope;

use crate::bytecode::{Chunk, Globals, Literal, Namespace, Op};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::number::Context;
use crate::source::{Source, Span};
use crate::syntax::{self, ast::Ast, ast::NodeId};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub is_import: bool,
    pub namespace: Namespace,
    /// In a stream, the line before this source ended in an expression.
    pub follows_expression: bool,
    /// The embedder may set variables between now and the run.
    pub runs_later: bool,
}

pub(crate) struct Compiled {
    pub chunk: Chunk,
    pub ends_in_expression: bool,
}

/// What lasts from one statement to the next.
struct Unit<'a> {
    source: &'a Arc<Source>,
    globals: &'a mut Globals,
    namespace: Namespace,
    runs_later: bool,
    /// Gives the same path for every name of one file.
    identify: &'a mut dyn FnMut(&Path) -> PathBuf,
    usage: &'a mut Usage,
    context: &'a Context,
    /// The function being compiled, and those around it, outermost first.
    scope: Scope,
    enclosing: Vec<Scope>,
    errors: Vec<Diagnostic>,
    /// The nodes whose first operand is being compiled; see `expression`.
    waiting: Vec<NodeId>,
    /// The last sum that was looked at, and whether it is one of percentages.
    last_sum: Option<(Span, bool)>,
    /// A quantity such as the `2h` of `x / 2h`, which cannot be a product.
    only_unit: Option<Span>,
}

/// Compiles the statements of one tree.
struct Compiler<'a, 'unit> {
    ast: &'a Ast,
    unit: &'a mut Unit<'unit>,
}

/// Parses and compiles a source, and adds the globals that it uses to `usage`.
pub(crate) fn compile(
    source: &Arc<Source>,
    options: Options,
    globals: &mut Globals,
    usage: &mut Usage,
    context: &Context,
    identify: &mut dyn FnMut(&Path) -> PathBuf,
) -> Result<Compiled, Vec<Diagnostic>> {
    let chunk = Chunk { is_import: options.is_import, ..Chunk::new("main", true, source) };
    let scope = Scope::new(Emitter::new(chunk));
    let mut unit = Unit {
        source,
        globals,
        namespace: options.namespace,
        runs_later: options.runs_later,
        identify,
        usage,
        context,
        scope,
        enclosing: Vec::new(),
        errors: Vec::new(),
        waiting: Vec::new(),
        last_sum: None,
        only_unit: None,
    };
    let mut ends_in_expression = false;
    let mut errors = syntax::parse(&source.text, options.follows_expression, |ast, statements| {
        for &statement in statements {
            ends_in_expression = Compiler { ast, unit: &mut unit }.top_level_statement(statement);
        }
    });
    errors.append(&mut unit.errors);
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.span.start);
        return Err(errors
            .into_iter()
            .take(limits::SYNTAX_ERRORS)
            .map(|error| error.within(source))
            .collect());
    }
    let mut emitter = unit.scope.emitter;
    let end = emitter.last_span();
    emitter.emit(Op::Push(Literal::Nil), end);
    emitter.emit(Op::Return, end);
    Ok(Compiled { chunk: emitter.finish(), ends_in_expression })
}

impl<'unit> Compiler<'_, 'unit> {
    fn emitter(&mut self) -> &mut Emitter {
        &mut self.unit.scope.emitter
    }

    #[inline]
    fn emit(&mut self, op: Op, node: NodeId) {
        self.unit.scope.emitter.emit(op, self.ast.span(node));
    }

    fn text(&self, node: NodeId) -> &'unit str {
        self.unit.source.slice(self.ast.span(node))
    }

    fn report(&mut self, error: Diagnostic) {
        if self.unit.errors.len() < limits::SYNTAX_ERRORS {
            self.unit.errors.push(error);
        }
    }
}

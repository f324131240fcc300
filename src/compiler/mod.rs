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
//! Nothing is folded, because the listing is the lesson. The tree has passed the checks, so only a
//! literal can still be wrong. Start with [`compile`], then `expression`.

mod assertion;
mod assignment;
mod call;
mod comprehension;
mod condition;
mod emit;
mod expression;
mod function;
mod literal;
mod quantities;
mod statement;

pub(crate) use emit::{Emitter, append};
pub(crate) use literal::clock;

use crate::base::{Diagnostic, limits};
use crate::bytecode::{Chunk, Literal, Op, Variable};
use crate::number::Context;
use crate::resolver::{Resolved, Scope};
use crate::syntax::{Ast, NodeId};

struct Compiler<'a> {
    ast: &'a Ast,
    file: &'a Resolved,
    context: &'a Context,
    /// The code and the variables of the function that is being compiled.
    code: Emitter,
    scope: Option<&'a Scope>,
    loops: Vec<statement::Loop>,
    /// The nodes whose first operand is being compiled; see `expression`.
    waiting: Vec<NodeId>,
    errors: Vec<Diagnostic>,
}

/// How much of a file to compile.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Whole,
    Statement(NodeId),
    /// An expression, whose value the code returns.
    Value(NodeId),
}

pub(crate) fn compile(
    file: &Resolved,
    part: Part,
    context: &Context,
) -> Result<Chunk, Vec<Diagnostic>> {
    let (ast, is_import) = (&file.ast, file.options.is_import);
    let code = Emitter::new(Chunk { is_import, ..Chunk::new("main", true, &ast.source) });
    let (scope, loops, waiting, errors) = Default::default();
    let mut compiler = Compiler { ast, file, context, code, scope, loops, waiting, errors };
    limits::with_stack_for(ast.depth, || match part {
        Part::Whole => ast.statements.iter().for_each(|&it| compiler.top_level_statement(it)),
        Part::Statement(statement) => compiler.top_level_statement(statement),
        Part::Value(expression) => {
            compiler.code.begin_statement();
            compiler.expression(expression);
        }
    })?;
    let Compiler { mut code, errors, .. } = compiler;
    if code.depth == 0 {
        code.emit(Op::Push(Literal::Nil), code.last_span());
    }
    code.emit(Op::Return, code.last_span());
    Diagnostic::gather(errors, &ast.source).map(|()| code.finish())
}

impl Compiler<'_> {
    #[inline]
    fn emit(&mut self, op: Op, node: NodeId) {
        self.code.emit(op, self.ast.span(node));
    }

    /// The variable that a node stands for, if any.
    #[inline]
    fn variable(&self, node: NodeId) -> Option<Variable> {
        self.file.variable(node).map(|variable| self.access(variable))
    }

    fn access(&self, variable: Variable) -> Variable {
        self.scope.map_or(variable, |scope| scope.access(variable))
    }
}

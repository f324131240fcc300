//! Prefix and postfix to bytecode. Postfix is the bytecode already, a token to an instruction.

use std::sync::Arc;

use super::token::{Kind, Operator, Token};
use super::{Notation, Tree, polish};
use crate::bytecode::{CallSite, Chunk, Globals, Literal, Op, Variable};
use crate::compiler::{Emitter, Usage};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::number::Context;
use crate::operator::Unary;
use crate::source::{Source, Span};

struct Lowering<'a> {
    source: &'a Arc<Source>,
    globals: &'a mut Globals,
    context: &'a Context,
    emitter: Emitter,
    usage: Usage,
}

/// Compiles a source in which each line is one expression.
pub(crate) fn lower_lines(
    source: &Arc<Source>,
    notation: Notation,
    globals: &mut Globals,
    context: &Context,
) -> Result<(Chunk, Usage), Vec<Diagnostic>> {
    let mut lowering = Lowering {
        source,
        globals,
        context,
        emitter: Emitter::new(Chunk::new("main", true, source)),
        usage: Usage::default(),
    };
    let lines = (source.first_line..)
        .zip(source.text.lines())
        .filter(|(_, line)| !matches!(super::token::lex(line, 0, |_| false), Ok(None)));
    let lower = |(number, _)| {
        let span = source.line_span(number);
        lowering.emitter.begin_statement();
        if lowering.tree(&super::read(&source.text, span, notation)?.tree)? {
            lowering.emitter.emit(Op::Print, span);
        }
        Ok(())
    };
    let errors: Vec<_> = lines
        .map(lower)
        .filter_map(Result::err)
        .take(limits::SYNTAX_ERRORS)
        .map(|error: Diagnostic| error.within(source))
        .collect();
    lowering.emitter.emit(Op::Push(Literal::Nil), lowering.emitter.last_span());
    if errors.is_empty() { Ok(lowering.finish()) } else { Err(errors) }
}

/// Compiles a line of an RPN calculator: a function from `depth` values to the list that is left.
pub(crate) fn lower_on_stack(
    source: &Arc<Source>,
    depth: usize,
    globals: &mut Globals,
    context: &Context,
) -> Result<(Chunk, Usage), Diagnostic> {
    let span = Span::new(0..source.text.len());
    let mut chunk = Chunk::new("main", false, source);
    (chunk.parameters, chunk.locals) = (depth, vec!["".into(); depth]);
    let mut lowering = Lowering {
        source,
        globals,
        context,
        emitter: Emitter::new(chunk),
        usage: Usage::default(),
    };
    (0..depth as u32).for_each(|slot| lowering.emitter.emit(Op::Load(Variable::Local(slot)), span));
    let tokens = polish::tokens(&source.text, span)?;
    if tokens.iter().any(|token| token.operator() == Some(Operator::Assign)) {
        lowering.tree(&super::read(&source.text, span, Notation::Postfix)?.tree)?;
    } else {
        tokens.into_iter().try_for_each(|token| lowering.calculator_key(token))?;
    }
    lowering.emitter.emit(Op::List(lowering.emitter.depth), span);
    Ok(lowering.finish())
}

impl Lowering<'_> {
    fn finish(mut self) -> (Chunk, Usage) {
        self.emitter.emit(Op::Return, self.emitter.last_span());
        (self.emitter.finish(), self.usage)
    }

    /// Says whether the expression leaves a value, as all but an assignment do.
    fn tree(&mut self, tree: &Tree) -> Result<bool, Diagnostic> {
        let is_assignment =
            |index: usize| tree.nodes[index].token.operator() == Some(Operator::Assign);
        let targets: foldhash::HashSet<_> = (0..tree.nodes.len())
            .filter(|&index| is_assignment(index))
            .map(|index| tree.nodes[index].children[0])
            .collect();
        for index in
            tree.traverse(Notation::Postfix).into_iter().filter(|index| !targets.contains(index))
        {
            let node = &tree.nodes[index];
            if !is_assignment(index) {
                self.token(&node.token)?;
                continue;
            }
            let name = &tree.nodes[node.children[0]].token;
            let global = self.globals.number(&name.text);
            self.usage.write(global, self.source, name.span);
            if index != tree.root() {
                self.emitter.emit(Op::Pick(0), node.token.span);
            }
            self.emitter.emit(Op::Store(Variable::Global(global)), node.token.span);
        }
        Ok(!is_assignment(tree.root()))
    }

    fn calculator_key(&mut self, mut token: Token) -> Result<(), Diagnostic> {
        let depth = self.emitter.depth;
        if token.is_times_sign()
            && !self
                .globals
                .find(&token.text)
                .is_some_and(|global| self.globals.is_assigned(global))
        {
            token.kind = Kind::Operator(Operator::TIMES);
        }
        let (op, wanted) = match token.text.as_str() {
            "dup" => (Some(Op::Pick(0)), 1),
            "swap" => (Some(Op::Swap), 2),
            "drop" => (Some(Op::Pop(1)), 1),
            "clear" => (Some(Op::Pop(depth)), 0),
            _ => (None, token.operator().map_or(0, Operator::operands)),
        };
        match op {
            _ if wanted > depth as usize => {
                return Err(polish::too_few(&token, wanted, depth as usize));
            }
            Some(op) => self.emitter.emit(op, token.span),
            None => self.token(&token)?,
        }
        Ok(())
    }

    fn token(&mut self, token: &Token) -> Result<(), Diagnostic> {
        let span = token.span;
        match token.operator() {
            Some(Operator::Binary(operator)) => self.emitter.emit(Op::Binary(operator), span),
            Some(Operator::Negate) => self.emitter.emit(Op::Unary(Unary::Negate), span),
            Some(Operator::Factorial) => self.emitter.emit(Op::Unary(Unary::Factorial), span),
            Some(function) => {
                let name =
                    if let Operator::Function(it) = function { it.0.name } else { &token.text };
                let global = self.globals.number(name);
                self.emitter.call(
                    CallSite {
                        callee: Some((Variable::Global(global), global)),
                        arguments: function.operands() as u32,
                        options: Vec::new(),
                    },
                    span,
                );
            }
            None if token.kind == Kind::Number => {
                self.emitter.push_number(token.number(self.context)?, span)
            }
            None if token.text == "π" => self.emitter.emit(Op::Pi, span),
            None => {
                let global = self.globals.number(&token.text);
                self.usage.read(global, self.source, span, None);
                self.emitter.emit(Op::Load(Variable::Global(global)), span);
            }
        }
        Ok(())
    }
}

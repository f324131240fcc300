//! Prefix and postfix to bytecode. Postfix is the bytecode already, a token to an instruction.

use std::sync::Arc;

use super::token::{Dialect, Kind, Operator, Token};
use super::{Notation, Tree, polish};
use crate::base::{Diagnostic, MOST_ERRORS, Source, Span, Unary};
use crate::builtins;
use crate::bytecode::{CallSite, Chunk, Globals, Literal, Op, Variable};
use crate::compiler::Emitter;
use crate::number::Context;
use crate::resolver::Usage;

/// The words of the RPN calculator, and what each does to the stack.
pub(crate) const STACK_WORDS: [(&str, &str); 9] = [
    ("depth", "… → … n\n  Pushes how many values there are. `sum` and `mean` take them all."),
    ("p", "a → a\n  Prints the top value. `=x` stores it, and `: square dup * ;` defines a word."),
    ("dup", "a → a a\n  Copies the top value."),
    ("swap", "a b → b a\n  Exchanges the top two values."),
    ("drop", "a →\n  Throws away the top value."),
    ("over", "a b → a b a\n  Copies the value under the top."),
    ("rot", "a b c → b c a\n  Brings the third value to the top."),
    ("clear", "… →\n  Empties the stack."),
    ("undo", "on a line by itself\n  Puts the stack back as it was before the last line."),
];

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
    let lines = (source.first_line..).zip(source.text.lines()).filter(|(_, line)| {
        !matches!(super::token::lex(line, 0, Dialect::Arithmetic, |_| false), Ok(None))
    });
    let lower = |(number, _)| {
        let span = source.line_span(number);
        lowering.emitter.begin_statement();
        if lowering
            .tree(&super::read(&source.text, span, notation).map_err(|broken| broken.error)?.tree)?
        {
            lowering.emitter.emit(Op::Print, span);
        }
        Ok(())
    };
    let errors: Vec<_> = lines
        .map(lower)
        .filter_map(Result::err)
        .take(MOST_ERRORS)
        .map(|error: Diagnostic| error.within(source))
        .collect();
    lowering.emitter.emit(Op::Push(Literal::Nil), lowering.emitter.last_span());
    if errors.is_empty() { Ok(lowering.finish()) } else { Err(errors) }
}

/// Compiles a word of an RPN calculator: a function from `depth` values to the list that is left.
pub(crate) fn lower_on_stack(
    source: &Arc<Source>,
    span: Span,
    depth: usize,
    globals: &mut Globals,
    context: &Context,
) -> Result<(Chunk, Usage), Diagnostic> {
    let mut chunk = Chunk::new("main", false, source);
    (chunk.parameters, chunk.locals) = (depth, vec!["".into(); depth]);
    // Where `rot` puts a value down.
    chunk.locals.push("".into());
    let mut lowering = Lowering {
        source,
        globals,
        context,
        emitter: Emitter::new(chunk),
        usage: Usage::default(),
    };
    (0..depth as u32).for_each(|slot| lowering.emitter.emit(Op::Load(Variable::Local(slot)), span));
    // A variable that is named `mod`, say, is not the operator.
    let is_variable = |token: &Token| lowering.is_assigned(&token.text);
    let logic = polish::tokens(&source.text, span, Dialect::Logic)?;
    // `//` is two divisions if there are three values for them.
    let gain = |token: &Token| 1 - token.operator().map_or(0, Operator::operands) as i64;
    let before_slashes = logic.iter().position(|token| token.text == "//").map(|at| &logic[..at]);
    let has_doubled_slash =
        before_slashes.is_some_and(|it| depth as i64 + it.iter().map(gain).sum::<i64>() > 2);
    let tokens = match polish::tokens(&source.text, span, Dialect::Arithmetic) {
        Ok(tokens)
            if has_doubled_slash
                || logic.iter().any(|it| it.operator().is_some() && is_variable(it)) =>
        {
            tokens
        }
        _ => logic,
    };
    if tokens.iter().any(|token| token.operator() == Some(Operator::Assign)) {
        lowering.tree(
            &super::read(&source.text, span, Notation::Postfix)
                .map_err(|broken| broken.error)?
                .tree,
        )?;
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
            self.usage.write(global, self.source, name.span, false);
            if index != tree.root() {
                self.emitter.emit(Op::Pick(0), node.token.span);
            }
            self.emitter.emit(Op::Store(Variable::Global(global)), node.token.span);
        }
        Ok(!is_assignment(tree.root()))
    }

    fn is_assigned(&self, name: &str) -> bool {
        self.globals.find(name).is_some_and(|global| self.globals.is_assigned(global))
    }

    fn calculator_key(&mut self, mut token: Token) -> Result<(), Diagnostic> {
        let (depth, is_word) = (self.emitter.depth, !self.is_assigned(&token.text));
        if token.is_times_sign() && is_word {
            token.kind = Kind::Operator(Operator::TIMES);
        }
        // A builtin takes the arguments that it needs, or else the one that it may have.
        let builtin = builtins::find(&token.text)
            .filter(|it| is_word && it.is_function() && token.kind == Kind::Name);
        let arguments = builtin.map(|it| it.least.max(it.most.min(1)));
        let spare = Variable::Local(self.emitter.chunk.parameters as u32);
        let (ops, wanted): (&[Op], _) = match token.text.as_str() {
            "dup" => (&[Op::Pick(0)], 1),
            "swap" => (&[Op::Swap], 2),
            "drop" => (&[Op::Pop(1)], 1),
            "clear" => (&[Op::Pop(depth)], 0),
            "over" if is_word => (&[Op::Pick(1)], 2),
            "rot" if is_word => (&[Op::Store(spare), Op::Swap, Op::Load(spare), Op::Swap], 3),
            "undo" if is_word => return Err(token.error("`undo` goes on a line by itself")),
            _ => (&[], token.operator().map_or(arguments.unwrap_or(0), Operator::operands)),
        };
        match ops {
            _ if wanted > depth as usize => {
                return Err(polish::too_few(&token, wanted, depth as usize));
            }
            [] if let Some(count) = arguments => self.call(&token.text, count, token.span),
            [] => self.token(&token)?,
            _ => ops.iter().for_each(|&op| self.emitter.emit(op, token.span)),
        }
        Ok(())
    }

    fn call(&mut self, name: &str, arguments: usize, span: Span) {
        let global = self.globals.number(name);
        let callee = Some((Variable::Global(global), global));
        self.emitter
            .call(CallSite { callee, arguments: arguments as u32, options: Vec::new() }, span);
    }

    /// `a b and` is `a` if `b` is true, and otherwise false; `or` is the other way round.
    fn logic(&mut self, decisive: bool, span: Span) {
        let (emitter, not) = (&mut self.emitter, Op::Unary(Unary::Not));
        let end = emitter.label();
        // Two `NOT`s check that `a` is true or false.
        [Op::Swap, not, not, Op::Swap].into_iter().for_each(|op| emitter.emit(op, span));
        emitter.jump(if decisive { Op::JumpIfFalse } else { Op::JumpIfTrue }, end, span);
        emitter.emit(Op::Pop(1), span);
        emitter.emit(Op::Push(Literal::Bool(decisive)), span);
        emitter.place(end);
    }

    fn token(&mut self, token: &Token) -> Result<(), Diagnostic> {
        let span = token.span;
        match token.operator() {
            Some(Operator::Binary(operator)) => self.emitter.emit(Op::Binary(operator), span),
            Some(Operator::Negate) => self.emitter.emit(Op::Unary(Unary::Negate), span),
            Some(Operator::Factorial) => self.emitter.emit(Op::Unary(Unary::Factorial), span),
            Some(Operator::Not) => self.emitter.emit(Op::Unary(Unary::Not), span),
            Some(Operator::And) => self.logic(false, span),
            Some(Operator::Or) => self.logic(true, span),
            Some(it @ Operator::Function(_)) => {
                self.call(token.function_name(), it.operands(), span)
            }
            Some(Operator::Assign) => unreachable!("an assignment is lowered with its tree"),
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

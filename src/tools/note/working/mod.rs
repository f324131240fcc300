//! Runs a script a statement at a time, and notes what each one does.

use std::sync::Arc;

mod comments;
mod figures;
mod values;

use values::Input;

use super::capture::Capture;
use super::numbers::DIGITS;
use super::{Item, Line, Math, Verdict};
use crate::base::{Binary, Source, Span};
use crate::builtins;
use crate::bytecode::Variable;
use crate::compiler::Part;
use crate::session::{Failure, Names, Pieces, Session};
use crate::syntax::{Ast, Node, NodeId};
use crate::value::{Fault, Quantity, Value};
use crate::vm::Echo;

type Result<T> = std::result::Result<T, Failure>;

/// A longer statement is shown as code.
const LONGEST_FORMULA: u32 = 400;

#[derive(Default)]
pub(crate) struct Worked {
    pub items: Vec<Item>,
    pub failed_checks: usize,
    /// What stopped the script.
    pub failure: Option<Failure>,
}

struct Worker<'a> {
    session: &'a mut Session,
    pieces: &'a Pieces,
    ast: &'a Ast,
    capture: &'a Capture,
    worked: Worked,
    /// How far the source has been shown.
    position: u32,
}

pub(crate) fn work(session: &mut Session, source: &Arc<Source>, names: Names) -> Worked {
    let pieces = match session.open(source, names) {
        Ok(pieces) => pieces,
        Err(failure) => return Worked { failure: Some(failure), ..Worked::default() },
    };
    session.set_echo(Echo::Silent);
    let worked = Capture::during(session, true, |session, capture| {
        let (ast, worked) = (&pieces.file.ast, Worked::default());
        let mut worker = Worker { session, pieces: &pieces, ast, capture, worked, position: 0 };
        match ast.statements.iter().try_for_each(|&it| worker.statement(it)) {
            Ok(()) => worker.prose(source.whole().end),
            Err(failure) => {
                worker.worked.items.extend(capture.take());
                let is_exit = matches!(&failure, Failure::Run(error) if matches!(error.fault(), Fault::Exit(0)));
                worker.worked.failure = (!is_exit).then_some(failure);
            }
        }
        worker.worked
    });
    session.close(pieces, worked.failure.is_none());
    worked
}

impl Worker<'_> {
    fn add(&mut self, item: Item) {
        self.worked.items.push(item);
    }

    fn statement(&mut self, node: NodeId) -> Result<()> {
        let (ast, span) = (self.ast, self.ast.extent(node));
        self.prose(span.start);
        self.session.context().checks.notes.clear();
        let is_short = span.end - span.start <= LONGEST_FORMULA;
        let rest = ast.source.text[span.range().end..].trim_start_matches([' ', '\t', ';']);
        let next = if rest.starts_with(['#', '＃']) { u32::MAX } else { span.end };
        let line = match ast.node(node) {
            Node::If(_) => self.choice(None, node).map(|()| None)?,
            Node::Assign { targets, values }
                if let ([name], &[value]) = (ast.list(targets), ast.list(values))
                    && self.pieces.file.variable(*name).is_some() =>
            {
                match ast.node(value) {
                    Node::If(_) => self.choice(Some(*name), value).map(|()| None)?,
                    _ if is_short && !ast.has_block(value) => {
                        Some(self.calculation(Some(*name), value)?)
                    }
                    _ => self.code(node)?,
                }
            }
            _ if !is_short || ast.has_block(node) => self.code(node)?,
            Node::Call(callee, arguments)
                if let [condition, rest @ ..] = ast.items(arguments)
                    && rest.len() < 2
                    && self.builtin(callee) == Some("assert") =>
            {
                let (mut line, holds) = self.condition(*condition)?;
                self.worked.failed_checks += usize::from(!holds);
                for &message in rest {
                    line.description = self.evaluate(message)?.to_text(self.session.context())?;
                }
                Some((Line { verdict: Some(Verdict::Check(holds)), ..line }, Value::Nil))
            }
            Node::Call(callee, _)
                if matches!(
                    self.builtin(callee),
                    Some("print" | "write" | "display" | "precision")
                ) =>
            {
                self.evaluate(node).map(|_| None)?
            }
            Node::Define { name, function }
                if let Node::Function { parameters, body } = ast.node(function) =>
            {
                self.run(node)?;
                let head = Math::Call(
                    ast.text(name).into(),
                    ast.items(parameters).iter().map(|&it| self.formula(it)).collect(),
                );
                Some((
                    Line { parts: vec![("", head), ("=", self.formula(body))], ..Line::default() },
                    Value::Nil,
                ))
            }
            Node::Update { target, .. } | Node::Assign { targets: target, .. }
                if ast.list(target).iter().all(|&it| ast.is_name(it))
                    && !matches!(ast.node(target), Node::Index(..) | Node::Field(..)) =>
            {
                Some((self.update(node, target)?, Value::Nil))
            }
            it if it.is_expression() => Some(self.calculation(None, node)?),
            _ => self.code(node)?,
        };
        let description = self.description(
            if line.is_some() { span } else { Span { start: span.end, ..span } },
            next,
        );
        match (line, self.worked.items.last_mut()) {
            (Some(line), _) => self.finish(line, description, span)?,
            (None, Some(Item::Line(last))) if last.description.is_empty() => {
                last.description = description
            }
            (None, Some(Item::Code(code))) if !description.is_empty() => {
                *code += &format!("  # {description}")
            }
            (None, _) => {}
        }
        self.worked.items.extend(self.capture.take());
        Ok(())
    }

    /// Adds a line, and the table or the picture that its value is.
    fn finish(
        &mut self,
        (mut line, value): (Line, Value),
        description: String,
        span: Span,
    ) -> Result<()> {
        line.description = [line.description, description].join(" ").trim().to_owned();
        let figure = self.figure(&value)?;
        let is_only_a_call = line.parts.len() == 1 && matches!(figure, Some(Item::Picture { .. }));
        if !is_only_a_call || !line.description.is_empty() {
            self.add(Item::Line(line));
        }
        self.worked.items.extend(figure);
        self.session.report_notes(&self.ast.source, span);
        Ok(())
    }

    fn builtin(&self, name: NodeId) -> Option<&'static str> {
        let Variable::Global(global) = self.pieces.file.variable(name)? else { return None };
        builtins::find(self.ast.text(name))
            .filter(|_| !self.session.globals().is_assigned(global))
            .map(|it| it.name)
    }

    fn run(&mut self, node: NodeId) -> Result<()> {
        let code = self.session.piece(self.pieces, Part::Statement(node))?;
        Ok(self.session.call(&code, &[]).map(drop)?)
    }

    fn evaluate(&mut self, node: NodeId) -> Result<Value> {
        let code = self.session.piece(self.pieces, Part::Value(node))?;
        Ok(self.session.call(&code, &[])?)
    }

    /// Shows a statement as it is written, and runs it.
    fn code(&mut self, node: NodeId) -> Result<Option<(Line, Value)>> {
        let (ast, text) = (self.ast, self.ast.source.slice(self.ast.extent(node)));
        match self.worked.items.last_mut() {
            Some(Item::Code(earlier)) => *earlier += &format!("\n{text}"),
            _ => self.add(Item::Code(text.into())),
        }
        let name = match ast.node(node) {
            Node::Assign { targets, .. }
                if let &[name] = ast.list(targets)
                    && ast.is_name(name) =>
            {
                name
            }
            it if it.is_expression() => {
                let value = self.evaluate(node)?;
                return self.result(Line::default(), None, value).map(Some);
            }
            _ => return self.run(node).map(|()| None),
        };
        self.run(node)?;
        let value = self.evaluate(name)?;
        let line = Line { parts: vec![("", self.formula(name))], ..Line::default() };
        (!value.is_function()).then(|| self.result(line, Some(name), value)).transpose()
    }

    /// Shows the conditions of an `if` up to the one that holds, and then its branch.
    fn choice(&mut self, target: Option<NodeId>, node: NodeId) -> Result<()> {
        let (ast, Node::If(parts)) = (self.ast, self.ast.node(node)) else { unreachable!() };
        let (branches, otherwise) = ast.items(parts).as_chunks::<2>();
        let mut taken = otherwise.first().copied();
        for &[condition, block] in branches {
            let (line, holds) = self.condition(condition)?;
            self.add(Item::Line(Line { verdict: Some(Verdict::Condition(holds)), ..line }));
            if holds {
                taken = Some(block);
                break;
            }
        }
        let statements = taken.map_or(&[][..], |block| {
            self.position = ast.span(block).start;
            if let Node::Block(all) = ast.node(block) { ast.items(all) } else { &[] }
        });
        let value =
            statements.last().filter(|&&it| target.is_some() && ast.node(it).is_expression());
        statements[..statements.len() - value.iter().len()]
            .iter()
            .try_for_each(|&it| self.statement(it))?;
        match (target, value) {
            (Some(_), Some(&value)) if let Node::If(_) = ast.node(value) => {
                self.choice(target, value)
            }
            (Some(_), Some(&value)) => {
                let (line, span) = (self.calculation(target, value)?, ast.span(value));
                let description = self.description(span, ast.span(node).end);
                self.finish(line, description, span)
            }
            _ => self.result(Line::default(), target, Value::Nil).map(drop),
        }
    }

    fn condition(&mut self, node: NodeId) -> Result<(Line, bool)> {
        let ([formula, middle], value) = self.work_out(node)?;
        let mut line = Line::default();
        line.extend([("", formula), (":", middle)]);
        // The two sides themselves are what a reader compares.
        if let Some((operator, a, b)) =
            self.ast.comparison(node).filter(|it| self.ast.comparison(it.1).is_none())
            && self.inputs(node).1
        {
            let sides = [a, b].map(|side| {
                Ok(Input { span: self.ast.span(side), global: None, value: self.evaluate(side)? })
            });
            let sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
            let [a, b] = [self.show(&sides[0].value, DIGITS)?, self.show(&sides[1].value, DIGITS)?];
            let is_worked_out = [&sides[0], &sides[1]].iter().any(|it| {
                self.ast.source.slice(it.span).contains(['(', '*', '/', '+', '^'])
                    && !self.ast.source.slice(it.span).starts_with(|it: char| it.is_ascii_digit())
            });
            if is_worked_out && (a.text != b.text || operator == Binary::Equal) {
                line.extend([(":", self.substituted(node, &sides, None)?)]);
            }
        }
        let holds = value.truth().map_err(|error| {
            Failure::from(crate::base::Diagnostic {
                source: Some(Arc::clone(&self.ast.source)),
                span: self.ast.span(node),
                ..error.to_diagnostic()
            })
        })?;
        Ok((line, holds))
    }

    fn calculation(&mut self, target: Option<NodeId>, node: NodeId) -> Result<(Line, Value)> {
        let ([formula, middle], value) = self.work_out(node)?;
        let mut line = Line::default();
        line.extend(target.map(|name| ("=", self.formula(name))));
        let is_literal = matches!(self.ast.node(node), Node::Number | Node::Quantity { .. })
            && matches!(formula, Math::Value(_));
        let is_table =
            self.figure(&value)?.is_some() && matches!(self.ast.node(node), Node::List(_));
        // What is converted is plain from the result's unit.
        let [formula, middle] = [formula, middle].map(|math| match math {
            Math::Row(mut row)
                if target.is_some()
                    && value.downcast::<Quantity>().is_some()
                    && row.len() == 3
                    && row[1] == Math::Sign(" to ".into()) =>
            {
                row.swap_remove(0)
            }
            other => other,
        });
        line.extend([("=", formula), ("=", middle)].into_iter().filter(|_| !is_table));
        let shown = line.parts.len();
        let (mut line, value) = self.result(line, target, value)?;
        line.parts.truncate(if is_literal { shown } else { usize::MAX });
        Ok((line, value))
    }

    /// `x += 1` and `a, b = pair`
    fn update(&mut self, node: NodeId, target: NodeId) -> Result<Line> {
        let value =
            if let Node::Assign { values, .. } = self.ast.node(node) { values } else { node };
        let value = if let &[only] = self.ast.list(value) { only } else { value };
        let inputs = self.inputs(value).0;
        let mut line = Line::default();
        line.extend([
            ("", self.formula(target)),
            ("=", self.formula(value)),
            ("=", self.substituted(value, &inputs, None)?),
        ]);
        drop(inputs);
        self.run(node)?;
        let value = self.evaluate(target)?;
        let shown = self.show(&value, DIGITS)?;
        line.extend([(
            if shown.rounded.is_some() { "≈" } else { "=" },
            as_math(&value, shown.text),
        )]);
        Ok(line)
    }

    /// Stores a value, and ends its line with it.
    fn result(
        &mut self,
        mut line: Line,
        target: Option<NodeId>,
        value: Value,
    ) -> Result<(Line, Value)> {
        match target.and_then(|it| self.pieces.file.variable(it)) {
            Some(Variable::Global(global)) => {
                _ = self.session.replace_global(global, value.clone())
            }
            _ if !matches!(value, Value::Nil) => _ = self.session.set_global("ans", value.clone()),
            _ => {}
        }
        if !matches!(value, Value::Nil) && !value.is_function() && self.figure(&value)?.is_none() {
            let shown = self.show(&value, DIGITS)?;
            line.extend([(
                if shown.rounded.is_some() { "≈" } else { "=" },
                as_math(&value, shown.text),
            )]);
        }
        Ok((line, value))
    }
}

fn as_math(value: &Value, text: String) -> Math {
    let is_numbers = matches!(value, Value::List(_)) && !text.contains(['"', '{', '<', '…']);
    if is_numbers
        || value.as_object().is_some_and(|it| it.key().is_some())
        || Quantity::of(value).is_some()
    {
        Math::Value(text)
    } else {
        Math::Code(text)
    }
}

impl Line {
    /// Adds parts, but for any that would repeat the one before.
    fn extend(&mut self, parts: impl IntoIterator<Item = (&'static str, Math)>) {
        for (sign, math) in parts {
            match self.parts.last_mut() {
                Some(last) if last.1.to_string() == math.to_string() => {
                    last.0 = if sign == "≈" && !last.0.is_empty() { sign } else { last.0 }
                }
                Some(_) => self.parts.push((sign, math)),
                None => self.parts.push(("", math)),
            }
        }
    }
}

//! Puts the values of a formula's variables into it.

use std::rc::Rc;

use foldhash::HashMap;

use super::{LONGEST_FORMULA, Result, Worker, as_math};
use crate::base::{Binary, Span};
use crate::builtins;
use crate::bytecode::Variable;
use crate::compiler::Part;
use crate::number::Style;
use crate::resolver::Glued;
use crate::syntax::{Node, NodeId};
use crate::tools::note::Math;
use crate::tools::note::formula::Formula;
use crate::tools::note::numbers::{DIGITS, Shown, show};
use crate::units::Target;
use crate::value::{Prototype, Quantity, Value};

/// A variable that a formula reads, or an item of one.
pub(super) struct Input {
    pub span: Span,
    pub global: Option<u32>,
    pub value: Value,
}

impl Worker<'_> {
    pub(super) fn formula(&self, node: NodeId) -> Math {
        self.with_values(node, &HashMap::default())
    }

    pub(super) fn with_values(&self, node: NodeId, values: &HashMap<(u32, u32), Math>) -> Math {
        let (formula, span) = (Formula { file: &self.pieces.file, values }, self.ast.span(node));
        match self.ast.node(node) {
            _ if span.end - span.start > LONGEST_FORMULA => Math::Code(self.ast.text(node).into()),
            Node::Update { target, operator, value } => {
                let is_tight = matches!(operator, Binary::Add)
                    || !matches!(
                        self.ast.node(value),
                        Node::Binary(..) | Node::ImpliedProduct(..) | Node::Convert(..)
                    );
                let right = Math::Bracket(formula.of(value).into());
                let loose = || {
                    Math::Row(vec![
                        formula.of(target),
                        Math::Sign(format!(" {} ", operator.written().symbol())),
                        right,
                    ])
                };
                if is_tight && !matches!(self.ast.node(value), Node::Convert(..)) {
                    formula.operation(operator, target, value)
                } else {
                    loose()
                }
            }
            _ => formula.of(node),
        }
    }

    /// The variables of a formula as they are now, and whether running it again would be quick and harmless.
    pub(super) fn inputs(&mut self, node: NodeId) -> (Vec<Input>, bool) {
        let (ast, file) = (self.ast, &self.pieces.file);
        let (mut inputs, mut is_repeatable, mut waiting) = (Vec::new(), true, vec![node]);
        while let Some(node) = waiting.pop() {
            let mut read = |span, variable: Option<Variable>| {
                let Some(Variable::Global(global)) = variable else { return };
                let value = self.session.global(self.session.globals().name(global)).cloned();
                inputs.extend(value.map(|value| Input { span, global: Some(global), value }));
            };
            match ast.node(node) {
                _ if file.variable(node).is_some() => read(ast.span(node), file.variable(node)),
                Node::Quantity { unit, .. }
                    if let Some(Glued::Product(variables)) = file.glued.get(&node) =>
                {
                    ast.factors(unit)
                        .iter()
                        .zip(variables)
                        .for_each(|(it, &variable)| read(it.name, Some(variable)));
                }
                Node::Field(..) | Node::Index(..) if ast.is_lookup(node) => {
                    inputs.extend(self.evaluate(node).ok().map(|value| Input {
                        span: ast.span(node),
                        global: None,
                        value,
                    }));
                }
                // Its own parameters are no globals, and what it is given to may do anything.
                Node::Function { body, .. } => {
                    is_repeatable = false;
                    waiting.push(body);
                }
                Node::Comprehension(parts) => {
                    is_repeatable = false;
                    waiting.extend(ast.items(parts));
                }
                Node::Call(callee, arguments) => {
                    let record = self.builtin(callee).and_then(builtins::find);
                    is_repeatable &= record.is_some_and(|it| it.numeric.is_some());
                    waiting.extend(ast.items(arguments));
                }
                _ => ast.each_child(node, |child| waiting.push(child)),
            }
        }
        inputs.retain(|it| {
            !it.value.is_function()
                && !matches!(it.value, Value::Map(_))
                && it.value.downcast::<Quantity>().is_none_or(|it| it.anniversary.is_none())
                && it.value.length().is_none_or(|it| it <= 8)
        });
        (inputs, is_repeatable)
    }

    pub(super) fn show(&mut self, value: &Value, digits: usize) -> Result<Shown> {
        let display = self.session.platform().display.clone();
        Ok(show(value, digits, display.as_ref(), self.session.context())?)
    }

    /// The formula with its values put in. They get more digits until it gives the result that is shown.
    pub(super) fn substituted(
        &mut self,
        node: NodeId,
        inputs: &[Input],
        check: Option<(&Rc<Prototype>, &Value)>,
    ) -> Result<Math> {
        let (mut shown, mut agrees) = (Vec::new(), true);
        for digits in [DIGITS, 7, 8, 10, 12, 15, 20, 30] {
            let context = self.session.context();
            agrees = true;
            shown = inputs
                .iter()
                .map(|it| show(&it.value.unmarked(), digits, None, context))
                .collect::<crate::value::Result<_>>()?;
            let Some((code, result)) =
                check.filter(|_| shown.iter().any(|it| it.rounded.is_some()))
            else {
                break;
            };
            let rounded = || {
                inputs
                    .iter()
                    .zip(&shown)
                    .filter_map(|(input, shown)| Some((input.global?, shown.rounded.as_ref()?)))
            };
            let now: Vec<_> = rounded()
                .map(|(global, value)| self.session.replace_global(global, value.clone()))
                .collect();
            let again = self.session.call(code, &[]);
            rounded()
                .collect::<Vec<_>>()
                .iter()
                .zip(now)
                .rev()
                .for_each(|(it, value)| _ = self.session.replace_global(it.0, value));
            match again {
                Ok(again) if self.show(&again, DIGITS)?.text == self.show(result, DIGITS)?.text => {
                    break;
                }
                Err(error) if !error.is_catchable() => return Err(error.into()),
                _ => agrees = false,
            }
        }
        if !agrees {
            return self.with_fractions(node, inputs);
        }
        let place = |(input, shown): (&Input, Shown)| {
            ((input.span.start, input.span.end), as_math(&input.value, shown.text))
        };
        Ok(self.with_values(node, &inputs.iter().zip(shown).map(place).collect()))
    }

    /// No decimal gives `floor(a * 3)` where `a` is a third. So this puts in exact values, and leaves other names.
    fn with_fractions(&mut self, node: NodeId, inputs: &[Input]) -> Result<Math> {
        let mut values = HashMap::default();
        for Input { span, value, .. } in inputs {
            let fraction = Target::Style(Style::Fraction);
            if value.as_number().is_some_and(|it| it.is_exact()) {
                let context = self.session.context();
                let text = value.convert(&fraction, context)?.to_text(context)?;
                let is_whole = !text.contains('/');
                let math = Math::Value(text);
                values.insert(
                    (span.start, span.end),
                    if is_whole { math } else { Math::Bracket(math.into()) },
                );
            }
        }
        Ok(self.with_values(node, &values))
    }

    /// A formula and the same with its values, and its result.
    pub(super) fn work_out(&mut self, node: NodeId) -> Result<([Math; 2], Value)> {
        let (inputs, is_repeatable) = self.inputs(node);
        // A call may change a list, so that is written down first.
        let early = (!is_repeatable).then(|| self.substituted(node, &inputs, None)).transpose()?;
        let code = self.session.piece(self.pieces, Part::Value(node))?;
        let value = self.session.call(&code, &[])?;
        let middle = match early {
            None => self.substituted(node, &inputs, Some((&code, &value)))?,
            Some(early) => {
                let is_one_step =
                    inputs.len() == 1 && matches!(self.ast.node(node), Node::Call(..));
                // If a call has changed a variable, its uses may each have seen another value.
                let is_true = is_one_step || {
                    let now = self.inputs(node).0;
                    self.substituted(node, &now, None)? == early
                };
                if is_true { early } else { self.formula(node) }
            }
        };
        Ok(([self.formula(node), middle], value))
    }
}

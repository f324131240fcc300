//! Makes a chunk of each function's lines.

use std::rc::Rc;

use foldhash::HashMap;

use super::operand::constant;
use super::reading::{Function, Line, Text, is_name};
use super::variables::{self, Locals, callee};
use super::verifier::verify;
use crate::base::{Diagnostic, MOST_ERRORS, Span, abbreviate, did_you_mean};
use crate::bytecode::{
    CallSite, Chunk, Constant, Globals, GluedUnit, Import, Literal, Negative, Op, Variable,
};
use crate::compiler::append;
use crate::number::{Context, Format, Number};
use crate::resolver::Usage;
use crate::syntax::{Names, unit};

type Result<T> = std::result::Result<T, Diagnostic>;

/// The most values that one instruction may name.
const MOST_VALUES: u32 = 1_000_000;

struct Builder<'a> {
    text: &'a Text,
    function: &'a Function,
    locals: &'a Locals<'a>,
    /// Where each label is. Letter case does not count.
    labels: HashMap<String, u32>,
    chunk: Chunk,
    /// The functions that have been built, until the one round each takes it.
    built: &'a mut Vec<Option<Chunk>>,
    imports: &'a [Import],
    globals: &'a mut Globals,
    usage: &'a mut Usage,
    names: &'a Names,
    context: &'a Context,
}

/// `imports` are those of [`Text::declarations`].
pub(crate) fn build(
    text: &Text,
    imports: &[Import],
    (globals, usage): (&mut Globals, &mut Usage),
    names: &Names,
    context: &Context,
) -> std::result::Result<Chunk, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let locals = variables::locals(text, &mut errors);
    let mut built: Vec<_> = locals.iter().map(|_| None).collect();
    for (index, (function, locals)) in text.functions.iter().zip(&locals).enumerate().rev() {
        let name = if index == 0 { "main" } else { text.source.slice(function.name) };
        let chunk = Chunk {
            definition: function.span,
            parameters: function.parameters.len(),
            defaults: function.defaults,
            locals: locals.names.clone(),
            shared: locals.shared.iter().flatten().copied().collect(),
            ..Chunk::new(name, index == 0, &text.source)
        };
        let (labels, built) = (HashMap::default(), &mut built);
        let mut builder = Builder {
            text,
            function,
            locals,
            labels,
            chunk,
            built,
            imports,
            globals,
            usage,
            names,
            context,
        };
        let mut own = builder.lines();
        own.extend(own.is_empty().then(|| verify(&mut builder.chunk).err()).flatten());
        builder.built[index] = Some(builder.chunk);
        errors.extend(own);
    }
    Diagnostic::gather(errors, &text.source)
        .map(|()| built.swap_remove(0).expect("the top level is built"))
}

impl Builder<'_> {
    fn emit(&mut self, op: Op, span: Span) {
        self.chunk.code.push(op);
        self.chunk.spans.push(span);
    }

    fn label(&self, name: Span) -> String {
        self.text.source.slice(name).to_lowercase()
    }

    fn lines(&mut self) -> Vec<Diagnostic> {
        let (mut errors, mut offset) = (Vec::new(), 0);
        for &line in &self.function.lines {
            match line {
                Line::Label(name) if self.labels.insert(self.label(name), offset).is_some() => {
                    errors.push(Diagnostic::new(name, "there is a label of this name already"))
                }
                Line::Label(name) => {
                    self.chunk.label_names.push((offset, self.text.source.slice(name).into()))
                }
                Line::Instruction {
                    op: Op::JumpIfFalse(_) | Op::JumpIfTrue(_), operand, ..
                } if self.labels.contains_key(&self.label(operand)) => offset += 2,
                Line::Instruction { .. } => offset += 1,
            }
        }
        for &line in &self.function.lines {
            if let (Line::Instruction { op, operand, span }, ..MOST_ERRORS) = (line, errors.len()) {
                let op = self.instruction(op, operand, span).unwrap_or_else(|error| {
                    errors.push(error);
                    op
                });
                self.emit(op, span);
            }
        }
        if self.chunk.is_top_level {
            let span = self.chunk.spans.last().copied().unwrap_or_default();
            [Op::Push(Literal::Nil), Op::Return].into_iter().for_each(|op| self.emit(op, span));
        }
        errors
    }

    fn instruction(&mut self, op: Op, operand: Span, span: Span) -> Result<Op> {
        let (text, mnemonic) = (self.text.source.slice(operand), op.mnemonic());
        let needs =
            |what: &str| Diagnostic::new(span, format!("`{mnemonic}` needs {what} after it"));
        let count = || {
            text.parse()
                .ok()
                .filter(|&it| it <= MOST_VALUES)
                .ok_or_else(|| needs("a count, of at most a million,"))
        };
        let no_unit = || match text {
            "" => needs("a unit"),
            _ => Diagnostic::new(operand, format!("`{}` is not a unit", abbreviate(text, 30))),
        };
        let unit = || unit::read(text, self.names).map(Rc::new).ok_or_else(no_unit);
        let ends = |words: [&str; 2]| {
            words.map(|it| {
                if [it, "both"].contains(&text) {
                    Negative::BeforeStart
                } else {
                    Negative::FromBack
                }
            })
        };
        let is_top_level = self.chunk.is_top_level;
        Ok(match op {
            Op::Push(_) if text.is_empty() => {
                return Err(
                    needs("a value").help("write the likes of `PUSH 1`; `#` starts a comment")
                );
            }
            Op::Push(_) => Op::Push(self.literal(operand)?),
            Op::Load(_) if Number::is_well_formed(text) => {
                return Err(
                    needs("a variable's name").help(format!("write `PUSH {text}` for a number"))
                );
            }
            Op::Load(_) | Op::Store(_) | Op::Given(_) if !is_name(text) => {
                return Err(needs("a variable's name"));
            }
            Op::Load(_) => Op::Load(self.variable(text, operand, false)),
            Op::Store(_) => Op::Store(self.variable(text, operand, true)),
            Op::Given(_) => match self.locals.slots.get(text) {
                Some(&slot) if (slot as usize) < self.chunk.parameters => {
                    Op::Given(self.variable(text, operand, false))
                }
                _ => return Err(needs("a parameter's name")),
            },
            Op::Pop(_) if text.is_empty() => Op::Pop(1),
            Op::Pop(_) => Op::Pop(count().map_err(|_| {
                needs("nothing, or a count,").help("to pop a value into a variable, write `STORE`")
            })?),
            Op::Pick(_) if self.text.source.slice(span).eq_ignore_ascii_case("DUP") => op,
            Op::Pick(_) => Op::Pick(count()?),
            Op::List(_) => Op::List(count()?),
            Op::Map(_) => Op::Map(count()?),
            Op::Extend(_) => Op::Extend(count()?),
            Op::Unpack(_) => Op::Unpack(count()?),
            Op::Join(_) => Op::Join(count()?),
            Op::Range(_) | Op::RangeBy(_) if !matches!(text, ".." | "..<") => {
                return Err(needs("`..` or `..<`"));
            }
            Op::Range(_) => Op::Range(text == ".."),
            Op::RangeBy(_) => Op::RangeBy(text == ".."),
            Op::Slice(_) if !matches!(text, "start" | "end" | "both") => {
                return Err(needs("`start`, `end` or `both`"));
            }
            Op::Slice(_) => Op::Slice(ends(["start", "end"])),
            Op::IndexFrom(_) if matches!(text, "" | "start") => {
                Op::IndexFrom(ends(["start"; 2])[0])
            }
            Op::Format(_) => {
                let format = Format::parse(text.trim_matches('"'))
                    .ok_or_else(|| needs("a format").help(Format::GRAMMAR))?;
                Op::Format(append(&mut self.chunk.formats, format))
            }
            Op::Import(_) | Op::DefineUnit(_) if !is_top_level => {
                return Err(Diagnostic::new(
                    span,
                    format!("`{mnemonic}` works only at the top level"),
                ));
            }
            Op::Import(_) => {
                let import = self
                    .imports
                    .get(self.chunk.imports.len())
                    .ok_or_else(|| needs("a file's name in quotes"))?;
                Op::Import(append(
                    &mut self.chunk.imports,
                    Import { span: operand, ..import.clone() },
                ))
            }
            Op::DefineUnit(_) if unit()?.only().is_none_or(|it| it.own.is_none()) => {
                return Err(needs("a new name"));
            }
            Op::DefineUnit(_) => Op::DefineUnit(append(&mut self.chunk.units, unit()?)),
            Op::Unit(_) => Op::Unit(append(&mut self.chunk.units, unit()?)),
            Op::Convert(_) => Op::Convert(append(
                &mut self.chunk.targets,
                unit::read_target(text, self.names).ok_or_else(no_unit)?,
            )),
            Op::IsProduct(_) => {
                let words = text
                    .split(|it: char| !it.is_alphabetic() && it != '_')
                    .filter(|it| !it.is_empty());
                let names = words.map(|word| self.globals.number(word)).collect();
                Op::IsProduct(append(
                    &mut self.chunk.glued,
                    GluedUnit { text: text.into(), names, was_unit: false.into() },
                ))
            }
            Op::Call(_) => self.call(operand, span)?,
            Op::Closure(index) => {
                let child =
                    self.built[index as usize].take().expect("an inner function is built first");
                Op::Closure(append(&mut self.chunk.children, Rc::new(child)))
            }
            Op::Return if is_top_level => {
                return Err(Diagnostic::new(span, "`RETURN` works only inside a function")
                    .help("write `PRINT` to show a value"));
            }
            _ if op.target().is_some() && text.is_empty() => {
                return Err(needs("a label").help(
                    "write the likes of `JUMP again`; where a label stands, it ends in `:`",
                ));
            }
            _ if op.target().is_some() => self.jump(op, operand, span)?,
            _ if text.is_empty() => op,
            _ => {
                let help = "it takes its values from the stack, so `PUSH` or `LOAD` them first; a comment starts with `#`";
                return Err(Diagnostic::new(
                    operand,
                    format!(
                        "nothing goes after `{}`",
                        self.text.source.slice(Span { end: operand.start, ..span }).trim_end()
                    ),
                )
                .help(help));
            }
        })
    }

    fn literal(&mut self, operand: Span) -> Result<Literal> {
        let is = |word| self.text.source.slice(operand).eq_ignore_ascii_case(word);
        if is("nil") || is("true") || is("false") {
            return Ok(if is("nil") { Literal::Nil } else { Literal::Bool(is("true")) });
        }
        Ok(match constant(&self.text.source.text, operand, self.context)? {
            Constant::Number(Number::Int(n)) if let Ok(small) = n.try_into() => Literal::Int(small),
            other => Literal::Constant(append(&mut self.chunk.constants, other)),
        })
    }

    fn variable(&mut self, name: &str, span: Span, is_stored: bool) -> Variable {
        match self.locals.slots.get(name) {
            Some(&slot) if self.locals.shared[slot as usize].is_some() => Variable::Shared(slot),
            Some(&slot) => Variable::Local(slot),
            None => {
                let (global, source) = (self.globals.number(name), &self.text.source);
                match is_stored {
                    true => self.usage.write(global, source, span, false),
                    false => self.usage.read(
                        global,
                        source,
                        span,
                        (!self.chunk.is_top_level).then(Rc::default).as_ref(),
                    ),
                }
                Variable::Global(global)
            }
        }
    }

    /// `CALL name/count`, and then the names of any options.
    fn call(&mut self, operand: Span, span: Span) -> Result<Op> {
        let text = self.text.source.slice(operand);
        let (name, mut rest) =
            (callee(text), text.split_once('/').map_or("", |it| it.1).split_whitespace());
        let arguments = rest.next().and_then(|it| it.parse().ok()).filter(|&it| it <= MOST_VALUES);
        let options: Option<Vec<Rc<str>>> =
            rest.map(|it| Some(it.strip_suffix(':')?.into())).collect();
        let Some((arguments, options)) = arguments
            .zip(options)
            .filter(|it| it.1.len() <= it.0 as usize && (name.is_empty() || is_name(name)))
        else {
            return Err(Diagnostic::new(span, "`CALL` needs a function's name, a `/`, and how many values it takes from the stack")
                .help("write the likes of `CALL sqrt/1` or `CALL max/2`"));
        };
        let place = Span { end: operand.start + name.len() as u32, ..operand };
        let is_defined =
            || self.text.functions.iter().any(|it| self.text.source.slice(it.name) == name);
        if self.labels.contains_key(name)
            && self.chunk.is_top_level
            && self.globals.find(name).is_none()
            && !is_defined()
        {
            return Err(Diagnostic::new(
                place,
                format!("`{name}` is a label, and `CALL` needs a function"),
            )
            .help(format!("put its instructions between `fn {name}(…)` and `end`")));
        }
        let callee = (!name.is_empty())
            .then(|| (self.variable(name, place, false), self.globals.number(name)));
        Ok(Op::Call(append(&mut self.chunk.calls, CallSite { callee, arguments, options })))
    }

    /// Only `LOOP` goes backwards, and counts a step. A conditional jump that goes back skips one.
    fn jump(&mut self, mut op: Op, label: Span, span: Span) -> Result<Op> {
        let Some(&target) = self.labels.get(&self.label(label)) else {
            let name = abbreviate(self.text.source.slice(label), 30);
            let help = did_you_mean(&name, self.labels.keys().map(String::as_str));
            let help = name.ends_with(':').then(|| "a jump names its label without the `:`".to_owned()).or(help).unwrap_or(format!(
                "put a line `{name}:` where it should go; a jump cannot enter or leave a function"
            ));
            return Err(
                Diagnostic::new(label, format!("there is no label `{name}` here")).help(help)
            );
        };
        let here = self.chunk.code.len() as u32;
        match op {
            Op::Loop(_) if target > here => return Ok(Op::Jump(target)),
            _ if target > here => *op.target_mut().expect("it is a jump") = target,
            Op::Next(_) | Op::Try(_) => {
                return Err(Diagnostic::new(
                    span,
                    format!("the label of `{}` must come after it", op.mnemonic()),
                ));
            }
            Op::JumpIfFalse(_) => self.emit(Op::JumpIfTrue(here + 2), span),
            Op::JumpIfTrue(_) => self.emit(Op::JumpIfFalse(here + 2), span),
            _ => {}
        }
        Ok(if target > here { op } else { Op::Loop(target) })
    }
}

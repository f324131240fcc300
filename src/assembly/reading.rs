//! Cuts assembly into functions, labels and instructions.

use std::sync::Arc;

use super::operand::operation;
use crate::base::{
    Diagnostic, Limit, MOST_ERRORS, Source, Span, abbreviate, did_you_mean, is_space, limits,
};
use crate::bytecode::Op;
use crate::syntax::token::{self, Kind, lex};

pub(crate) struct Text {
    pub source: Arc<Source>,
    /// The top level is first, and each function comes before those inside it.
    pub(super) functions: Vec<Function>,
}

#[derive(Default)]
pub(super) struct Function {
    pub name: Span,
    pub parameters: Vec<Span>,
    /// How many of the last parameters may be left out.
    pub defaults: usize,
    pub outer: Vec<Span>,
    pub enclosing: Option<usize>,
    pub lines: Vec<Line>,
    /// From `fn` to `end`.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Line {
    Label(Span),
    /// Until it is built, the `op` has a zero for its operand.
    Instruction {
        op: Op,
        operand: Span,
        span: Span,
    },
}

/// A name, or the `lib.total` of an imported file. The compiler's hidden variables end in `′`.
pub(super) fn is_name(text: &str) -> bool {
    text.split('.').all(|part| token::is_name(part.trim_end_matches('′')))
}

struct Reader<'a> {
    text: &'a str,
    functions: Vec<Function>,
    open: Vec<usize>,
}

pub(crate) fn read(source: &Arc<Source>) -> Result<Text, Vec<Diagnostic>> {
    let text = &source.text;
    let mut reader = Reader { text, functions: vec![Function::default()], open: vec![0] };
    let (mut errors, mut start, mut is_comment) = (Vec::new(), 0, false);
    let ends = lex(text, 0)
        .filter(|it| matches!(it.kind, Kind::Newline | Kind::Semicolon | Kind::Comment));
    for end in
        ends.map(|it| (it.kind, it.span.range())).chain([(Kind::End, text.len()..text.len())])
    {
        if !is_comment && errors.len() < MOST_ERRORS {
            errors.extend(reader.line(&text[start..end.1.start]).err());
        }
        (start, is_comment) = (end.1.end, end.0 == Kind::Comment);
    }
    if let [_, .., last] = reader.open[..] {
        let error = Diagnostic::new(reader.functions[last].span, "this function is never closed");
        errors.push(error.help("put `end` on a line after its last instruction"));
    }
    Diagnostic::gather(errors, source)
        .map(|()| Text { source: Arc::clone(source), functions: reader.functions })
}

impl Reader<'_> {
    /// Where a part of the text is.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start..start + part.len())
    }

    fn current(&mut self) -> &mut Function {
        &mut self.functions[self.open[self.open.len() - 1]]
    }

    fn name(&self, text: &str) -> Result<Span, Diagnostic> {
        let (text, message) =
            (text.trim_matches(is_space), "a name is missing here, or is not well formed");
        if is_name(text) {
            Ok(self.span(text))
        } else {
            Err(Diagnostic::new(self.span(text), message))
        }
    }

    fn line(&mut self, line: &str) -> Result<(), Diagnostic> {
        let mut line = line.trim_matches(is_space);
        while let Some((label, rest)) = line.split_once([':', '：'])
            && !label.trim_end().is_empty()
            && label.trim_end().chars().all(|it| it.is_alphanumeric() || "_.".contains(it))
        {
            let label = Line::Label(self.span(label.trim_end()));
            self.current().lines.push(label);
            line = rest.trim_start_matches(is_space);
        }
        let (word, rest) = line.split_at(line.find(is_space).unwrap_or(line.len()));
        let (span, operand) = (self.span(line), rest.trim_start_matches(is_space));
        let is = |keyword| word.eq_ignore_ascii_case(keyword);
        if let Some(op) = operation(word).filter(|_| !is("closure")) {
            let instruction = Line::Instruction { op, operand: self.span(operand), span };
            self.current().lines.push(instruction);
        } else if is("fn") || is("closure") {
            self.begin(operand, span, is("fn"))?;
        } else if (is("end") || is("outer")) && self.open.len() == 1 {
            return Err(Diagnostic::new(span, format!("`{word}` works only inside a function"))
                .help("a program ends by itself, after its last line"));
        } else if is("end") && operand.is_empty() {
            self.current().span.end = span.end;
            self.open.pop();
        } else if is("outer") {
            let names =
                operand.split(',').map(|it| self.name(it)).collect::<Result<Vec<_>, _>>()?;
            self.current().outer.extend(names);
        } else if !line.is_empty() {
            let message = format!("`{}` is not an instruction", abbreviate(word, 30));
            return Err(Diagnostic::new(self.span(word), message).help(advice(word)));
        }
        Ok(())
    }

    /// `fn name(a, b?)` makes a function and stores it, and `CLOSURE name(a, b?)` only makes it.
    fn begin(&mut self, heading: &str, span: Span, stores: bool) -> Result<(), Diagnostic> {
        let (index, enclosing) = (self.functions.len(), self.open.last().copied());
        let parts = heading.strip_suffix(')').and_then(|it| it.split_once('('));
        let operand = self.span(parts.map_or(heading, |it| it.0).trim_end());
        let ops =
            [Op::Closure(index as u32)].into_iter().chain(operation("STORE").filter(|_| stores));
        self.current().lines.extend(ops.map(|op| Line::Instruction { op, operand, span }));
        self.functions.push(Function { name: operand, enclosing, span, ..Function::default() });
        self.open.push(index);
        if self.open.len() > limits::NESTING {
            return Err(Diagnostic::new(span, Limit::Nesting.to_string()));
        }
        let (name, parameters) = parts.ok_or_else(|| {
            Diagnostic::new(span, "a function's heading ends with its parameters, in brackets")
                .help("write the likes of `fn gcd(a, b)`")
        })?;
        self.name(name)?;
        for parameter in parameters.split(',').filter(|_| !parameters.trim().is_empty()) {
            let optional = parameter.trim_end().strip_suffix('?');
            let (name, function) =
                (self.name(optional.unwrap_or(parameter))?, &mut self.functions[index]);
            if optional.is_none() && function.defaults > 0 {
                return Err(Diagnostic::new(
                    name,
                    "a parameter that must be given follows one with a `?`",
                ));
            }
            function.defaults += usize::from(optional.is_some());
            function.parameters.push(name);
        }
        Ok(())
    }
}

/// What was probably meant by a word that is no instruction.
fn advice(word: &str) -> String {
    let ours = match &*word.to_uppercase() {
        "JMP" | "GOTO" | "BR" => "JUMP",
        "JZ" => "PUSH 0; EQ; JUMP_IF_TRUE",
        "JNZ" => "PUSH 0; NE; JUMP_IF_TRUE",
        "INC" => "PUSH 1; ADD",
        "DEC" => "PUSH 1; SUB",
        "MOV" => "STORE",
        "JF" | "IF" | "JUMPF" => "JUMP_IF_FALSE",
        "JT" | "JUMPT" => "JUMP_IF_TRUE",
        "RET" => "RETURN",
        "DROP" => "POP",
        "OVER" => "PICK 1",
        "REM" | "MODULO" => "MOD",
        "NEQ" => "NE",
        "LTE" | "LEQ" => "LE",
        "GTE" | "GEQ" => "GE",
        "CONST" => "PUSH",
        "GET" => "LOAD",
        "SET" => "STORE",
        "HALT" | "STOP" | "EXIT" => {
            return "a program ends after its last line; to end early, jump to a label there"
                .into();
        }
        "AND" | "OR" => {
            return "test each condition in turn, with `JUMP_IF_FALSE` or `JUMP_IF_TRUE`".into();
        }
        _ if word.parse::<f64>().is_ok() => &format!("PUSH {word}"),
        _ => {
            let near = did_you_mean(word, Op::reference().map(|it| it.mnemonic));
            return near.unwrap_or(
                "a comment starts with `#`, a label ends in `:`, and `stackcalc help instructions` lists the instructions"
                    .into(),
            );
        }
    };
    format!("did you mean `{ours}`?")
}

impl Text {
    /// Its `IMPORT` and `DEFINE_UNIT` lines as statements of the language, each on its own line.
    pub fn declarations(&self) -> Arc<Source> {
        let (mut text, mut number) = (String::new(), self.source.first_line);
        for line in &self.functions[0].lines {
            if let Line::Instruction {
                op: op @ (Op::Import(_) | Op::DefineUnit(_)),
                operand,
                span,
            } = *line
            {
                let gap = self.source.line_number(span.start) - number;
                let word = if let Op::Import(_) = op { "import" } else { "unit" };
                text += &format!("{}{word} {};", "\n".repeat(gap), self.source.slice(operand));
                number += gap;
            }
        }
        self.source.part(self.source.first_line, text)
    }
}

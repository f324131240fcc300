//! The textbook's step tables, as rows.

use super::evaluate::{Arithmetic, Evaluator};
use super::reasons::Narrator;
use super::token::Token;
use super::yard::{Rule, Yard};
use super::{Broken, Expression, Notation, detect, drills};
use crate::base::{Diagnostic, Limit, limits};
use crate::learn::{Language, Outline, say};
use crate::number::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Method {
    /// Infix to postfix
    ShuntingYard,
    /// Evaluate infix with a stack of numbers and a stack of operators
    TwoStack,
    /// Infix to prefix, scanning from the right
    ToPrefix,
    /// Evaluate postfix
    Postfix,
    /// Evaluate prefix
    Prefix,
    /// Draw the expression tree, with its three traversals
    Tree,
    /// Whether brackets are balanced, as in '{[()]}'
    Brackets,
    /// Whether a stack can turn one order into another, as in '1 2 3 -> 3 1 2'
    PopOrder,
}

impl Method {
    pub const NAMES: [(Self, &str); 8] = [
        (Self::ShuntingYard, "shunting-yard"),
        (Self::TwoStack, "two-stack"),
        (Self::ToPrefix, "to-prefix"),
        (Self::Postfix, "postfix"),
        (Self::Prefix, "prefix"),
        (Self::Tree, "tree"),
        (Self::Brackets, "brackets"),
        (Self::PopOrder, "pop-order"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// The notation that the method works on.
    fn notation(self) -> Option<Notation> {
        match self {
            Self::ShuntingYard | Self::TwoStack | Self::ToPrefix => Some(Notation::Infix),
            Self::Postfix => Some(Notation::Postfix),
            Self::Prefix => Some(Notation::Prefix),
            Self::Tree | Self::Brackets | Self::PopOrder => None,
        }
    }

    pub fn usual_for(notation: Notation) -> Self {
        match notation {
            Notation::Infix => Self::ShuntingYard,
            Notation::Postfix | Notation::Stack => Self::Postfix,
            Notation::Prefix => Self::Prefix,
        }
    }

    /// The stack whose depth counts most is the last.
    fn columns(self) -> &'static [Column] {
        match self {
            Self::ShuntingYard | Self::ToPrefix => &[Column::Output, Column::Operators],
            Self::TwoStack => &[Column::Numbers, Column::Operators],
            Self::Postfix | Self::Prefix | Self::Brackets => &[Column::Stack],
            Self::PopOrder => &[Column::Output, Column::Stack],
            Self::Tree => &[],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Output,
    Operators,
    Numbers,
    Stack,
}

impl Column {
    /// In English, this is also the field's name in JSON.
    pub fn title(self, language: Language) -> String {
        match self {
            Self::Output => say!(language, "output", "输出"),
            Self::Operators => say!(language, "operators", "运算符栈"),
            Self::Numbers => say!(language, "numbers", "操作数栈"),
            Self::Stack => say!(language, "stack", "栈"),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Row {
    /// `None` for the row after the last token.
    pub token: Option<String>,
    /// The state afterwards, one list for each of the explanation's columns, bottom first.
    pub stacks: Vec<Vec<String>>,
    pub note: String,
    /// Each push and pop, with its reason.
    pub actions: Vec<String>,
}

pub(crate) struct Explanation {
    pub method: Method,
    pub notation: Option<Notation>,
    pub columns: &'static [Column],
    pub rows: Vec<Row>,
    /// The tree, and its prefix, infix and postfix.
    pub tree: Option<(Outline, [String; 3])>,
    /// After an error, the rows are those that came before it.
    pub result: Result<String, Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The most that the last column has held, which can be in the middle of a row.
    pub depth: usize,
}

/// What to explain, apart from the text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request {
    pub method: Option<Method>,
    pub from: Option<Notation>,
    pub arithmetic: Arithmetic,
    pub rule: Rule,
    pub language: Language,
}

pub(crate) fn explain(text: &str, request: Request, context: &Context) -> Explanation {
    match request.method {
        Some(Method::Brackets) => return drills::brackets(text, request.language),
        Some(Method::PopOrder) => return drills::pop_order(text, request.language),
        _ => {}
    }
    // A method that is for one notation settles an expression that would fit two.
    let natural = request.method.and_then(Method::notation).filter(|_| request.from.is_none());
    let reading = match natural.map(|natural| detect(text, Some(natural), None)) {
        Some(Err(broken)) => detect(text, None, None).map_err(|_| broken),
        Some(whole) => whole,
        None => detect(text, request.from, None),
    };
    match reading {
        Ok(expression) => Explanation {
            warnings: expression.warnings(text),
            ..expression.explain(request, context)
        },
        Err(broken) => broken.explain(request, context),
    }
}

impl Explanation {
    pub(super) fn new(method: Method, notation: Option<Notation>) -> Self {
        let (columns, result) = (method.columns(), Ok(String::new()));
        Self {
            method,
            notation,
            columns,
            rows: Vec::new(),
            tree: None,
            result,
            warnings: Vec::new(),
            depth: 0,
        }
    }

    pub(super) fn add(&mut self, row: Row) {
        self.depth = self.depth.max(row.stacks.last().map_or(0, Vec::len));
        self.rows.push(row);
    }

    pub fn header(&self, language: Language) -> Vec<String> {
        let first = [say!(language, "step", "步骤"), say!(language, "token", "符号")];
        let columns = self.columns.iter().map(|column| column.title(language));
        first.into_iter().chain(columns).chain([say!(language, "why", "说明")]).collect()
    }

    /// A row as the cells under [`Self::header`].
    pub fn cells(&self, index: usize, language: Language) -> Vec<String> {
        let Row { token, stacks, note, .. } = &self.rows[index];
        let first = [
            (index + 1).to_string(),
            token.clone().unwrap_or_else(|| say!(language, "end", "结束")),
        ];
        first
            .into_iter()
            .chain(stacks.iter().map(|stack| stack.join(" ")))
            .chain([note.clone()])
            .collect()
    }

    /// Each stack, and the most that it has held.
    pub fn depths(&self) -> impl Iterator<Item = (Column, usize)> {
        let stacks =
            self.columns.iter().enumerate().filter(|(_, column)| **column != Column::Output);
        stacks.map(|(index, &column)| match index + 1 == self.columns.len() {
            true => (column, self.depth),
            false => {
                (column, self.rows.iter().map(|row| row.stacks[index].len()).max().unwrap_or(0))
            }
        })
    }

    /// Adds the rows for tokens in the order of the scan, and then the last row if `ends`. Gives what
    /// is on top of the stack of values.
    fn scan(
        &mut self,
        tokens: &[&Token],
        ends: bool,
        request: Request,
        context: &Context,
    ) -> Result<String, Diagnostic> {
        if let Some(excess) = tokens.get(limits::EXPLAINED_TOKENS) {
            return Err(excess.error(Limit::ExplainedTokens.to_string()));
        }
        let Request { arithmetic, rule, language, .. } = request;
        let top_is_first = self.method == Method::Prefix;
        let mut narrator = Narrator {
            language,
            yard: Yard { backwards: self.method == Method::ToPrefix, rule, ..Yard::default() },
            values: Evaluator { stack: Vec::new(), context, arithmetic, top_is_first },
            evaluates: self.method == Method::TwoStack,
        };
        for token in tokens.iter().copied().map(Some).chain(ends.then_some(None)) {
            self.add(match self.method {
                Method::Postfix | Method::Prefix => narrator.evaluate(token)?,
                _ => narrator.shunt(token)?,
            });
        }
        Ok(narrator.values.stack.pop().map(|entry| entry.text).unwrap_or_default())
    }
}

impl Expression {
    pub fn explain(&self, request: Request, context: &Context) -> Explanation {
        let method = request.method.unwrap_or(Method::usual_for(self.notation));
        let mut explanation = Explanation::new(method, Some(self.notation));
        let tree = &self.tree;
        let mut scan = |tokens: Vec<&Token>| explanation.scan(&tokens, true, request, context);
        let result = match method {
            Method::Postfix => scan(tree.tokens(Notation::Postfix).collect()),
            Method::Prefix => scan(tree.tokens(Notation::Prefix).rev().collect()),
            Method::TwoStack => self.as_infix().and_then(|infix| scan(infix.iter().collect())),
            Method::ShuntingYard => self
                .as_infix()
                .and_then(|infix| scan(infix.iter().collect()))
                .map(|_| tree.write(Notation::Postfix)),
            Method::ToPrefix => self
                .as_infix()
                .and_then(|infix| scan(infix.iter().rev().collect()))
                .map(|_| tree.write(Notation::Prefix)),
            Method::Tree | Method::Brackets | Method::PopOrder => {
                match self.tokens.get(limits::EXPLAINED_TOKENS) {
                    Some(excess) => Err(excess.error(Limit::ExplainedTokens.to_string())),
                    None => {
                        let orders = [Notation::Prefix, Notation::Infix, Notation::Postfix];
                        let outline = tree.outline();
                        explanation.depth = outline.height();
                        explanation.tree =
                            Some((outline, orders.map(|notation| tree.write(notation))));
                        Ok(tree.write(Notation::Infix))
                    }
                }
            }
        };
        Explanation { result, ..explanation }
    }

    /// The infix tokens. Those of a converted expression point at the whole of the original.
    fn as_infix(&self) -> Result<Vec<Token>, Diagnostic> {
        if self.notation == Notation::Infix {
            return Ok(self.tokens.clone());
        }
        let span = self.tokens.iter().fold(self.tokens[0].span, |span, token| span.to(token.span));
        let converted = detect(&self.tree.write(Notation::Infix), Some(Notation::Infix), None)
            .map_err(|broken| Diagnostic { span, ..broken.error })?;
        Ok(converted.tokens.into_iter().map(|token| Token { span, ..token }).collect())
    }
}

impl Broken {
    fn explain(self, request: Request, context: &Context) -> Explanation {
        let method = request.method.unwrap_or(Method::usual_for(self.notation));
        let mut explanation = Explanation::new(method, Some(self.notation));
        // Infix was read from the left, which tells nothing of a scan from the right.
        if method.notation() == Some(self.notation) && method != Method::ToPrefix {
            let _ = explanation.scan(&Vec::from_iter(&self.tokens), false, request, context);
        }
        Explanation { result: Err(self.error), ..explanation }
    }
}

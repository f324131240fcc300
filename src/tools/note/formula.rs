//! An expression's tree as [`Math`], with or without the values of its variables.

use foldhash::HashMap;

use super::Math;
use crate::base::{Binary, Precedence, Unary};
use crate::resolver::{Glued, Resolved};
use crate::syntax::token::{Kind, lex};
use crate::syntax::{Node, NodeId};

pub(super) struct Formula<'a> {
    pub file: &'a Resolved,
    /// What takes the place of each variable, by where it starts and ends.
    pub values: &'a HashMap<(u32, u32), Math>,
}

/// How closely a value that is put in is held by what stands beside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Hold {
    Free,
    /// An operator follows.
    Left,
    /// An operator comes before.
    Right,
    Divisor,
    /// It has a power or a suffix, or is an exponent.
    Tight,
}

fn sign(text: &str) -> Math {
    Math::Sign(text.into())
}

fn held(value: &Math, hold: Hold) -> Math {
    let Math::Value(text) = value else { return value.clone() };
    let needed = match text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.') {
        "" => return value.clone(),
        // A complex number is a sum, or a product.
        rest if rest.contains(" + ")
            || rest.contains(" - ")
            || (rest.ends_with('i') && !rest.contains(' ')) =>
        {
            Hold::Left
        }
        _ if text.starts_with('-') => Hold::Right,
        rest if rest.contains(['/', '*']) => Hold::Divisor,
        _ => Hold::Tight,
    };
    if hold >= needed { Math::Bracket(value.clone().into()) } else { value.clone() }
}

impl Formula<'_> {
    pub fn of(&self, node: NodeId) -> Math {
        self.part(node, Hold::Free)
    }

    pub fn operation(&self, operator: Binary, a: NodeId, b: NodeId) -> Math {
        let pair = |left, right| Box::new([self.part(a, left), self.part(b, right)]);
        let is_loose = operator.precedence() < Precedence::Sum;
        let [a, b] = match operator {
            Binary::Divide => return Math::Fraction(pair(Hold::Left, Hold::Divisor)),
            Binary::Power => return Math::Power(pair(Hold::Tight, Hold::Tight)),
            Binary::FloorDivide | Binary::Modulo => *pair(Hold::Tight, Hold::Tight),
            _ if is_loose => *pair(Hold::Free, Hold::Free),
            _ => *pair(Hold::Left, Hold::Right),
        };
        Math::Row(vec![
            a,
            Math::Sign(format!(" {} ", operator.written().symbol().replace('_', " "))),
            b,
        ])
    }

    fn part(&self, node: NodeId, hold: Hold) -> Math {
        let (ast, span) = (&self.file.ast, self.file.ast.span(node));
        if let Some(value) = self.values.get(&(span.start, span.end)) {
            return held(value, hold);
        }
        let (text, tight) = (ast.text(node), |it| self.part(it, Hold::Tight));
        let between = |a, word: &str, b| Math::Row(vec![self.of(a), sign(word), self.of(b)]);
        match ast.node(node) {
            Node::Number | Node::Date | Node::Clock | Node::Angle(..) => Math::Value(text.into()),
            Node::Superscript => Math::Value(crate::syntax::literal::superscript_digits(text)),
            Node::Name | Node::Pi => Math::Name(text.into()),
            Node::Field(receiver, _) if ast.is_name(receiver) => Math::Name(text.into()),
            Node::Group(items) if let &[inner] = ast.items(items) => {
                Math::Bracket(self.of(inner).into())
            }
            // `5 ft 3 inch` and `5'-3"`
            Node::Binary(Binary::Add, a, b)
                if lex(ast.between(a, b), 0).all(|it| it.kind == Kind::Minus) =>
            {
                Math::Value(text.into())
            }
            Node::Binary(operator, a, b) => self.operation(operator, a, b),
            Node::ImpliedProduct(a, b) if self.values.is_empty() => {
                between(a, if ast.between(a, b).is_empty() { "" } else { " " }, b)
            }
            Node::ImpliedProduct(a, b) => self.operation(Binary::Multiply, a, b),
            Node::Unary(Unary::SquareRoot, a) => {
                Math::Call("sqrt".into(), vec![self.of(ast.unbracketed(a))])
            }
            Node::Unary(Unary::Not, a) => Math::Row(vec![sign("not "), self.of(a)]),
            Node::Unary(Unary::Negate, a) => Math::Row(vec![sign("-"), tight(a)]),
            Node::Unary(Unary::Plus, a) => Math::Row(vec![sign("+"), tight(a)]),
            Node::Unary(operator @ Unary::BitNot, a) => {
                Math::Row(vec![sign(operator.symbol()), tight(a)])
            }
            Node::Unary(operator, a) => {
                Math::Row(vec![tight(a), Math::Value(operator.symbol().into())])
            }
            Node::Percent(a) => Math::Row(vec![tight(a), Math::Value("%".into())]),
            Node::Quantity { amount, unit, .. }
                if let Some(Glued::Product(_)) = self.file.glued.get(&node) =>
            {
                self.product(amount, unit)
            }
            Node::Quantity { amount, unit, .. } if let Node::Group(_) = ast.node(amount) => {
                Math::Row(vec![self.of(amount), Math::Value(format!(" {}", ast.text(unit)))])
            }
            Node::Quantity { .. } => Math::Value(text.into()),
            Node::Convert(a, unit) if !ast.between(a, unit).trim().is_empty() => {
                Math::Row(vec![self.of(a), sign(" to "), Math::Value(ast.text(unit).into())])
            }
            Node::Off(a, b) => {
                Math::Row(vec![self.of(a), sign(" off "), self.part(b, Hold::Right)])
            }
            Node::And(a, b) => between(a, " and ", b),
            Node::Or(a, b) => between(a, " or ", b),
            Node::Range { start, end, inclusive } => Math::Row(vec![
                tight(start),
                sign(if inclusive { ".." } else { "..<" }),
                tight(end),
            ]),
            Node::Stepped(a, b) => between(a, " by ", b),
            Node::List(items) => {
                let items =
                    ast.items(items).iter().flat_map(|&item| [sign(", "), self.of(item)]).skip(1);
                Math::Row([sign("[")].into_iter().chain(items).chain([sign("]")]).collect())
            }
            Node::Call(callee, arguments) if ast.is_name(callee) => Math::Call(
                ast.text(callee).into(),
                ast.items(arguments).iter().map(|&it| self.of(it)).collect(),
            ),
            Node::Function { parameters, body }
                if !text.contains('{')
                    && ast.items(parameters).len() == 1
                    && !text.starts_with('(') =>
            {
                between(ast.items(parameters)[0], " => ", body)
            }
            _ => Math::Code(
                Vec::from_iter(text.lines().map(str::trim)).join(if text.contains('#') {
                    "\n"
                } else {
                    " "
                }),
            ),
        }
    }

    /// `2m`, where `m` is a variable.
    fn product(&self, amount: NodeId, unit: NodeId) -> Math {
        let ast = &self.file.ast;
        let mut row = vec![self.of(amount)];
        for (index, factor) in ast.factors(unit).iter().enumerate() {
            let name = Math::Name(ast.source.slice(factor.name).into());
            let base = self
                .values
                .get(&(factor.name.start, factor.name.end))
                .map_or(name, |it| held(it, Hold::Tight));
            row.push(sign(if factor.divides {
                " / "
            } else if index == 0 && self.values.is_empty() {
                ""
            } else {
                " * "
            }));
            row.push(if factor.has_power {
                Math::Power([base, Math::Value(factor.term.power.to_string())].into())
            } else {
                base
            });
        }
        Math::Row(row)
    }
}

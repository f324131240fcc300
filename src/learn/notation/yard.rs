//! Dijkstra's shunting-yard algorithm: operands go straight to the output, and an operator waits on
//! a stack until one that binds no more tightly arrives.

use std::cmp::Ordering;

use super::token::{Kind, Operator, Token};
use crate::base::{Binary, Diagnostic, Precedence};

/// Run backwards over infix, the same algorithm gives prefix, reversed.
#[derive(Default)]
pub(crate) struct Yard<'a> {
    pub backwards: bool,
    pub rule: Rule,
    pub output: Vec<&'a Token>,
    pub operators: Vec<&'a Token>,
}

/// When an arriving operator pops another. All but the first are students' slips.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Rule {
    #[default]
    Right,
    OneRank,
    PowersFromTheLeft,
    OthersFromTheRight,
    PopOnce,
}

/// What a token does in the direction of the scan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Operand,
    Opener,
    Closer,
    Comma,
    /// An operator with one operand, which is still to come.
    Leading,
    /// An operator with one operand, which has been read.
    Trailing,
    Between,
}

/// The infix must have been checked.
pub(super) fn to_postfix(infix: &[Token]) -> Result<Vec<&Token>, Diagnostic> {
    let mut yard = Yard::default();
    for token in infix {
        let before = yard.output.len();
        yard.take(token);
        let is_doubtful = |moved: &&&Token| {
            use Binary::{Divide, FloorDivide, Modulo, Power};
            matches!(
                moved.operator(),
                Some(Operator::Binary(Divide | FloorDivide | Modulo | Power))
            )
        };
        if let Some(doubtful) =
            yard.output[before..].iter().find(is_doubtful).filter(|_| token.is_implied())
        {
            let message = format!(
                "this is ambiguous: the implied multiplication could come before or after {}",
                doubtful.quoted()
            );
            return Err(Diagnostic::new(doubtful.span.to(token.span), message)
                .help("add brackets and `*`: `(a/b)*c` or `a/(b*c)`"));
        }
    }
    yard.finish();
    Ok(yard.output)
}

impl<'a> Yard<'a> {
    /// Takes all the tokens, and leaves the last operators on the stack.
    pub fn scan(
        infix: impl DoubleEndedIterator<Item = &'a Token>,
        backwards: bool,
        rule: Rule,
    ) -> Self {
        let mut yard = Self { backwards, rule, ..Self::default() };
        match backwards {
            true => infix.rev().for_each(|token| yard.take(token)),
            false => infix.for_each(|token| yard.take(token)),
        }
        yard
    }

    pub(super) fn role(&self, token: &Token) -> Role {
        let either = |forwards, backwards| if self.backwards { backwards } else { forwards };
        match token.kind {
            Kind::Number | Kind::Name => Role::Operand,
            Kind::Open => either(Role::Opener, Role::Closer),
            Kind::Close => either(Role::Closer, Role::Opener),
            Kind::Comma => Role::Comma,
            Kind::Operator(Operator::Negate | Operator::Not | Operator::Function(_)) => {
                either(Role::Leading, Role::Trailing)
            }
            Kind::Operator(Operator::Factorial) => either(Role::Trailing, Role::Leading),
            Kind::Operator(_) => Role::Between,
        }
    }

    pub fn take(&mut self, token: &'a Token) {
        match (self.role(token), token.operator()) {
            (Role::Opener | Role::Leading, _) => self.operators.push(token),
            (Role::Trailing, Some(arriving)) => {
                self.pop_while(usize::MAX, |waiting| waiting.precedence() > arriving.precedence());
                self.output.push(token);
            }
            (Role::Between, Some(arriving)) => {
                let (rule, backwards) = (self.rule, self.backwards);
                let most = if rule == Rule::PopOnce { 1 } else { usize::MAX };
                self.pop_while(most, |waiting| match rule.compare(waiting, arriving) {
                    Ordering::Equal => rule.groups_from_the_right(arriving) == backwards,
                    order => order.is_gt(),
                });
                self.operators.push(token);
            }
            (Role::Comma, _) => self.finish(),
            (Role::Closer, _) => {
                self.finish();
                self.operators.pop();
                self.pop_while(usize::MAX, |waiting| matches!(waiting, Operator::Function(_)));
            }
            _ => self.output.push(token),
        }
    }

    /// Moves every operator to the output, down to the nearest bracket.
    pub fn finish(&mut self) {
        self.pop_while(usize::MAX, |_| true);
    }

    fn pop_while(&mut self, most: usize, goes_first: impl Fn(Operator) -> bool) {
        let pop = || self.operators.pop_if(|waiting| waiting.operator().is_some_and(&goes_first));
        self.output.extend(std::iter::from_fn(pop).take(most));
    }
}

impl Rule {
    fn compare(self, waiting: Operator, arriving: Operator) -> Ordering {
        match self {
            Self::OneRank if waiting.operands() == 2 => Ordering::Equal,
            _ => waiting.precedence().cmp(&arriving.precedence()),
        }
    }

    fn groups_from_the_right(self, operator: Operator) -> bool {
        match self {
            Self::OneRank => false,
            Self::PowersFromTheLeft if operator.precedence() == Precedence::Power => false,
            Self::OthersFromTheRight => true,
            _ => operator.precedence().groups_right_to_left(),
        }
    }
}

//! Dijkstra's shunting-yard algorithm: operands go straight to the output, and an operator waits on
//! a stack until one that binds no more tightly arrives.

use super::token::{Kind, Operator, Token};
use crate::diagnostic::Diagnostic;
use crate::operator::Binary;

/// Run backwards over infix, the same algorithm gives prefix, reversed.
#[derive(Default)]
pub(super) struct Yard<'a> {
    pub backwards: bool,
    pub output: Vec<&'a Token>,
    pub operators: Vec<&'a Token>,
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
            matches!(
                moved.operator(),
                Some(Operator::Binary(Binary::Divide | Binary::Modulo | Binary::Power))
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
    pub fn role(&self, token: &Token) -> Role {
        let either = |forwards, backwards| if self.backwards { backwards } else { forwards };
        match token.kind {
            Kind::Number | Kind::Name => Role::Operand,
            Kind::Open => either(Role::Opener, Role::Closer),
            Kind::Close => either(Role::Closer, Role::Opener),
            Kind::Comma => Role::Comma,
            Kind::Operator(Operator::Negate | Operator::Function(_)) => {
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
                self.pop_while(|waiting| waiting.precedence() > arriving.precedence());
                self.output.push(token);
            }
            (Role::Between, Some(arriving)) => {
                let equal_goes_first =
                    arriving.precedence().groups_right_to_left() == self.backwards;
                self.pop_while(|waiting| {
                    waiting.precedence() > arriving.precedence()
                        || (waiting.precedence() == arriving.precedence() && equal_goes_first)
                });
                self.operators.push(token);
            }
            (Role::Comma, _) => self.finish(),
            (Role::Closer, _) => {
                self.finish();
                self.operators.pop();
                self.pop_while(|waiting| matches!(waiting, Operator::Function(_)));
            }
            _ => self.output.push(token),
        }
    }

    /// Moves every operator to the output, down to the nearest bracket.
    pub fn finish(&mut self) {
        self.pop_while(|_| true);
    }

    fn pop_while(&mut self, goes_first: impl Fn(Operator) -> bool) {
        while let Some(waiting) =
            self.operators.pop_if(|waiting| waiting.operator().is_some_and(&goes_first))
        {
            self.output.push(waiting);
        }
    }
}

//! The wording of syntax errors: what went wrong, and the likely fix.

use super::token::{KEYWORDS, Kind, Token};
use crate::base::{Diagnostic, Limit, Span, abbreviate};
use crate::units::{Term, spellings};

/// What the parser wanted where it found something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expected {
    Value,
    Name,
    Parameter,
    Block,
    Closer,
    StatementEnd,
    MapColon,
    Unit,
    /// A token, with the words for it.
    Token(&'static str),
}

/// The builtins that people write without brackets.
pub(super) const COMMON_FUNCTIONS: &[&str] = &[
    "sqrt", "cbrt", "abs", "exp", "ln", "log10", "log2", "sin", "cos", "tan", "asin", "acos",
    "atan", "floor", "ceil", "round", "len", "hex",
];

pub(super) struct Mistake {
    pub expected: Expected,
    pub found: Token,
}

impl Mistake {
    pub fn explain(&self, text: &str, tokens: &[Token]) -> Diagnostic {
        let start = tokens.partition_point(|token| token.span.start < self.found.span.start);
        let index =
            start + tokens[start..].iter().position(|token| *token == self.found).unwrap_or(0);
        let before = Some(&tokens[..index])
            .and_then(|earlier| earlier.last().copied())
            .filter(|token| !token.kind.separates_statements());
        let spelling = |token: Token| abbreviate(&text[token.span.range()], 30);
        let (span, found) = match self.found.kind {
            Kind::Newline | Kind::End => (
                before.map_or(self.found.span, |token| token.span),
                "the end of the line".to_owned(),
            ),
            Kind::FormatStart => (self.found.span, "an f-string".to_owned()),
            Kind::FormatSpec => (self.found.span, "a format".to_owned()),
            Kind::ImpliedTimes => (self.found.span, "a product".to_owned()),
            _ => (self.found.span, format!("`{}`", spelling(self.found))),
        };
        let is_second_operand = self.found.kind.starts_operand()
            && before.is_some_and(|token| token.kind.ends_operand());
        if let (Some(before), true, Expected::Closer | Expected::StatementEnd | Expected::Block) =
            (before, is_second_operand, self.expected)
        {
            let after = tokens[index + 1..]
                .iter()
                .find(|token| !matches!(token.kind, Kind::Number | Kind::Name));
            if let Some(error) = self.missing_operator(
                before,
                &spelling(before),
                &spelling(self.found),
                after.map_or(Kind::End, |token| token.kind),
                tokens,
                index,
            ) {
                return error;
            }
        }
        let wanted = match self.expected {
            Expected::Value => "a value",
            Expected::Name | Expected::Parameter => "a name",
            Expected::Block => "`{` to start a block",
            Expected::Closer if self.found.kind == Kind::Comma => "a closing bracket",
            Expected::Closer => "a comma or a closing bracket",
            Expected::StatementEnd => "an operator or the end of the statement",
            Expected::MapColon => "`:` after a map's key",
            Expected::Unit => "a unit",
            Expected::Token(words) => words,
        };
        let error = Diagnostic::new(span, format!("expected {wanted}, found {found}"));
        let is_line_end = matches!(self.found.kind, Kind::Newline | Kind::End);
        let error = error.label(if is_line_end {
            format!("{wanted} should follow this")
        } else {
            "this does not fit here".to_owned()
        });
        Diagnostic {
            help: self.help(before.map(|token| token.kind), &spelling(self.found)),
            ..error
        }
    }

    fn missing_operator(
        &self,
        before: Token,
        left: &str,
        right: &str,
        after: Kind,
        tokens: &[Token],
        index: usize,
    ) -> Option<Diagnostic> {
        let span = before.span.to(self.found.span);
        let foreign = |help: &str| {
            Some(
                Diagnostic::new(span, format!("`{left} {right}` is another language's spelling"))
                    .help(help),
            )
        };
        let line = tokens[index..]
            .iter()
            .take_while(|token| !token.kind.separates_statements() && token.kind != Kind::End);
        let earlier = index.checked_sub(2).map_or(Kind::End, |index| tokens[index].kind);
        let help = match (left, right) {
            ("def" | "define" | "function" | "func", _) => {
                return foreign("define a function with `fn name(x) { … }` or `name(x) = …`");
            }
            ("let" | "var" | "const" | "local" | "auto", _) => {
                return foreign("assign with just `name = value`");
            }
            ("global" | "nonlocal", _) => return foreign("write `outer name`"),
            ("lambda", _) => return foreign("a function with no name is written `x => x + 1`"),
            ("from", _) => {
                return foreign(
                    "the builtins need no import; for a file, write `import \"name.calc\"`",
                );
            }
            (_, "elif" | "elseif" | "elsif") | ("elif" | "elseif" | "elsif", _) => {
                return foreign("write `else if`");
            }
            (_, "if") => {
                "a choice between values is written `if condition { a } else { b }`".to_owned()
            }
            (_, "then" | "do") => return None,

            (_, "div") => "write `//` to divide and round down".to_owned(),
            (_, "is") => "write `==` to compare".to_owned(),
            _ if earlier == Kind::DoubleSlash && before.kind == Kind::Name => {
                "`//` divides; a comment starts with `#`".to_owned()
            }
            (_, "not") => "only `in` can follow `not` here".to_owned(),
            ("print" | "assert", _) => format!("a call needs brackets: `{left}(…)`"),
            ("help", _) => format!("in the REPL, write `:help {right}`"),
            (_, "x" | "X") if tokens[index + 1].kind.starts_operand() => {
                format!("write `*` to multiply, as in `{left} * …`")
            }
            _ if after.binary().is_some()
                && line.last().is_some_and(|token| token.kind.binary().is_some()) =>
            {
                "this looks like postfix: write it in infix, or use `--notation postfix` (in the REPL, \
                 `:notation postfix`)".to_owned()
            }
            _ if (before.kind, self.found.kind) == (Kind::Number, Kind::Number)
                && right.len() == 3 =>
            {
                format!(
                    "write `{left}_{right}` if it is one number, or put an operator or a comma \
                     between the two"
                )
            }
            _ if (before.kind, self.found.kind, after)
                == (Kind::Number, Kind::Number, Kind::Slash) =>
            {
                format!("a mixed number has a proper fraction, over at most 64; write `({left} + {right}/…)`")
            }
            _ if matches!(before.kind, Kind::Number | Kind::CloseParen)
                && self.found.kind == Kind::Name
                && let Some(advice) = spellings::advice(right) =>
            {
                format!("write `*` to multiply; as a unit, {advice}")
            }
            _ if before.kind == Kind::Name && Term::named(right).is_some() => {
                format!("write `({left}) {right}` to give it a unit, or `*` to multiply")
            }
            _ if self.expected == Expected::Closer => {
                "put a comma between items, or `*` to multiply".to_owned()
            }
            _ if COMMON_FUNCTIONS.contains(&left) => {
                let is_all = matches!(tokens[index + 1].kind, Kind::End | Kind::Newline | Kind::Semicolon);
                format!("a call needs brackets: `{left}({right}{})`", if is_all { "" } else { " …" })
            }
            _ if before.kind == Kind::Name && self.found.kind == Kind::Number => {
                format!("write `{left}({right})` to call, or `{left} * {right}` to multiply")
            }
            _ if (before.kind, self.found.kind) == (Kind::Number, Kind::Name) && right.len() > 1 => {
                format!("write `*` to multiply; for a unit of your own, put the line `unit {right}` first")
            }
            _ => "write `*` to multiply, or `;` between two statements".to_owned(),
        };
        Some(
            Diagnostic::new(span, format!("an operator is missing between `{left}` and `{right}`"))
                .help(help),
        )
    }

    fn help(&self, before: Option<Kind>, found: &str) -> Option<String> {
        use Kind::*;
        let help = match (self.expected, before, self.found.kind) {
            (Expected::Block | Expected::Closer, _, Assign) => {
                "write `==` to compare; an assignment is a statement, and an option is written \
                 `name: value`"
            }
            (Expected::StatementEnd, _, Assign) => {
                "write `==` to compare; assign to several names with `a, b = 1, 1`"
            }
            (Expected::Value, Some(Equal | NotEqual), Assign) => {
                "the comparisons are `==` and `!=`"
            }

            (Expected::Unit, _, Number) => "`to` converts to a unit; a range is written `1..10`",
            (Expected::Value, Some(Less), Greater) => "write `!=` for \"not equal\"",
            (Expected::Value, Some(Assign), Less) => "write `<=`",
            (Expected::Value, Some(Assign), End | Newline) => "to see a value, leave out the `=`",
            (Expected::Value, None, DoubleSlash | Slash) => "a comment starts with `#`",
            (Expected::Closer, _, Else) => {
                "a choice between values is written `if condition { a } else { b }`"
            }
            (Expected::Value, _, Else | Catch) => "it must follow the `}` of an `if` or a `try`",
            (Expected::Token("`(`"), Some(Fn), _) => {
                "a function with no name is written `x => x + 1` or `fn(x) { … }`"
            }
            (Expected::Value, None, Dot) => {
                "in a pipe or the REPL, the line above has run already; put the whole chain in brackets"
            }
            (Expected::Value, None, Assign) => "a calculation needs no `=` in front",
            (Expected::Closer, _, Comma) => "each index has brackets of its own: `grid[row][col]`",
            (Expected::Value, None, Star | Caret | And | Or) => {
                "to continue a line, end the line before with the operator"
            }
            (Expected::Value, Some(OpenBracket), Through | Until | Colon)
            | (Expected::Closer, _, Colon) => {
                "a slice is written `xs[1..<3]`, `xs[..<3]` or `xs[1..]`"
            }
            (Expected::Value, Some(OpenHole), CloseHole) => {
                "put an expression between the braces, or write `{{}}` for the braces themselves"
            }
            (Expected::Block, ..) => "a block goes in braces: `if x > 0 { … }`",
            (Expected::MapColon, ..) => {
                "a `{` where a value is expected starts a map, such as `{name: 1}`; a function of \
                 several statements is `fn f(x) { … }` or `x => { … }`"
            }
            (Expected::Name, Some(For), OpenParen) => "a loop is written `for i in 1..10 { … }`",
            (Expected::Name, Some(Comma), OpenParen) => {
                "a pattern has square brackets: `for i, [x, y] in …`"
            }
            (Expected::Closer | Expected::StatementEnd, _, For) => {
                "a comprehension has square brackets and one item: `[x^2 for x in xs]`, or \
                 `[[x, y] for …]`"
            }
            (Expected::StatementEnd, Some(Number), Colon) => {
                "write `/` to divide; a time has two digits after its colon, as in `1:05`"
            }
            _ if KEYWORDS.contains(&found) => {
                return Some(format!("`{found}` is a keyword, so it cannot be a name"));
            }
            _ => return None,
        };
        Some(help.to_owned())
    }
}

pub(super) fn unknown_unit(span: Span, name: &str) -> Diagnostic {
    let problem = if spellings::is_ambiguous(name) {
        "is ambiguous: it names several things"
    } else {
        "is not a unit"
    };
    let help = spellings::advice(name).unwrap_or_else(|| {
        format!(
            "`stackcalc help units` lists them; to make one, put the line `unit {}` first",
            abbreviate(name, 30)
        )
    });
    Diagnostic::new(span, format!("`{}` {problem}", abbreviate(name, 30))).help(help)
}

/// `10' - 6"`
pub(super) fn feet_and_inches(feet: Span, inches: Span, text: &str) -> Diagnostic {
    let span = feet.to(inches);
    let [feet, inches] = [feet, inches].map(|it| abbreviate(&text[it.range()], 30));
    Diagnostic::new(span, "this is ambiguous: it could be one length, or a subtraction").help(
        format!("write `{feet}{inches}` for one length, or `{feet} - ({inches})` to subtract"),
    )
}

/// `max($1,250, $3)`
pub(super) fn comma_in_amount(span: Span, text: &str) -> Diagnostic {
    let amount = abbreviate(&text[span.range()], 40);
    let currency = amount.split(|it: char| it.is_ascii_digit()).next().unwrap_or_default();
    let [one, several] = ["_", &format!(", {currency}")].map(|it| amount.replace(',', it));
    Diagnostic::new(span, "a comma between digits is ambiguous")
        .help(format!("write `{one}` to group digits, or `{several}` for separate values"))
}

pub(super) fn unclosed(text: &str, opener: Span) -> Diagnostic {
    Diagnostic::new(opener, format!("unclosed `{}`", &text[opener.range()]))
        .label("this is never closed")
}

pub(super) fn unmatched(text: &str, closer: Span, opener: Option<Span>) -> Diagnostic {
    let label = opener.map_or("nothing is open here".to_owned(), |opener| {
        format!("the bracket that is open here is `{}`", &text[opener.range()])
    });
    Diagnostic::new(closer, format!("unmatched `{}`", &text[closer.range()])).label(label)
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, Limit::Nesting.to_string())
        .help("give some of the inner parts names of their own")
}

/// A brace in an f-string that has no partner.
pub(super) fn lone_brace(offset: usize, opens: bool) -> Diagnostic {
    let span = Span::new(offset..offset + 1);
    match opens {
        true => Diagnostic::new(span, "unclosed `{` in an f-string").help(
            "close it with `}`, or write `{{` for a brace; a string inside it needs the other kind \
             of quote",
        ),
        false => {
            Diagnostic::new(span, "unmatched `}` in an f-string").help("write `}}` for a brace")
        }
    }
}

/// `rest` starts with the backslash.
pub(super) fn unknown_escape(offset: usize, rest: &str) -> Diagnostic {
    let shown: String = rest.chars().take(2).collect();
    let help = r#"write `\\` for a backslash; r"…" has no escapes, and elsewhere they are \n \t \r \f \\ \" \' and \u{hex code}"#;
    Diagnostic::new(
        Span::new(offset..offset + shown.len()),
        format!("unknown escape `{}`", shown.trim_end()),
    )
    .help(help)
}

pub(super) fn is_long_string(token: &str) -> bool {
    token.trim_start_matches(['f', 'r']).starts_with("\"\"\"")
}

pub(super) fn invalid(text: &str, span: Span) -> Diagnostic {
    let token = &text[span.range()];
    let first = token.trim_start_matches(['f', 'r']).chars().next().unwrap_or('f');
    let help = match first {
        '"' | '\'' if is_long_string(token) => {
            return Diagnostic::new(span, "unclosed string").help("end it with `\"\"\"`");
        }
        '"' | '\'' => {
            return Diagnostic::new(span, "unclosed string").help(format!(
                "end it with `{first}` on the same line; only `\"\"\"…\"\"\"` spans lines"
            ));
        }
        '“' | '”' | '‘' | '’' | '„' | '«' | '»' | '`' | '＂' | '＇' | '「' | '」' => {
            "a string needs straight quotes: `\"` or `'`"
        }
        '$' | '€' | '£' | '¥' | '₹' => {
            "a currency's sign stands beside a number or a bracket: `$5`, `5 $`, `(a + b) $`"
        }
        '℃' | '℉' | 'º' | '˚' => "write `°C` or `°F`, or `degC` or `degF`",
        '\\' => "to continue a line, end it with an operator or put the expression in brackets",
        '?' => "a choice between values is written `if condition { a } else { b }`",
        '⁄' | '∕' => "write a fraction with `/`, such as `1/2`",
        '‐' | '‑' | '‒' => "write `-`",
        '∛' => "write `cbrt(x)`",
        '…' => "a range is written `1..5`",
        '\0' => "the file may be UTF-16 without a byte-order mark; save it as UTF-8",
        _ => "",
    };
    let error = Diagnostic::new(
        span,
        format!("unexpected character `{first}` (U+{:04X})", u32::from(first)),
    );
    if help.is_empty() { error } else { error.help(help) }
}

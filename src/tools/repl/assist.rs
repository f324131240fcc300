//! Help while an entry is being typed: completion, hints, colours, and whether it is finished.

use super::commands::COMMANDS;
use super::{Repl, reference};
use crate::base::Span;
use crate::builtins;
use crate::learn::debug::listing::heading;
use crate::learn::notation::{Method, Notation, STACK_WORDS};
use crate::session::Session;
use crate::syntax::Progress;
use crate::syntax::token::{KEYWORDS, Kind, Token, lex};
use crate::units::TARGET_WORDS;
use crate::value::Value;

/// What could take the place of the text from a byte up to the cursor.
pub(crate) enum Completion {
    Words(usize, Vec<String>),
    /// The name of a file, which is inside these quotes if it is in a string.
    Path(usize, Option<char>),
}

impl Repl {
    pub fn is_unfinished(&self, entry: &str) -> bool {
        let is_code = self.calc.notation == Notation::Infix && !entry.trim_start().starts_with(':');
        // `3 4 +` can never be finished, and is better told at once that it is postfix.
        let is_operand = |token: Token| {
            token.kind == Kind::Number
                || (token.kind == Kind::Name
                    && !["to", "mod", "per", "pi", "unit"].contains(&&entry[token.span.range()])
                    && (token.span.start == 0
                        || self
                            .calc
                            .session
                            .units
                            .terms(&entry[token.span.range()], false)
                            .is_none()))
        };
        let start: Vec<_> = lex(entry, 0).take(2).collect();
        let is_postfix =
            matches!(start[..], [a, b] if is_operand(a) && is_operand(b) && !a.touches(b));
        is_code
            && !is_postfix
            && self.calc.session.layout(false).resume(&format!("{entry}\n")) == Progress::Unfinished
    }

    /// `before` is the entry up to the cursor.
    pub fn complete(&self, before: &str) -> Completion {
        if let Some(path) = [":load ", ":save "].iter().find_map(|it| before.strip_prefix(it)) {
            let path = path.trim_start().trim_start_matches(['"', '\'']);
            return Completion::Path(before.len() - path.len(), None);
        }
        if let Some(Token { kind: Kind::Invalid, span }) = lex(before, 0).last()
            && let Some(quote @ ('"' | '\'')) = before[span.range()].chars().next()
        {
            return Completion::Path(span.range().start + 1, Some(quote));
        }
        let start = word_start(before);
        let names = match before[..start].trim() {
            ":" => COMMANDS.iter().map(|command| command.0).collect(),
            ":help" => reference::topics().collect(),
            ":explain" => Method::NAMES.iter().map(|method| method.1).collect(),
            ":notation" => vec!["infix", "postfix", "prefix"],
            // A tab at the start of a line indents.
            _ if last_word(before).is_empty() => vec!["    "],
            _ => {
                let session = &self.calc.session;
                return complete(
                    before,
                    session,
                    self.calc.notation,
                    session.variables().map(|it| it.0).collect(),
                );
            }
        };
        matching(before, names)
    }

    /// The parameters of the innermost call that is still open at the end of an entry.
    pub fn signature(&self, entry: &str) -> Option<String> {
        // For each open bracket, the name before it.
        let (mut open, mut name) = (Vec::new(), None);
        for token in lex(entry, 0) {
            if token.kind.opens() {
                open.push(name.filter(|_| token.kind == Kind::OpenParen));
            } else if token.kind.closes() {
                open.pop();
            }
            name = (token.kind == Kind::Name).then(|| &entry[token.span.range()]);
        }
        let name = open.into_iter().flatten().next_back()?;
        match self.calc.session.global(name) {
            Some(Value::Closure(closure)) => Some(heading(&closure.prototype.chunk)),
            _ => builtins::find(name).map(|builtin| builtin.signature.to_owned()),
        }
    }
}

fn word_start(before: &str) -> usize {
    before.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len()
}

/// The name that a text ends in, without a number that is glued to its front.
fn last_word(before: &str) -> &str {
    before[word_start(before)..].trim_start_matches(|it: char| it.is_ascii_digit())
}

fn matching(before: &str, mut names: Vec<&str>) -> Completion {
    let word = last_word(before);
    names.retain(|name| name.starts_with(word));
    names.sort_unstable();
    names.dedup();
    Completion::Words(before.len() - word.len(), names.into_iter().map(str::to_owned).collect())
}

/// Completes code, for the REPL and for editors.
pub(crate) fn complete(
    before: &str,
    session: &Session,
    notation: Notation,
    variables: Vec<&str>,
) -> Completion {
    let context = before[..before.len() - last_word(before).len()].trim_end();
    let follows_number =
        context.ends_with(|it: char| it.is_ascii_digit()) && context.len() < word_start(before);
    if notation == Notation::Infix && (follows_number || context.ends_with(" to")) {
        let units = [crate::units::common_names(), session.units.names()].concat();
        let targets = TARGET_WORDS.iter().map(|it| it.0[0]).filter(|_| !follows_number);
        return matching(
            before,
            units.iter().map(String::as_str).chain(targets).chain(["to"]).collect(),
        );
    }
    let words = STACK_WORDS.iter().map(|word| word.0).filter(|_| notation == Notation::Postfix);
    let known = words.chain(builtins::all().map(|it| it.name)).chain(KEYWORDS.iter().copied());
    matching(before, [variables, known.collect()].concat())
}

/// How a piece of an entry is coloured.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shade {
    /// The bracket at the cursor, or its partner.
    Partner,
    Command,
    Keyword,
    Number,
    String,
    Mistake,
    Comment,
    Builtin,
}

/// Colours an entry by the real lexer's tokens.
pub(crate) fn shades(entry: &str, cursor: usize) -> Vec<(Span, Shade)> {
    let tokens: Vec<_> = lex(entry, 0).collect();
    let pair = matching_pair(&tokens, cursor);
    let shade = |(index, token): (usize, &Token)| {
        let text = &entry[token.span.range()];
        let shade = match token.kind {
            _ if pair.is_some_and(|pair| pair.contains(&index)) => Shade::Partner,
            _ if entry.starts_with(':') && index < 2 => Shade::Command,
            _ if KEYWORDS.contains(&text) => Shade::Keyword,
            Kind::Number
            | Kind::Date
            | Kind::Currency
            | Kind::Mark
            | Kind::Superscript
            | Kind::Pi => Shade::Number,
            Kind::String | Kind::FormatString => Shade::String,
            Kind::Invalid if text.contains(['"', '\'']) => Shade::String,
            Kind::Invalid if !entry.starts_with(':') => Shade::Mistake,
            Kind::Comment => Shade::Comment,
            Kind::Name if builtins::find(text).is_some() => Shade::Builtin,
            _ => return None,
        };
        Some((token.span, shade))
    };
    tokens.iter().enumerate().filter_map(shade).collect()
}

/// The bracket at the cursor, or just before it, and its partner.
fn matching_pair(tokens: &[Token], cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(index);
        } else if token.kind.closes() {
            pairs.extend(open.pop().map(|opener| [opener, index]));
        }
    }
    let with = |touches: &dyn Fn(std::ops::Range<usize>) -> bool| {
        pairs
            .iter()
            .copied()
            .find(|pair| pair.iter().any(|&index| touches(tokens[index].span.range())))
    };
    with(&|bracket| bracket.start == cursor).or_else(|| with(&|bracket| bracket.end == cursor))
}

//! Reads prefix and postfix, in which `AB+` and `3 4 x` make sense only one way.

use super::token::{Dialect, Kind, Operator, Token, lex_all};
use super::{Broken, Notation};
use crate::base::{Binary, Diagnostic, Span, is_space, plain_spelling, plural};

fn is_separator(character: char) -> bool {
    is_space(character) || plain_spelling(character) == ','
}

/// The tokens as spaces and commas divide them.
pub(super) fn tokens(text: &str, span: Span, dialect: Dialect) -> Result<Vec<Token>, Diagnostic> {
    let mut tokens = lex_all(text, span, dialect, |offset| {
        offset == span.range().start || text[..offset].ends_with(is_separator)
    })?;
    tokens.retain(|token| token.kind != Kind::Comma);
    match tokens.iter().find(|token| matches!(token.kind, Kind::Open | Kind::Close)) {
        Some(bracket) => Err(bracket
            .error("prefix and postfix have no brackets")
            .help("the order of the operators says what goes first")),
        None => Ok(tokens),
    }
}

/// The first reading in which operands and operators balance.
pub(super) fn read(
    text: &str,
    span: Span,
    notation: Notation,
    dialect: Dialect,
) -> Result<Vec<Token>, Box<Broken>> {
    let broken = |error| Broken::new(notation, Vec::new(), error);
    let mut whole = tokens(text, span, dialect).map_err(broken)?;
    let (Some(first), Some(last)) = (whole.first(), whole.last()) else {
        return Err(broken(Diagnostic::new(span, "the expression is empty")));
    };
    let is_compact = !text[first.span.to(last.span).range()].contains(is_separator);
    if balance(&mut whole, notation, false).is_ok() {
        return Ok(whole);
    }
    let cuts = [
        Some(whole.clone()),
        Some(split_all(&whole, text, false)),
        is_compact.then(|| split_all(&whole, text, true)),
    ];
    let readings =
        cuts.iter().flatten().flat_map(|tokens| [(tokens.clone(), false), (tokens.clone(), true)]);
    for (mut tokens, x_is_times) in readings.chain([(join_stars(&whole, text), false)]) {
        if balance(&mut tokens, notation, x_is_times).is_ok() {
            return Ok(tokens);
        }
    }
    // With no spaces, each character is taken for a token, as it is when that balances.
    let [_, _, characters] = cuts;
    let mut tokens = characters.unwrap_or(whole);
    let Err((taken, error)) = balance(&mut tokens, notation, false) else { return Ok(tokens) };
    if notation == Notation::Prefix {
        tokens.reverse();
    }
    tokens.truncate(taken);
    Err(Broken::new(notation, tokens, *error))
}

pub(super) fn split_all(tokens: &[Token], text: &str, digits: bool) -> Vec<Token> {
    tokens.iter().flat_map(|token| split(token, text, digits)).collect()
}

/// Makes a power of each `**`.
fn join_stars(tokens: &[Token], text: &str) -> Vec<Token> {
    let is_star = |token: &Token| matches!(token.text.as_str(), "*" | "＊");
    let runs = tokens.chunk_by(|a, b| is_star(a) && is_star(b) && a.span.end == b.span.start);
    let power = Kind::Operator(Operator::Binary(Binary::Power));
    runs.flat_map(|run| match run {
        [a, b] => vec![Token::new(power, text, a.span.range().start, a.text.len() + b.text.len())],
        _ => run.to_vec(),
    })
    .collect()
}

/// Makes an operand of each letter, and of each digit or each run of digits.
fn split(token: &Token, text: &str, digits: bool) -> Vec<Token> {
    let is_digit = |character| plain_spelling(character).is_ascii_digit();
    if token.operator().is_some()
        || !token.text.chars().all(|character| {
            is_digit(character) || (token.kind == Kind::Name && character.is_alphabetic())
        })
    {
        return vec![token.clone()];
    }
    let characters: Vec<_> = token.text.char_indices().collect();
    let piece = |run: &[(usize, char)]| {
        let kind = if is_digit(run[0].1) { Kind::Number } else { Kind::Name };
        Token::new(
            kind,
            text,
            token.span.range().start + run[0].0,
            run.iter().map(|(_, character)| character.len_utf8()).sum(),
        )
    };
    characters.chunk_by(|a, b| !digits && is_digit(a.1) && is_digit(b.1)).map(piece).collect()
}

/// Checks that evaluation would end with one value. An `x` that has two operands may be times. An
/// error comes with how many tokens the scan got through.
fn balance(
    tokens: &mut [Token],
    notation: Notation,
    x_is_times: bool,
) -> Result<(), (usize, Box<Diagnostic>)> {
    // For each value on the stack, the token that made it.
    let mut stack = Vec::new();
    for turn in 0..tokens.len() {
        let index = if notation == Notation::Prefix { tokens.len() - 1 - turn } else { turn };
        let token = &mut tokens[index];
        if x_is_times && token.is_times_sign() && stack.len() >= 2 {
            token.kind = Kind::Operator(Operator::TIMES);
        }
        let wanted = token.operator().map_or(0, Operator::operands);
        let kept = stack
            .len()
            .checked_sub(wanted)
            .ok_or_else(|| (turn, too_few(token, wanted, stack.len()).into()))?;
        stack.truncate(kept);
        stack.push(index);
    }
    match stack[..] {
        [spare, _, ..] => Err((
            tokens.len(),
            Box::new(
                tokens[spare]
                    .error(format!(
                        "{} left over: no operator takes this one",
                        plural(stack.len() - 1, "operand")
                    ))
                    .help("add an operator, or remove an operand"),
            ),
        )),
        _ => Ok(()),
    }
}

pub(super) fn too_few(operator: &Token, wanted: usize, found: usize) -> Diagnostic {
    let error = operator.error(format!(
        "too few operands: {} needs {wanted}, and the stack holds {found}",
        operator.quoted()
    ));
    if operator.text == "-" && found == 1 { error.help("to negate, write `neg`") } else { error }
}

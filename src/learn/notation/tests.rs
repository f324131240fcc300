//! The learning tools must never disagree with the calculator.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::base::Source;
use crate::bytecode::Globals;
use crate::learn::debug::listing::listings;
use crate::number::Context;
use crate::session::{Names, Session};

/// Infix that both the language and the textbook reader take, with brackets in odd places.
fn infix(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    let shapes = &[
        "A + B",
        "A - B",
        "A * B",
        "A / B",
        "A % (B)",
        "(A + B)",
        "- A",
        "A * - B",
        "(A) ^ 2",
        "2 ^ - 1 ^ 3 * A",
        "3! * A",
        "abs(A)",
        "max(A, B)",
        "A + 2(B - 1)",
    ];
    select(leaves).prop_map(String::from).prop_recursive(5, 24, 2, |inner| {
        (select(&shapes[..]), inner.clone(), inner)
            .prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
}

fn read_as(text: &str, notation: Notation) -> Expression {
    detect(text, Some(notation), None)
        .unwrap_or_else(|broken| panic!("{text}: {}", broken.error.message))
}

fn explained(expression: &Expression, method: Method) -> Explanation {
    expression.explain(Request { method: Some(method), ..Request::default() }, &Context::default())
}

fn result(expression: &Expression, method: Method) -> Option<String> {
    explained(expression, method).result.ok()
}

/// The last state of a table's first column.
fn last_output(expression: &Expression, method: Method) -> Vec<String> {
    explained(expression, method).rows.pop().unwrap().stacks.remove(0)
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_shunting_yard_gives_the_compilers_rpn_and_bytecode(
        text in infix(&["a", "b", "7", "2.5"]),
    ) {
        let text = format!("1 + {text}");
        let mut session = Session::default();
        let script = session.compile(&Source::new("", &*text), Names::None, false).unwrap();
        let postfix = last_output(&read_as(&text, Notation::Infix), Method::ShuntingYard).join(" ");
        let listed = listings(&script.prototype.chunk, session.globals(), false).next().unwrap().lines;
        prop_assert_eq!(listed, [Some(postfix.clone())]);
        let source = Source::new("", postfix);
        let lower = |globals: &mut Globals, context: &Context| {
            lower_lines(&source, Notation::Postfix, globals, context)
        };
        let chunk = &session.lower(Names::None, lower).unwrap().chunk;
prop_assert_eq!(&chunk.code, &script.prototype.chunk.code);
    }

    #[test]
    fn every_method_and_the_vm_give_one_value(text in infix(&["1", "3", "7", "2.5", "0"])) {
        let expression = read_as(&text, Notation::Infix);
        let mut session = Session::default();
        let script = session.compile(&Source::new("", &*text), Names::All, false).unwrap();
        let value = session
            .run(&script)
            .ok()
            .map(|value| value.number().unwrap().to_exact_text(&Context::default()).unwrap());
        for method in [Method::TwoStack, Method::Postfix, Method::Prefix] {
            prop_assert_eq!(&result(&expression, method), &value);
        }
    }

    #[test]
    fn every_conversion_keeps_the_tree(
        text in infix(&["a", "bc", "7", "-2", "a $ b", "(x = -1)", "-4!", "(a <= b or not c)", "a // b", "not a"]),
    ) {
        // Two slashes can balance too, with `bc` or `not` as operands, and that reading comes first.
        let text = if text.contains("not") || text.contains("bc") { text.replace("//", "/") } else { text };
        let expression = read_as(&text, Notation::Infix);
        for notation in [Notation::Infix, Notation::Prefix, Notation::Postfix] {
            let again = read_as(&expression.tree.write(notation), notation);
            prop_assert_eq!(
                again.tree.write(Notation::Postfix),
                expression.tree.write(Notation::Postfix)
            );
        }
        let scanned: Vec<_> =
            last_output(&expression, Method::ToPrefix).into_iter().rev().collect();
        prop_assert_eq!(scanned.join(" "), expression.tree.write(Notation::Prefix));
    }

    #[test]
    fn any_text_gets_tables_or_an_error(text in r"([ab12x.,+*/^!=()\[\] π（-]|max|neg|é|<|&&| not | mod ){0,9}") {
        match detect(&text, None, None) {
            Ok(expression) => prop_assert!(
                [Method::Tree, Method::ToPrefix, Method::ShuntingYard]
                    .iter()
                    .all(|&method| result(&expression, method).is_some())
            ),
            Err(broken) => prop_assert!(
                explain(&text, Request::default(), &Context::default()).result.is_err() &&
                broken.error.within(&Source::new("", &*text)).render(false).starts_with("Error")
            ),
        }
    }
}

#[test]
fn a_malformed_exercise_is_refused_at_its_token() {
    let exercises = [
        ("a+*b", "too few operands", "*"),
        ("a b c +", "left over", "a"),
        ("abc-d*", "left over", "a"),
        ("ab+*c", "too few operands", "*"),
        ("a < and b", "too few operands", "and"),
        ("(a+b", "unmatched", "("),
        ("2x(y+1)", "operator is missing", "("),
        ("max(1)", "too few", "max"),
        ("6/2(1+2)", "ambiguous", "/2"),
        ("1=2", "only a name", "="),
    ];
    for (text, words, token) in exercises {
        let error = detect(text, None, None).err().unwrap().error;
        assert!(
            error.message.contains(words) && &text[error.span.range()] == token,
            "{text}: {error:?}"
        );
    }
}

#[test]
fn a_numbered_x_is_a_name() {
    assert_eq!(detect("x1+x2", None, None).unwrap().tree.write(Notation::Postfix), "x1 x2 +");
}

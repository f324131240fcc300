//! Marks against slips that are written again here from their definitions, and keys against the VM.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::problems::{Generator, Topic};
use super::{Exercise, Mark, Slip, Target};
use crate::learn::notation::{Method, Notation, Request};
use crate::learn::{Language, notation};
use crate::number::Context;

fn infix(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    let leaf = || select(leaves).prop_map(String::from);
    let join = |(a, operator, b, is_bracketed): (String, &str, String, bool)| match is_bracketed {
        true => format!("( {a} {operator} {b} )"),
        false => format!("{a} {operator} {b}"),
    };
    let operator = || select(&["+", "-", "*", "/", "-", "^"][..]);
    let part = leaf().prop_recursive(3, 6, 2, move |it| {
        (it.clone(), operator(), it, any::<bool>()).prop_map(join)
    });
    (part.clone(), operator(), part, Just(false)).prop_map(join)
}

/// The shunting-yard algorithm as a student would write it, slip and all.
fn shunt(infix: &str, backwards: bool, slip: Option<Slip>) -> Vec<String> {
    let rank =
        |it: &str| if slip == Some(Slip::Precedence) { 1 } else { "+-*/^".find(it).unwrap() / 2 };
    let from_right = |it: &str| match slip {
        Some(Slip::Precedence) => false,
        Some(Slip::Associativity) => true,
        _ => it == "^",
    };
    let mut tokens: Vec<_> =
        infix.split(' ').filter(|it| slip != Some(Slip::Brackets) || !"()".contains(it)).collect();
    let [open, close] = if backwards { [")", "("] } else { ["(", ")"] };
    if backwards {
        tokens.reverse();
    }
    let (mut output, mut stack) = (Vec::new(), Vec::new());
    for token in tokens {
        if token == open {
            stack.push(token);
        } else if token == close {
            output.extend(std::iter::from_fn(|| stack.pop().filter(|&top| top != open)));
        } else if "+-*/^".contains(token) {
            let goes_first = |top: &mut &str| {
                *top != open
                    && (rank(top) > rank(token)
                        || (rank(top) == rank(token) && from_right(token) == backwards))
            };
            let most = if slip == Some(Slip::PopOnce) { 1 } else { usize::MAX };
            output.extend(std::iter::from_fn(|| stack.pop_if(goes_first)).take(most));
            stack.push(token);
        } else {
            output.push(token);
        }
    }
    output.extend(stack.iter().skip(usize::from(slip == Some(Slip::Unfinished))).rev());
    if backwards && slip != Some(Slip::NotReversed) {
        output.reverse();
    }
    output.into_iter().map(String::from).collect()
}

/// Postfix as infix with every bracket, which the language itself can work out.
fn bracketed(postfix: &[String], slip: Option<Slip>) -> String {
    let mut stack = Vec::<String>::new();
    for token in postfix {
        let text =
            match "+-*/^".contains(token).then(|| (stack.pop().unwrap(), stack.pop().unwrap())) {
                None => token.clone(),
                Some((a, b)) if slip == Some(Slip::OperandOrder) => format!("({a} {token} {b})"),
                Some((b, a)) if slip == Some(Slip::IntegerDivision) && token == "/" => {
                    format!("trunc({a} / {b})")
                }
                Some((b, a)) => format!("({a} {token} {b})"),
            };
        stack.push(text);
    }
    stack.pop().unwrap()
}

fn run(code: &str) -> Option<String> {
    let mut calc = crate::Interpreter::new();
    calc.set_max_steps(Some(2_000));
    calc.eval(code).ok().map(|value| value.to_string())
}

fn mark(question: &str, from: Notation, to: Target, answer: &str) -> Mark {
    let context = Context::default();
    let exercise = Exercise::new(question, Some(from), to, &context).unwrap();
    let mark = exercise.mark(answer, Language::English, &context);
    let table = exercise.table(Language::Chinese, &context);
    assert!(exercise.wrong_turn(&mark, &table, &context).is_none_or(|row| row < table.rows.len()));
    mark
}

const OF_THE_YARD: [Slip; 5] =
    [Slip::Precedence, Slip::Associativity, Slip::PopOnce, Slip::Brackets, Slip::Unfinished];

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_conversion_with_a_slip_is_marked_with_it(question in infix(&["a", "b", "c", "x", "12", "3"]), backwards: bool) {
        let to = if backwards { Target::Prefix } else { Target::Postfix };
        let right = shunt(&question, backwards, None);
        let other = (Slip::Notation, shunt(&question, !backwards, None));
        let slipped = OF_THE_YARD.into_iter().chain([Slip::NotReversed]).map(|slip| (slip, shunt(&question, backwards, Some(slip))));
        for (slip, answer) in slipped.chain([other]).filter(|(_, answer)| *answer != right) {
            let mark = mark(&question, Notation::Infix, to, &answer.join(" "));
            let position = answer.iter().zip(&right).take_while(|(a, b)| a == b).count() + 1;
            prop_assert!(mark.mistakes.contains(&slip), "{slip:?}: {answer:?}");
            prop_assert_eq!(mark.position, Some(position));
        }
    }

    #[test]
    fn infix_is_marked_by_its_tree(question in infix(&["a", "b", "c", "7"])) {
        let postfix = shunt(&question, false, None);
        let mark = |answer: &str| mark(&postfix.join(" "), Notation::Postfix, Target::Infix, answer);
        let (right, swapped) = (bracketed(&postfix, None), bracketed(&postfix, Some(Slip::OperandOrder)));
        prop_assert!(mark(&question).is_correct() && mark(&right.to_uppercase().replace('*', "×")).is_correct());
        prop_assert!(swapped == right || mark(&swapped).mistakes.contains(&Slip::OperandOrder));
        let bare = question.replace(['(', ')'], "");
        prop_assert!(shunt(&question, false, Some(Slip::Brackets)) == postfix || mark(&bare).mistakes.contains(&Slip::Brackets));
    }

    #[test]
    fn a_value_with_a_slip_is_marked_with_it(question in infix(&["2", "3", "7", "12"])) {
        let question = question.replace('^', "*");
        let exact = |postfix: &[String], slip| run(&format!("as_fraction({})", bracketed(postfix, slip)));
        let postfix = shunt(&question, false, None);
        let Some(right) = exact(&postfix, None) else { return Ok(()) };
        let mark = |answer: &str| mark(&question, Notation::Infix, Target::Value, answer);
        let rounded = run(&format!("f'{{{right}:.2}}'")).unwrap();
        prop_assert!(mark(&right).is_correct() && mark(&rounded).is_correct());
        let slipped = OF_THE_YARD.map(|slip| (slip, exact(&shunt(&question, false, Some(slip)), None)));
        for (slip, answer) in slipped.into_iter().chain([Slip::OperandOrder, Slip::IntegerDivision].map(|it| (it, exact(&postfix, Some(it))))) {
            prop_assert!(answer.is_none_or(|it| it == right || mark(&it).mistakes.contains(&slip)), "{slip:?}");
        }
    }

    #[test]
    fn a_right_answer_is_right_however_it_is_typed(
        question in infix(&["a", "B", "rate", "1", "12", "2", "0.5"]),
        gaps in prop::collection::vec(select(&["", "", " ", ",", " , ", "\t", "，", "\u{a0}"][..]), 40),
        (backwards, is_pasted, is_shouted) in any::<(bool, bool, bool)>(),
    ) {
        let tokens = shunt(&question, backwards, None).into_iter().zip(gaps.iter().cycle());
        let mut answer: String = tokens.map(|(token, gap)| token + gap).collect();
        if is_pasted {
            answer = answer.replace('*', "×").replace('/', "÷").replace('-', "−").replace('^', "↑");
        }
        let answer = if is_shouted { answer.to_uppercase() } else { answer.to_lowercase() };
        let mark = mark(&question, Notation::Infix, if backwards { Target::Prefix } else { Target::Postfix }, &answer);
        prop_assert!(mark.is_correct() && mark.mistakes.is_empty(), "{answer}");
    }

    #[test]
    fn any_answer_gets_a_mark(answer in r"([ab12x.,+*/^=()é −]|neg| mod ){0,9}", to in select(&[Target::Postfix, Target::Prefix, Target::Infix, Target::Value][..])) {
        let mark = mark("12 2 - -1 *", Notation::Postfix, to, &answer);
        prop_assert!(mark.position.is_none_or(|position| position <= mark.tokens.len() + 1));
    }
}

#[test]
fn every_key_agrees_with_the_tables_and_the_vm() {
    for level in 1..=3 {
        for problem in Generator::new(&[], level, 2026, Language::English).take(180) {
            let question = &problem.question;
            let spaced = question.replace('(', "( ").replace(')', " )");
            let words = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
            let explained = |method| {
                notation::explain(
                    question,
                    Request { method, ..Request::default() },
                    &Context::default(),
                )
            };
            let answer = match problem.topic {
                Topic::ToPostfix | Topic::ToPrefix => {
                    let with = |slip| shunt(&spaced, problem.topic == Topic::ToPrefix, slip);
                    let is_testing =
                        OF_THE_YARD[..4].iter().any(|&slip| with(Some(slip)) != with(None));
                    assert!(level == 1 || is_testing || question.contains('^'), "{question}");
                    with(None).join(" ")
                }
                Topic::ToInfix => {
                    assert_eq!(
                        shunt(&problem.answer.replace('(', "( ").replace(')', " )"), false, None),
                        words(question)
                    );
                    continue;
                }
                Topic::Evaluate => run(&explained(Some(Method::Tree)).result.unwrap()).unwrap(),
                Topic::StackAtStep => {
                    explained(None).rows[problem.step.unwrap() - 1].stacks[1].join(" ")
                }
                Topic::Depth => explained(None)
                    .rows
                    .iter()
                    .map(|row| row.stacks[1].len())
                    .max()
                    .unwrap()
                    .to_string(),
                Topic::Brackets => {
                    let rest = (0..9).fold(question.replace(' ', ""), |it, _| {
                        it.replace("()", "").replace("[]", "").replace("{}", "")
                    });
                    if rest.is_empty() { "balanced" } else { "unbalanced" }.to_owned()
                }
                // Knuth: an order is possible unless it has a high, then a low, then a middle item.
                Topic::PopOrder => {
                    let order = words(question.split_once(" -> ").unwrap().1);
                    let later = |at: usize| at + 1..order.len();
                    let has_pattern = (0..order.len()).any(|i| {
                        later(i)
                            .any(|j| later(j).any(|k| order[j] < order[k] && order[k] < order[i]))
                    });
                    if has_pattern { "impossible" } else { "possible" }.to_owned()
                }
                Topic::ToBytecode => unreachable!("it is set only when it is named"),
                Topic::Calls => {
                    let (definition, call) = question.split_once("; ").unwrap();
                    run(&format!(
                        "c = 0; fn f(n) {{ outer c; c += 1; {} }}; {call}; c",
                        &definition[7..]
                    ))
                    .unwrap()
                }
            };
            assert_eq!(problem.answer, answer, "{question}");
        }
    }
}

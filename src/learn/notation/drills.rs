//! Two more exercises on a stack: matching brackets, and the orders in which it can pop.

use super::steps::{Explanation, Method, Row};
use crate::base::{Diagnostic, Limit, Span, abbreviate, is_space, limits, plain_spelling};
use crate::learn::{Language, say};

fn too_long(method: Method, text: &str) -> Explanation {
    let error = Diagnostic::new(Span::new(0..text.len()), Limit::ExplainedTokens.to_string());
    Explanation { result: Err(error), ..Explanation::new(method, None) }
}

/// Any character but `( ) [ ] { }` is passed over.
pub(super) fn brackets(text: &str, language: Language) -> Explanation {
    const SHAPES: &str = "()[]{}";
    let places: Vec<_> = text.chars().filter_map(|it| SHAPES.find(plain_spelling(it))).collect();
    if places.len() > limits::EXPLAINED_TOKENS {
        return too_long(Method::Brackets, text);
    }
    let mut table = Explanation::new(Method::Brackets, None);
    let mut stack = Vec::<String>::new();
    let verdict = |is_balanced| Ok(if is_balanced { "balanced" } else { "unbalanced" }.to_owned());
    for place in places {
        let (bracket, opener) = (&SHAPES[place..=place], &SHAPES[place & !1..=place & !1]);
        let outcome = match stack.last() {
            _ if bracket == opener => {
                stack.push(bracket.to_owned());
                Ok(say!(language, "Push {bracket}: it opens.", "左括号 {bracket} 入栈。"))
            }
            Some(top) if top == opener => {
                stack.pop();
                Ok(say!(
                    language,
                    "Pop {opener}: it matches {bracket}.",
                    "栈顶 {opener} 与 {bracket} 配对，出栈。"
                ))
            }
            Some(top) => Err(say!(
                language,
                "{top} is on top, and does not match {bracket}.",
                "栈顶是 {top}，与 {bracket} 不配对。"
            )),
            None => Err(say!(
                language,
                "The stack is empty, so {bracket} has no partner.",
                "栈已空，没有与 {bracket} 配对的括号。"
            )),
        };
        let (Ok(note) | Err(note)) = outcome.clone();
        let actions = Vec::from_iter(outcome.clone());
        table.add(Row {
            token: Some(bracket.to_owned()),
            stacks: vec![stack.clone()],
            note,
            actions,
        });
        if outcome.is_err() {
            return Explanation { result: verdict(false), ..table };
        }
    }
    let note = match stack.last() {
        Some(top) => say!(language, "{top} is never closed.", "{top} 没有闭合。"),
        None => say!(
            language,
            "The stack is empty, so every bracket has its partner.",
            "栈为空，所有括号都已配对。"
        ),
    };
    let result = verdict(stack.is_empty());
    table.add(Row { token: None, stacks: vec![stack], note, actions: Vec::new() });
    Explanation { result, ..table }
}

/// `1 2 3 -> 3 1 2`, with a row for each item that is wanted.
pub(super) fn pop_order(text: &str, language: Language) -> Explanation {
    let mut table = Explanation::new(Method::PopOrder, None);
    let (pushed, wanted) = match orders(text) {
        Ok((pushed, _)) if pushed.len() > limits::EXPLAINED_TOKENS => {
            return too_long(Method::PopOrder, text);
        }
        Ok(orders) => orders,
        Err(message) => {
            let error = Diagnostic::new(Span::new(0..text.len()), message);
            let help = "write the order of the pushes and then that of the pops: `1 2 3 -> 3 1 2`";
            return Explanation { result: Err(error.help(help)), ..table };
        }
    };
    let (mut waiting, mut stack, mut output) =
        (pushed.into_iter(), Vec::<String>::new(), Vec::new());
    for item in wanted {
        let (mut actions, mut sentences, before) = (Vec::new(), Vec::new(), stack.len());
        while !stack.contains(&item)
            && let Some(next) = waiting.next()
        {
            actions.push(say!(
                language,
                "Push {next}: {item} is not on the stack yet.",
                "{next} 入栈：{item} 还不在栈中。"
            ));
            stack.push(next);
        }
        table.depth = table.depth.max(stack.len());
        if stack.len() > before {
            sentences.push(say!(language, "Push {}.", "{} 入栈。", stack[before..].join(" ")));
        }
        let popped = stack.pop_if(|top| *top == item);
        let is_stuck = popped.is_none();
        sentences.push(match stack.last().filter(|_| is_stuck) {
            Some(top) => say!(
                language,
                "{item} is under {top}, so it cannot come out next.",
                "{item} 被栈顶 {top} 压住，无法出栈。"
            ),
            None => say!(language, "Pop {item}: it is on top.", "栈顶 {item} 出栈。"),
        });
        actions.extend(sentences.last().filter(|_| !is_stuck).cloned());
        output.extend(popped);
        let note = language.sentences(&sentences);
        table.add(Row {
            token: Some(item),
            stacks: vec![output.clone(), stack.clone()],
            note,
            actions,
        });
        if is_stuck {
            return Explanation { result: Ok("impossible".to_owned()), ..table };
        }
    }
    let note = say!(language, "Every item has come out in its turn.", "所有元素都已按要求出栈。");
    table.add(Row { token: None, stacks: vec![output, stack], note, actions: Vec::new() });
    Explanation { result: Ok("possible".to_owned()), ..table }
}

fn orders(text: &str) -> Result<(Vec<String>, Vec<String>), String> {
    let text: String = text.chars().map(plain_spelling).collect();
    let sides = ["->", "=>", "→"].iter().find_map(|arrow| text.split_once(arrow));
    let (pushed, wanted) = sides.ok_or("there is no `->` between the two orders")?;
    let words = |side: &str| -> Vec<String> {
        side.split(|it| is_space(it) || ",、".contains(it))
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect()
    };
    let letters = |words: &[String]| words.concat().chars().map(String::from).collect();
    let (pushed, wanted): (Vec<_>, Vec<_>) = match (words(pushed), words(wanted)) {
        // `123 -> 312`
        (pushed, wanted) if pushed.len().min(wanted.len()) == 1 && pushed != wanted => {
            (letters(&pushed), letters(&wanted))
        }
        both => both,
    };
    let [mut ins, mut outs] = [pushed.clone(), wanted.clone()];
    ins.sort();
    outs.sort();
    let twice =
        [&ins, &outs].into_iter().find_map(|all| all.windows(2).find(|pair| pair[0] == pair[1]));
    let only_in = |these: &[String], those: &[String]| {
        these.iter().find(|it| those.binary_search(it).is_err()).cloned()
    };
    match (twice, only_in(&outs, &ins), only_in(&ins, &outs)) {
        _ if ins.is_empty() => Err("nothing is pushed".to_owned()),
        (Some(pair), ..) => Err(format!("`{}` comes twice in one order", abbreviate(&pair[0], 30))),
        (_, Some(item), _) => {
            Err(format!("`{}` is popped, but never pushed", abbreviate(&item, 30)))
        }
        (.., Some(item)) => Err(format!("`{}` is pushed, but never popped", abbreviate(&item, 30))),
        _ => Ok((pushed, wanted)),
    }
}

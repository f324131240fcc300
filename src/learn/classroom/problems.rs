//! Makes exercises from a seed. Each key comes from the same code that `explain` and the VM run.

use std::ops::Range;

use foldhash::HashSet;

use super::calls::calls_made;
use super::{Exercise, Slip, Target, instructions};
use crate::learn::notation::{Explanation, Method, Notation, Request};
use crate::learn::{Language, notation, say};
use crate::number::Context;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Topic {
    ToPostfix,
    ToPrefix,
    ToInfix,
    Evaluate,
    StackAtStep,
    Depth,
    Brackets,
    PopOrder,
    Calls,
    ToBytecode,
}

impl Topic {
    pub const NAMES: [(Self, &str); 10] = [
        (Self::ToPostfix, "to-postfix"),
        (Self::ToPrefix, "to-prefix"),
        (Self::ToInfix, "to-infix"),
        (Self::Evaluate, "evaluate"),
        (Self::StackAtStep, "stack-at-step"),
        (Self::Depth, "depth"),
        (Self::Brackets, "brackets"),
        (Self::PopOrder, "pop-order"),
        (Self::Calls, "calls"),
        (Self::ToBytecode, "to-bytecode"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

pub(crate) struct Problem {
    pub topic: Topic,
    /// What to do, and what to do it to.
    pub prompt: String,
    pub question: String,
    /// For `stack-at-step`, how many tokens have been read.
    pub step: Option<usize>,
    /// As JSON has it, in English.
    pub answer: String,
    /// For a conversion or a value, what marks it.
    pub exercise: Option<Exercise>,
    pub header: Vec<String>,
    /// The filled table, and the one to fill in. Its length must not give the answer away.
    pub key: Vec<Vec<String>>,
    pub blank: Vec<Vec<String>>,
}

pub(crate) struct Generator {
    random: fastrand::Rng,
    /// Set for a round that the page saved with numbers of 32 bits, whose answers need its problems.
    pub draws_32_bits: bool,
    pub integer_division: bool,
    level: usize,
    language: Language,
    /// The topics that still have new problems, in the order that they come round.
    topics: Vec<Topic>,
    asked: HashSet<String>,
    context: Context,
}

/// A topic that gives nothing new in so many tries has run out.
const TRIES: usize = 3_000;
const MOST_CALLS: usize = 15;

impl Generator {
    /// With no topics, it takes all but `to-bytecode`. The level is 1, 2 or 3.
    pub fn new(topics: &[Topic], level: usize, seed: u64, language: Language) -> Self {
        let topics = if topics.is_empty() {
            Topic::NAMES.iter().map(|it| it.0).filter(|&it| it != Topic::ToBytecode).collect()
        } else {
            topics.to_vec()
        };
        let (random, asked) = (fastrand::Rng::with_seed(seed), HashSet::default());
        Self {
            random,
            draws_32_bits: false,
            integer_division: false,
            level,
            language,
            topics,
            asked,
            context: Context::default(),
        }
    }

    /// A new problem on a topic, if there is one, and one that a slip gets wrong if that can be had.
    pub fn on(&mut self, topic: Topic, trap: Option<Slip>) -> Option<Problem> {
        for tried in 0..TRIES {
            let Some(problem) = self.attempt(topic) else { continue };
            let traps = |it: &Exercise| it.traps(&self.context);
            let has_trap = trap
                .zip(problem.exercise.as_ref())
                .is_none_or(|(slip, it)| traps(it).contains(&slip));
            if (has_trap || tried > TRIES / 10) && self.asked.insert(problem.question.clone()) {
                return Some(problem);
            }
        }
        None
    }

    fn attempt(&mut self, topic: Topic) -> Option<Problem> {
        let language = self.language;
        match topic {
            Topic::ToPostfix => self.conversion(
                topic,
                Target::Postfix,
                say!(language, "Convert to postfix.", "转换为后缀表达式。"),
            ),
            Topic::ToPrefix => self.conversion(
                topic,
                Target::Prefix,
                say!(
                    language,
                    "Convert to prefix, scanning from the right.",
                    "从右向左扫描，转换为前缀表达式。"
                ),
            ),
            Topic::ToInfix => self.conversion(
                topic,
                Target::Infix,
                say!(language, "Convert this postfix to infix.", "把后缀表达式转换为中缀表达式。"),
            ),
            Topic::Evaluate => self.evaluation(),
            Topic::StackAtStep | Topic::Depth => self.about_the_stack(topic),
            Topic::Brackets => {
                let prompt = say!(
                    language,
                    "Are these brackets balanced or unbalanced?",
                    "这些括号是否匹配？"
                );
                let text = self.brackets();
                Some(self.drill(topic, Method::Brackets, prompt, &text, text.split(' ')))
            }
            Topic::PopOrder => {
                let prompt = say!(
                    language,
                    "The items are pushed in the first order, with pops at any time. Is the second order of pops possible or impossible?",
                    "元素按第一个顺序入栈，其间可以随时出栈。第二个顺序是否可能是出栈序列？",
                );
                let (pushed, popped) = self.orders();
                Some(self.drill(
                    topic,
                    Method::PopOrder,
                    prompt,
                    &format!("{pushed} -> {popped}"),
                    popped.split(' '),
                ))
            }
            Topic::Calls => self.calls(),
            Topic::ToBytecode => self.bytecode(),
        }
    }

    /// A number in a range. A `usize` would be drawn differently on a machine of 32 bits.
    fn draw(&mut self, range: Range<usize>) -> usize {
        match self.draws_32_bits {
            true => self.random.u32(range.start as u32..range.end as u32) as usize,
            false => self.random.u64(range.start as u64..range.end as u64) as usize,
        }
    }

    /// A random tree, as postfix. Higher levels have more operators, and the last has powers.
    fn postfix(&mut self, has_numbers: bool) -> String {
        let mut operators_left = self.draw([2..4, 3..5, 5..7][self.level - 1].clone());
        let choices = if self.level == 3 { "+-*/+-*/^" } else { "+-*/+-*" };
        let mut letters = ['a', 'A', 'p'][self.draw(0..3)]..='z';
        let (mut tokens, mut depth) = (Vec::new(), 0);
        while operators_left > 0 {
            if depth < 2 || (depth <= operators_left && self.random.bool()) {
                tokens.extend(if has_numbers {
                    Some(self.random.char('2'..='9'))
                } else {
                    letters.next()
                });
                depth += 1;
            } else {
                tokens.push(char::from(choices.as_bytes()[self.draw(0..choices.len())]));
                (depth, operators_left) = (depth - 1, operators_left - 1);
            }
        }
        tokens.iter().map(char::to_string).collect::<Vec<_>>().join(" ")
    }

    fn expression(&mut self, notation: Notation, has_numbers: bool) -> Option<String> {
        let postfix = self.postfix(has_numbers);
        Some(notation::detect(&postfix, Some(Notation::Postfix), None).ok()?.tree.write(notation))
    }

    fn conversion(&mut self, topic: Topic, to: Target, prompt: String) -> Option<Problem> {
        let from = if to == Target::Infix { Notation::Postfix } else { Notation::Infix };
        let question = self.expression(from, false)?;
        let exercise = Exercise::new(&question, Some(from), to, &self.context).ok()?;
        let is_testing = exercise.traps(&self.context).iter().any(|&slip| slip <= Slip::Brackets);
        (self.level == 1 || is_testing).then(|| self.marked(topic, prompt, question, exercise))
    }

    fn bytecode(&mut self) -> Option<Problem> {
        let (language, digit) = (self.language, self.random.char('2'..='9').to_string());
        // The second letter becomes a number, so that there is something to push.
        let question = self.expression(Notation::Infix, false)?.replace(['b', 'B', 'q'], &digit);
        let tree = notation::detect(&question, Some(Notation::Infix), None).ok()?.tree;
        let prompt = say!(
            language,
            "Write the instructions that compute this, with semicolons between them. Use PUSH, LOAD, ADD, SUB, MUL, DIV and POW.",
            "写出计算它的指令，用分号分隔。可用 PUSH、LOAD、ADD、SUB、MUL、DIV 和 POW。"
        );
        let header = vec![
            say!(language, "step", "步骤"),
            say!(language, "instruction", "指令"),
            say!(language, "depth", "深度"),
        ];
        let (mut key, mut depth) = (Vec::new(), 0);
        for (step, token) in (1..).zip(tree.tokens(Notation::Postfix)) {
            depth = depth + 1 - token.operator().map_or(0, |it| it.operands());
            key.push(vec![
                u8::to_string(&step),
                instructions::instruction(token),
                depth.to_string(),
            ]);
        }
        let blank = key.iter().map(|row| blank_row(&row[0], "", header.len())).collect();
        let (topic, answer) = (Topic::ToBytecode, instructions::write(&tree));
        Some(Problem {
            topic,
            prompt,
            question,
            step: None,
            answer,
            exercise: None,
            header,
            key,
            blank,
        })
    }

    fn evaluation(&mut self) -> Option<Problem> {
        let from = if self.level == 3 && self.random.bool() {
            Notation::Prefix
        } else {
            Notation::Postfix
        };
        let question = self.expression(from, true)?;
        // Two powers could make a tower of millions of digits.
        (question.matches('^').count() < 2).then_some(())?;
        let exercise = Exercise::with_division(
            &question,
            Some(from),
            Target::Value,
            self.integer_division,
            &self.context,
        )
        .ok()?;
        let table = exercise.table(self.language, &self.context);
        let is_small = |value: &String| {
            value
                .parse::<i32>()
                .is_ok_and(|n| (if self.level == 1 { 0 } else { -20 }..100).contains(&n))
        };
        let prompt = say!(
            self.language,
            "Evaluate this {}.",
            "计算这个{}表达式的值。",
            from.in_words(self.language)
        );
        let truncation = say!(self.language, "Division drops its remainder.", "除法舍去余数。");
        let prompt = if self.integer_division {
            self.language.sentences(&[prompt, truncation])
        } else {
            prompt
        };
        table
            .rows
            .iter()
            .flat_map(|row| &row.stacks[0])
            .all(is_small)
            .then(|| self.marked(Topic::Evaluate, prompt, question, exercise))
    }

    fn marked(
        &self,
        topic: Topic,
        prompt: String,
        question: String,
        exercise: Exercise,
    ) -> Problem {
        let problem =
            self.with_table(topic, prompt, question, &exercise.table(self.language, &self.context));
        Problem { answer: exercise.expected.clone(), exercise: Some(exercise), ..problem }
    }

    fn about_the_stack(&mut self, topic: Topic) -> Option<Problem> {
        let (language, question) = (self.language, self.expression(Notation::Infix, false)?);
        let request = Request { from: Some(Notation::Infix), language, ..Request::default() };
        let mut table = notation::explain(&question, request, &self.context);
        if topic == Topic::Depth {
            let prompt = say!(
                language,
                "While this is converted to postfix, what is the greatest depth of the operator stack? Brackets count.",
                "转换为后缀表达式的过程中，运算符栈的最大深度是多少？括号也算在内。",
            );
            return Some(Problem {
                answer: table.depth.to_string(),
                ..self.with_table(topic, prompt, question, &table)
            });
        }
        let step = self.draw(3..table.rows.len());
        table.rows.truncate(step);
        let stack = table.rows[step - 1].stacks[1].clone();
        let prompt = say!(
            language,
            "While this is converted to postfix, what is on the operator stack after token {step}, bottom first?",
            "转换为后缀表达式时，读完第 {step} 个符号后，运算符栈从栈底到栈顶是什么？",
        );
        let problem = self.with_table(topic, prompt, question, &table);
        (stack.len() >= self.level.min(2)).then(|| Problem {
            answer: stack.join(" "),
            step: Some(step),
            ..problem
        })
    }

    fn with_table(
        &self,
        topic: Topic,
        prompt: String,
        question: String,
        table: &Explanation,
    ) -> Problem {
        let mut header = table.header(self.language);
        header.pop();
        let key: Vec<_> = (0..table.rows.len())
            .map(|row| table.cells(row, self.language)[..header.len()].to_vec())
            .collect();
        let blank = key.iter().map(|row| blank_row(&row[0], &row[1], header.len())).collect();
        let answer = table.result.clone().unwrap_or_default();
        Problem { topic, prompt, question, step: None, answer, exercise: None, header, key, blank }
    }

    fn drill<'a>(
        &self,
        topic: Topic,
        method: Method,
        prompt: String,
        text: &str,
        tokens: impl Iterator<Item = &'a str>,
    ) -> Problem {
        let request =
            Request { method: Some(method), language: self.language, ..Request::default() };
        let problem = self.with_table(
            topic,
            prompt,
            text.to_owned(),
            &notation::explain(text, request, &self.context),
        );
        let end = say!(self.language, "end", "结束");
        let tokens = tokens.map(String::from).chain([end]).zip(1..);
        let blank = tokens
            .map(|(token, step): (_, usize)| {
                blank_row(&step.to_string(), &token, problem.header.len())
            })
            .collect();
        Problem { blank, ..problem }
    }

    /// Balanced brackets, which half the time are then spoiled in one place.
    fn brackets(&mut self) -> String {
        let (mut openers_left, mut open, mut all) = (2 + self.level, Vec::new(), Vec::new());
        while openers_left > 0 || !open.is_empty() {
            if openers_left > 0 && (open.is_empty() || self.random.u8(..5) < 3) {
                let (opener, closer) = [("(", ")"), ("[", "]"), ("{", "}")][self.draw(0..3)];
                all.push(opener);
                open.push(closer);
                openers_left -= 1;
            } else {
                all.extend(open.pop());
            }
        }
        let place = self.draw(1..all.len());
        match self.random.u8(..6) {
            0 => _ = all.remove(place),
            1 | 2 => all.swap(place - 1, place),
            _ => {}
        }
        all.join(" ")
    }

    /// An order that a stack can give, in which two items half the time change places.
    fn orders(&mut self) -> (String, String) {
        let first = ['1', 'a', 'A'][self.draw(0..3)];
        let items: Vec<_> = (first..).take(3 + self.level).map(String::from).collect();
        let (mut stack, mut popped) = (Vec::new(), Vec::new());
        for item in &items {
            stack.push(item.clone());
            while self.random.u8(..5) < 2
                && let Some(top) = stack.pop()
            {
                popped.push(top);
            }
        }
        popped.extend(stack.into_iter().rev());
        if self.random.u8(..3) > 0 {
            popped.swap(self.draw(0..items.len()), self.draw(0..items.len()));
        }
        (items.join(" "), popped.join(" "))
    }

    fn calls(&mut self) -> Option<Problem> {
        let (base, add) = (self.random.u8(1..=3), self.random.u8(1..=5));
        let bodies = [
            format!("f(n - 1) + {add}"),
            "n + f(n - 1)".to_owned(),
            "n + f(n - 2)".to_owned(),
            format!("{add} + f(n // 2)"),
            "f(n - 1) + f(n - 2)".to_owned(),
            "f(n - 2) + f(n - 3)".to_owned(),
            "f(n // 2) + f(n - 2)".to_owned(),
            "f(n - 1) + f(n // 2) + 1".to_owned(),
        ];
        let body = &bodies[self.draw([0..4, 2..6, 4..8][self.level - 1].clone())];
        let (least, start) = (self.random.u8(1..=2), self.random.u8(3..=12));
        let question = format!("f(n) = if n <= {least} {{ {base} }} else {{ {body} }}; f({start})");
        let key = calls_made(&question, MOST_CALLS)
            .filter(|calls| (3..=MOST_CALLS).contains(&calls.len()))?;
        let language = self.language;
        let prompt = say!(
            language,
            "How many calls of f does this make, counting the first?",
            "这段程序一共调用 f 多少次（包括第一次）？"
        );
        let header = vec![
            say!(language, "step", "步骤"),
            say!(language, "call", "调用"),
            say!(language, "depth", "深度"),
            say!(language, "result", "返回值"),
        ];
        let blank =
            (1..=MOST_CALLS).map(|step| blank_row(&step.to_string(), "", header.len())).collect();
        let answer = key.len().to_string();
        Some(Problem {
            topic: Topic::Calls,
            prompt,
            question,
            step: None,
            answer,
            exercise: None,
            header,
            key,
            blank,
        })
    }
}

/// The topics take turns. It ends when all of them have run out.
impl Iterator for Generator {
    type Item = Problem;

    fn next(&mut self) -> Option<Problem> {
        while !self.topics.is_empty() {
            let topic = self.topics.remove(0);
            if let Some(problem) = self.on(topic, None) {
                self.topics.push(topic);
                return Some(problem);
            }
        }
        None
    }
}

fn blank_row(step: &str, token: &str, width: usize) -> Vec<String> {
    [step, token].into_iter().chain(std::iter::repeat("")).take(width).map(String::from).collect()
}

/// An answer such as `balanced` in a language. Any other is the same in all.
pub(crate) fn answer_in_words(answer: &str, language: Language) -> String {
    match answer {
        "balanced" => say!(language, "balanced", "匹配"),
        "unbalanced" => say!(language, "unbalanced", "不匹配"),
        "possible" => say!(language, "possible", "可能"),
        "impossible" => say!(language, "impossible", "不可能"),
        other => other.to_owned(),
    }
}

//! Takes one step of a method, and says why each push and pop happens.

use std::cmp::Ordering;

use super::evaluate::Evaluator;
use super::steps::Row;
use super::token::{Kind, Token};
use super::yard::{Role, Yard};
use crate::base::Diagnostic;
use crate::learn::{Language, say};

pub(super) struct Narrator<'a> {
    pub language: Language,
    pub yard: Yard<'a>,
    pub values: Evaluator<'a>,
    /// Whether each token is evaluated as it leaves the yard: that is the two-stack method.
    pub evaluates: bool,
}

fn texts(tokens: &[&Token]) -> Vec<String> {
    tokens.iter().map(|token| token.text.clone()).collect()
}

impl<'a> Narrator<'a> {
    fn value_texts(&self) -> Vec<String> {
        self.values.stack.iter().map(|entry| entry.text.clone()).collect()
    }

    /// Gives a token to the stack of values, and adds what that does to `actions`.
    fn apply(
        &mut self,
        token: &Token,
        actions: &mut Vec<String>,
    ) -> Result<Option<String>, Diagnostic> {
        let language = self.language;
        let count = token.operator().map_or(0, |operator| operator.operands());
        for (index, entry) in self.values.stack.iter().rev().take(count).enumerate() {
            let (text, operator) = (&entry.text, &token.text);
            actions.push(match (count, (index == 0) == self.values.top_is_first) {
                (1, _) => say!(
                    language,
                    "Pop {text}: it is the operand of {operator}.",
                    "{text} 出栈：它是 {operator} 的操作数。"
                ),
                (_, true) => say!(
                    language,
                    "Pop {text}: it is the left operand of {operator}.",
                    "{text} 出栈：它是 {operator} 的左操作数。"
                ),
                (_, false) => say!(
                    language,
                    "Pop {text}: it is the right operand of {operator}.",
                    "{text} 出栈：它是 {operator} 的右操作数。"
                ),
            });
        }
        let working = self.values.take(token)?;
        actions.push(match &working {
            Some(working) => {
                say!(language, "Push {working}: it is the result.", "结果 {working} 入栈。")
            }
            None => say!(language, "Push {}: it is an operand.", "操作数 {} 入栈。", token.text),
        });
        Ok(working)
    }

    /// One step of evaluating postfix, or prefix from the right. `None` is the end.
    pub fn evaluate(&mut self, token: Option<&Token>) -> Result<Row, Diagnostic> {
        let (language, is_prefix) = (self.language, self.values.top_is_first);
        let is_first = self.values.stack.is_empty();
        let mut actions = Vec::new();
        let working = token.map(|token| self.apply(token, &mut actions)).transpose()?;
        let note = match working {
            None => {
                say!(language, "The one value left is the result.", "栈中剩下的唯一值就是结果。")
            }
            Some(None) if is_prefix && is_first => say!(
                language,
                "Scan from the right. Push the operand.",
                "从右向左扫描。操作数入栈。"
            ),
            Some(None) => say!(language, "Push the operand.", "操作数入栈。"),
            Some(Some(working)) if actions.len() == 2 => say!(
                language,
                "Pop one operand; push {working}.",
                "一个操作数出栈；{working} 入栈。"
            ),
            Some(Some(working)) if is_prefix => say!(
                language,
                "Pop two, the left one first; push {working}.",
                "两个操作数出栈，先出的是左操作数；{working} 入栈。"
            ),
            Some(Some(working)) => say!(
                language,
                "Pop two, the right one first; push {working}.",
                "两个操作数出栈，先出的是右操作数；{working} 入栈。"
            ),
        };
        Ok(Row {
            token: token.map(|it| it.text.clone()),
            stacks: vec![self.value_texts()],
            note,
            actions,
        })
    }

    /// One step of the shunting-yard algorithm. `None` is the end.
    pub fn shunt(&mut self, token: Option<&'a Token>) -> Result<Row, Diagnostic> {
        let language = self.language;
        let (before, role) = (self.yard.operators.clone(), token.map(|it| self.yard.role(it)));
        match token {
            Some(token) => self.yard.take(token),
            None => self.yard.finish(),
        }
        let is_pushed = matches!(role, Some(Role::Opener | Role::Leading | Role::Between));
        let kept = self.yard.operators.len() - usize::from(is_pushed);
        let (mut sentences, mut actions) = (Vec::<String>::new(), Vec::new());
        // Pops that follow each other for one reason share a sentence.
        let mut pops = Vec::<(String, Vec<String>)>::new();
        let mut is_past_bracket = false;
        for &popped in before[kept..].iter().rev() {
            let reason = match (token, role) {
                _ if is_past_bracket => {
                    say!(language, "Its brackets have closed", "函数的括号已闭合")
                }
                (Some(arriving), Some(Role::Between | Role::Trailing)) => {
                    self.rank(popped, arriving)
                }
                (_, Some(Role::Comma)) => {
                    say!(language, "One operand is complete", "一个操作数已完整")
                }
                (Some(_), _) => say!(language, "The bracket closes", "括号闭合"),
                (None, _) => say!(language, "Empty the stack", "扫描结束，清空栈"),
            };
            actions.push(say!(language, "Pop {}. {reason}.", "{} 出栈：{reason}。", popped.text));
            is_past_bracket |= matches!(popped.kind, Kind::Open | Kind::Close);
            let deed = match popped.operator() {
                None => say!(language, "drop its partner", "与之配对的括号出栈"),
                Some(_) => self.leave(popped, &mut actions)?,
            };
            match pops.last_mut().filter(|last| last.0 == reason) {
                Some(last) => last.1.push(deed),
                None => pops.push((reason, vec![deed])),
            }
        }
        for (reason, deeds) in &pops {
            sentences.push(say!(
                language,
                "{reason}: {}.",
                "{reason}：{}。",
                deeds.join(&say!(language, ", then ", "，然后 "))
            ));
        }
        let text = token.map_or("", |token| &token.text);
        let last = match (token, role) {
            (Some(token), Some(Role::Operand)) if self.evaluates => {
                self.apply(token, &mut actions)?;
                Some(say!(language, "Push the operand.", "操作数入栈。"))
            }
            (_, Some(Role::Operand)) => {
                Some(say!(language, "An operand goes straight to the output.", "操作数直接输出。"))
            }
            (_, Some(Role::Opener)) => Some(say!(
                language,
                "Push the bracket; it shields what is below.",
                "括号入栈，它挡住下面的运算符。"
            )),
            (_, Some(Role::Leading)) => Some(say!(
                language,
                "Push it, since its operand is still to come.",
                "它的操作数还在后面，先入栈。"
            )),
            (Some(token), Some(Role::Trailing)) => {
                let deed = match self.evaluates {
                    true => self.leave(token, &mut actions)?,
                    false => say!(language, "output {text}", "输出 {text}"),
                };
                Some(say!(
                    language,
                    "Its operand is complete: {deed}.",
                    "它的操作数已完整：{deed}。"
                ))
            }
            (Some(token), Some(Role::Between)) => {
                let waiting = before[..kept].last().filter(|it| it.operator().is_some());
                let reason = waiting.map_or_else(
                    || say!(language, "No operator is in the way", "没有需要先出栈的运算符"),
                    |waiting| self.rank(waiting, token),
                );
                actions.push(say!(language, "Push {text}. {reason}.", "{text} 入栈：{reason}。"));
                Some(match pops.is_empty() {
                    true => say!(language, "{reason}: push it.", "{reason}：{text} 入栈。"),
                    false => say!(language, "Push {text}.", "{text} 入栈。"),
                })
            }
            _ if !pops.is_empty() => None,
            (Some(_), _) => Some(say!(language, "One operand is complete.", "一个操作数已完整。")),
            (None, _) => Some(say!(language, "No operator is left.", "栈已空。")),
        };
        if matches!(role, Some(Role::Opener | Role::Leading)) {
            actions.push(say!(
                language,
                "Push {text}. What it applies to is still to come.",
                "{text} 入栈：它作用的部分还在后面。"
            ));
        }
        sentences.extend(last);
        if token.is_none() && self.yard.backwards {
            sentences.push(say!(language, "Reverse the output.", "把输出逆序。"));
        }
        let first = if self.evaluates { self.value_texts() } else { texts(&self.yard.output) };
        let stacks = vec![first, texts(&self.yard.operators)];
        Ok(Row {
            token: token.map(|_| text.to_owned()),
            stacks,
            note: language.sentences(&sentences),
            actions,
        })
    }

    /// What becomes of an operator that leaves the yard.
    fn leave(&mut self, operator: &Token, actions: &mut Vec<String>) -> Result<String, Diagnostic> {
        let (language, text) = (self.language, &operator.text);
        Ok(match self.evaluates {
            true => {
                let working = self.apply(operator, actions)?.unwrap_or_default();
                say!(language, "work out {working}", "{text} 出栈，计算 {working}")
            }
            false => say!(language, "output {text}", "{text} 出栈并输出"),
        })
    }

    /// How an operator on the stack stands to one that arrives.
    fn rank(&self, waiting: &Token, arriving: &Token) -> String {
        let precedence = |token: &Token| token.operator().map(|operator| operator.precedence());
        let (language, old, new) = (self.language, &waiting.text, &arriving.text);
        match precedence(waiting).cmp(&precedence(arriving)) {
            Ordering::Greater => {
                say!(language, "{old} binds tighter than {new}", "栈顶 {old} 的优先级高于 {new}")
            }
            Ordering::Less => {
                say!(language, "{new} binds tighter than {old}", "{new} 的优先级高于栈顶 {old}")
            }
            Ordering::Equal if precedence(arriving).is_some_and(|it| it.groups_right_to_left()) => {
                say!(language, "Equal ranks group from the right", "优先级相同，右结合")
            }
            Ordering::Equal => {
                say!(language, "Equal ranks group from the left", "优先级相同，左结合")
            }
        }
    }
}

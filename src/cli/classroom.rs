//! `mark`, `worksheet` and `practice`.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use super::arguments::{MarkArguments, MarkFormat, Problems};
use super::{App, Exit, system, usage};
use crate::base::{Limit, Source, limits, spreadsheet};
use crate::learn::classroom::batch::{Defaults, mark_class};
use crate::learn::classroom::practice::Practice;
use crate::learn::classroom::problems::{Generator, Problem, Topic, answer_in_words};
use crate::learn::classroom::{Key, Question};
use crate::learn::render::table::{Table, wrapped};
use crate::learn::render::worksheet::{SheetFormat, Worksheet};
use crate::learn::{notation, render, say};
use crate::value::io_reason;
use crate::value::platform::read_text;

impl App {
    pub(super) fn mark(&mut self, arguments: MarkArguments) -> Result<(), Exit> {
        let MarkArguments {
            to,
            topic,
            step,
            integer_division,
            from,
            batch,
            format,
            question,
            answer,
        } = arguments;
        let (language, from) = (self.settings.lang, self.calc.given_notation(from));
        let topic = topic.or(to.map(Topic::from));
        if let Some(path) = batch {
            return self
                .mark_file(&path, Defaults { topic, step, integer_division, from, language });
        }
        let (topic, question) = (topic.unwrap_or(Topic::ToPostfix), question.unwrap_or_default());
        let source = Source::new("<question>", notation::without_sentinels(&question));
        let width = self.calc.width();
        let context = self.calc.session.context();
        let exercise = Key::new(
            &Question { text: source.text.clone(), topic, step, from, integer_division },
            context,
        )
        .map_err(|error| Exit::Usage(error.within(&source).into()))?;
        let mark = exercise.mark(&answer.unwrap_or_default(), language, context);
        let report = match format {
            MarkFormat::Text => render::mark::any_text(&exercise, &mark, language, width, context),
            MarkFormat::Json => render::mark::json(&exercise, &mark, language),
        };
        self.calc.warn(exercise.warnings(&source.text), &source);
        self.calc.write(&report)?;
        self.calc.session.report_notes(&source, source.whole());
        self.calc.session.platform().flush()?;
        if mark.is_correct() { Ok(()) } else { Err(Exit::Status(1)) }
    }

    fn mark_file(&mut self, path: &Path, defaults: Defaults) -> Result<(), Exit> {
        let refusal =
            |reason: String| usage(format!("cannot mark `{}`: {reason}", path.display()), None);
        let file: io::Result<Box<dyn Read>> = match path.to_str() {
            Some("-") => Ok(Box::new(system::StandardInput)),
            _ => std::fs::File::open(path).map(|file| Box::new(file) as _),
        };
        let mut start = Vec::new();
        let text = file.and_then(|mut file| {
            file.by_ref().take(2).read_to_end(&mut start)?;
            read_text(start.chain(file), limits::SCRIPT_BYTES, Limit::Script)
        });
        let text = text.map_err(|error| refusal(io_reason(&error)))?;
        let class = mark_class(&text, defaults, self.calc.session.context());
        self.calc.session.context().budget.spend(0).map_err(crate::value::RuntimeError::from)?;
        let class = class.map_err(refusal)?;
        // A spreadsheet that wrote a byte-order mark needs one to read UTF-8.
        let mark = if matches!(start[..], [0xef, 0xbb] | [0xff, 0xfe] | [0xfe, 0xff]) {
            "\u{feff}"
        } else {
            ""
        };
        let summary = class.summary(defaults.language);
        self.calc.write(&(mark.to_owned() + &spreadsheet::write(class.rows, class.separator)))?;
        Ok(self.calc.session.platform().write_error(&summary)?)
    }

    fn generator(&self, options: &Problems) -> (Generator, u64) {
        let seed = options.seed.unwrap_or_else(|| fastrand::u64(1..100_000));
        let mut generator =
            Generator::new(&options.topic, options.level.into(), seed, self.settings.lang);
        generator.integer_division = options.integer_division;
        (generator, seed)
    }

    pub(super) fn worksheet(
        &mut self,
        options: &Problems,
        is_key: bool,
        format: SheetFormat,
    ) -> Result<(), Exit> {
        let ((generator, seed), count) = (self.generator(options), options.count.into());
        let problems: Vec<_> = generator.take(count).collect();
        if problems.len() < count {
            let message =
                format!("there are only about {} different problems of this kind", problems.len());
            return Err(usage(
                message,
                "ask for fewer, or for more topics or another level".to_owned(),
            ));
        }
        let worksheet = Worksheet {
            problems,
            seed,
            level: options.level.into(),
            is_key,
            language: self.settings.lang,
        };
        Ok(self.calc.write(&worksheet.draw(format))?)
    }

    pub(super) fn practice(&mut self, options: &Problems) -> Result<(), Exit> {
        let ((generator, seed), language, count) =
            (self.generator(options), self.settings.lang, options.count);
        let mut practice = Practice::new(generator, language);
        self.calc.write(&say!(
            language,
            "Seed {seed}. Type each answer, ? to be shown it, or quit.\n",
            "种子 {seed}。请输入答案；输入 ? 查看解答，输入 quit 退出。\n"
        ))?;
        for number in 1..=count {
            let Some((problem, is_again)) = practice.next_problem() else { break };
            let again = if is_again {
                say!(language, "Another like that. ", "再练一道同类题。")
            } else {
                String::new()
            };
            let prompt = wrapped(
                &format!("{number}/{count}. {again}{}", problem.prompt),
                self.calc.width().unwrap_or(80),
            )
            .join("\n");
            self.calc.write(&format!("\n{prompt}\n\n    {}\n\n", problem.question))?;
            let Some(answer) = self.next_answer()? else { break };
            let report = self.judge(&mut practice, &problem, &answer);
            self.calc.write(&report)?;
        }
        let Practice { right, answered, .. } = practice;
        Ok(self.calc.write(&say!(
            language,
            "\n{right} of {answered} right.\n",
            "\n共答 {answered} 题，答对 {right} 题。\n"
        ))?)
    }

    /// `None` when the student has had enough. On a terminal, an empty line is a slip of the hand.
    fn next_answer(&mut self) -> Result<Option<String>, Exit> {
        self.calc.session.platform().flush()?;
        let is_terminal = io::stdin().is_terminal();
        // Without an editor, the arrow keys would become part of the answer.
        let mut editor = is_terminal.then(rustyline::DefaultEditor::new).and_then(Result::ok);
        loop {
            let line = match &mut editor {
                Some(editor) => editor.readline("> ").map(|line| line + "\n").unwrap_or_default(),
                None => self.next_line()?,
            };
            match line.trim() {
                word if line.is_empty() || ["quit", "exit", ":q", "q"].contains(&word) => {
                    return Ok(None);
                }
                "" if is_terminal => {}
                answer => return Ok(Some(answer.to_owned())),
            }
        }
    }

    fn judge(&mut self, practice: &mut Practice, problem: &Problem, answer: &str) -> String {
        let (language, width) = (self.settings.lang, self.calc.width());
        let context = self.calc.session.context();
        let (verdict, gives_up) =
            (practice.answer(problem, answer, context), matches!(answer, "?" | "？" | "help"));
        match problem.exercise.as_ref().zip(verdict.mark) {
            _ if verdict.is_correct => say!(language, "Right.\n", "正确。\n"),
            Some((exercise, mark)) if !gives_up => {
                render::mark::text(exercise, &mark, language, width, context)
            }
            _ => {
                let wrong =
                    if gives_up { String::new() } else { say!(language, "Wrong. ", "错误。") };
                let table = Table::new(&problem.header, problem.key.clone()).text(width);
                say!(
                    language,
                    "{wrong}The answer is: {}\n{table}",
                    "{wrong}答案是：{}\n{table}",
                    answer_in_words(&problem.answer, language)
                )
            }
        }
    }
}

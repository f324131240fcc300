//! `stackcalc test`: finds a script's tests, and runs one.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use crate::base::{Diagnostic, Source, Span};
use crate::session::{Failure, Names, Session};
use crate::syntax::Node;
use crate::value::{Fault, Truth, Value};

pub(crate) const PREFIX: &str = "test_";

/// Of what a test prints, this many bytes are kept, from the end.
const KEPT_OUTPUT: usize = 1 << 16;

/// Where each top-level function whose name starts with `test_` has its name.
pub(crate) fn find(mut session: Session, source: &Arc<Source>) -> Result<Vec<Span>, Failure> {
    let ast = session.parse(source).map_err(Failure::Compile)?;
    let names = ast.statements.iter().filter_map(|&statement| match ast.node(statement) {
        Node::Define { name, .. } => Some(name),
        Node::Assign { targets, values }
            if let Node::Function { .. } = ast.node(ast.list(values)[0]) =>
        {
            Some(ast.list(targets)[0])
        }
        _ => None,
    });
    let tests: Vec<_> = names
        .filter(|&it| ast.is_name(it) && ast.text(it).starts_with(PREFIX))
        .map(|it| ast.span(it))
        .collect();
    // An error in the file is reported once, and not for each test.
    if !tests.is_empty() {
        session.compile(source, Names::All, false)?;
    }
    let mut seen = foldhash::HashSet::default();
    match tests.iter().find(|&&it| !seen.insert(source.slice(it))) {
        Some(&twin) => {
            Err(Diagnostic::new(twin, "an earlier test has this name, and would never run")
                .help("rename one of them")
                .within(source)
                .into())
        }
        None => Ok(tests),
    }
}

#[derive(Clone, Default)]
struct Tail(Rc<RefCell<VecDeque<u8>>>);

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.borrow_mut();
        kept.extend(bytes);
        let extra = kept.len().saturating_sub(KEPT_OUTPUT);
        kept.drain(..extra);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs the script in a new session and then calls the test. Also gives what the two printed.
pub(crate) fn run(
    mut session: Session,
    source: &Arc<Source>,
    name: Span,
) -> (Result<(), Failure>, String) {
    let (tail, platform) = (Tail::default(), session.platform());
    (platform.output, platform.errors) = (Box::new(tail.clone()), Box::new(tail.clone()));
    (platform.input, platform.terminal) = (None, None);
    let refusal = |message| Failure::from(Diagnostic::new(name, message).within(source));
    let outcome = session.compile(source, Names::All, false).and_then(|script| {
        session.run(&script)?;
        match session.global(source.slice(name)).cloned() {
            Some(Value::Closure(test)) if test.prototype.chunk.required_parameters() == 0 => {
                match session.call(&test.prototype, &[])? {
                    Value::Bool(Truth::False) => Err(refusal("this test returned `false`")),
                    _ => Ok(()),
                }
            }
            _ => Err(refusal("a test is a function that needs no arguments")),
        }
    });
    let outcome = outcome.map_err(|failure| match failure {
        Failure::Run(error) if matches!(error.fault(), Fault::Exit(_)) => {
            refusal("`exit` ended this test before it had finished")
        }
        other => other,
    });
    (outcome, String::from_utf8_lossy(tail.0.borrow_mut().make_contiguous()).into())
}

//! The key to a problem about recursion, from a run of its program.

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::Source;
use crate::learn::debug::trace::{self, Event};
use crate::session::{Names, Session};

/// Runs a program, and gives a row for each call: its number, the call, its depth and its result.
pub(super) fn calls_made(code: &str, most: usize) -> Option<Vec<Vec<String>>> {
    let mut session = Session::default();
    session.set_budget(&Default::default(), Some(1_000_000));
    let script = session.compile(&Source::new("", code), Names::All, false).ok()?;
    let rows = Rc::new(RefCell::new(Vec::<Vec<String>>::new()));
    let (kept, mut open) = (Rc::clone(&rows), Vec::new());
    let sink: trace::Sink = Box::new(move |event, _| {
        let mut rows = kept.borrow_mut();
        match event {
            Event::Call { function, arguments, .. } => {
                open.push(rows.len());
                let (step, call) =
                    (rows.len() + 1, format!("{function}({})", arguments.join(", ")));
                rows.push(vec![step.to_string(), call, open.len().to_string()]);
            }
            Event::Return(result) if let Some(row) = open.pop() => rows[row].extend(result),
            _ => {}
        }
        Ok(())
    });
    let options = trace::Options { calls: true, limit: most + 1, is_for_reading: false };
    trace::trace(&mut session, &script, options, sink).0.ok().map(|()| rows.take())
}

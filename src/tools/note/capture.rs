//! Collects what a script prints, draws and is told, in place of showing it.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use super::Item;
use crate::base::{Limit, limits};
use crate::session::Session;

#[derive(Clone, Default)]
pub(super) struct Capture(Rc<RefCell<(Vec<Item>, usize)>>);

impl Capture {
    /// Runs some work with the platform's output and pictures coming here, and perhaps its notes too.
    pub fn during<T>(
        session: &mut Session,
        takes_notes: bool,
        work: impl FnOnce(&mut Session, &Self) -> T,
    ) -> T {
        let (capture, platform) = (Self::default(), session.platform());
        let (drawn, told) = (capture.clone(), capture.clone());
        let output = std::mem::replace(&mut platform.output, Box::new(capture.clone()));
        let color = std::mem::take(&mut platform.color);
        let gallery = platform.gallery.replace(Box::new(move |svg, text| {
            drawn.add(Item::Picture { svg: svg.into(), text: text.into() }, svg.len())
        }));
        let reporter = takes_notes.then(|| {
            let remark = move |it: &crate::base::Diagnostic| {
                _ = told.add(Item::Remark(format!("{}: {}", it.severity.heading(), it.message)), 0)
            };
            std::mem::replace(&mut platform.reporter, Box::new(remark))
        });
        let outcome = work(session, &capture);
        let platform = session.platform();
        (platform.output, platform.color, platform.gallery) = (output, color, gallery);
        reporter.into_iter().for_each(|reporter| platform.reporter = reporter);
        outcome
    }

    fn add(&self, item: Item, bytes: usize) -> io::Result<()> {
        let (items, total) = &mut *self.0.borrow_mut();
        *total += bytes;
        Limit::Note
            .check(*total, limits::NOTE_BYTES)
            .map_err(|limit| io::Error::other(limit.to_string()))?;
        match (items.last_mut(), item) {
            (Some(Item::Printed(earlier)), Item::Printed(more)) => earlier.push_str(&more),
            (_, item) => items.push(item),
        }
        Ok(())
    }

    pub fn take(&self) -> Vec<Item> {
        std::mem::take(&mut self.0.borrow_mut().0)
    }

    /// What a terminal would have shown since the last call.
    pub fn take_text(&self) -> String {
        let text = |item| match item {
            Item::Printed(text) | Item::Picture { text, .. } => text,
            _ => String::new(),
        };
        self.take().into_iter().map(text).collect()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            self.add(Item::Printed(String::from_utf8_lossy(bytes).into()), bytes.len())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! The notepad's requests.

use super::platform::tell;
use super::protocol::{Note, Pad, Report, Status, Text};
use super::script::open;
use crate::session::Names;
use crate::tools::note::notepad::{Answer, Notepad, statements};
use crate::tools::note::{Format, working, writing};

/// Each answer is sent as soon as it is known, so a slow line hides none of those above it.
pub(super) fn answers(Pad { script, seed, stopped }: Pad) -> Status {
    let ((source, mut session), mut notepad, mut status) =
        (open(script, seed), Notepad::default(), 0);
    for statement in statements(&session, &source) {
        let (line, first) = (statement.first_line, statement.text.lines().next().unwrap_or(""));
        tell(&Report::Begun { line });
        let Answer { text, svg, error } =
            notepad.answer(&mut session, &statement, stopped.iter().any(|it| it == first));
        let failed = error.is_some();
        let (text, help) = error.map_or((text, None), |error| (error.message, error.help));
        tell(&Report::Answer { line, text, svg, help, failed });
        status |= u8::from(failed);
    }
    Status { status }
}

pub(super) fn note(Note { script, seed }: Note) -> Text {
    let (source, mut session) = open(script, seed);
    let worked = working::work(&mut session, &source, Names::All);
    Text { text: writing::note(&worked, &source.name, Format::Html) }
}

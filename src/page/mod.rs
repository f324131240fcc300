//! The library's half of the web page: requests and replies as JSON. `web/` draws the replies.
//!
//! ```text
//! {"do": "explain", "text": "1+2", …}    gives    {"rows": […], "tree": {…}, …}
//! ```
//!
//! `protocol` gives the type of every request and reply. What a running program prints does not wait
//! for the reply: `platform` sends it at once.

mod calculator;
mod exercises;
mod notepad;
mod places;
mod platform;
mod protocol;
mod puzzles;
mod script;
mod sentence;
mod stepping;
mod tables;

use protocol::Request;
use serde_json::Value as Json;

use crate::learn::Language;

/// Answers one request from the page. `send` takes events, and `clock` gives the local time in
/// milliseconds since 1970, which is `offset` seconds ahead of UTC. The JSON is private to the page.
pub fn serve_page(
    request: &str,
    send: fn(&str),
    clock: fn() -> f64,
    offset: fn() -> f64,
) -> String {
    platform::BROWSER.set((send, clock, offset));
    let request = &serde_json::from_str(request).unwrap_or_default();
    answer(request, calculator::enter)
        .or_else(|| answer(request, calculator::assist))
        .or_else(|| answer(request, calculator::complete))
        .or_else(|| answer(request, script::shades))
        .or_else(|| answer(request, script::decode))
        .or_else(|| answer(request, script::stages))
        .or_else(|| answer(request, script::run))
        .or_else(|| answer(request, stepping::step))
        .or_else(|| answer(request, notepad::answers))
        .or_else(|| answer(request, notepad::note))
        .or_else(|| answer(request, tables::explain))
        .or_else(|| answer(request, exercises::mark))
        .or_else(|| answer(request, exercises::practice))
        .or_else(|| answer(request, exercises::worksheet))
        .or_else(|| answer(request, puzzles::maze))
        .or_else(|| answer(request, puzzles::random_maze))
        .or_else(|| answer(request, puzzles::queens))
        .expect("the page sends only what the protocol declares")
}

/// The reply, if the request is of the type that a handler takes.
fn answer<R: Request>(request: &Json, handler: fn(R) -> R::Reply) -> Option<String> {
    (request["do"] == R::VERB).then_some(())?;
    serde_json::to_string(&handler(R::deserialize(request).ok()?)).ok()
}

impl From<protocol::Language> for Language {
    fn from(language: protocol::Language) -> Self {
        if let protocol::Language::Zh = language { Self::Chinese } else { Self::English }
    }
}

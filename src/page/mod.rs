//! The library's half of the web page: requests and replies as JSON. `web/` draws the replies.
//!
//! ```text
//! {"do": "explain", "text": "1+2"}    gives    {"rows": […], "tree": {…}, …}
//! ```
//!
//! What a running program prints does not wait for the reply: `platform` sends it at once.
//! `web/src/protocol.ts` gives the type of every request and reply.

mod calculator;
mod exercises;
mod places;
mod platform;
mod puzzles;
mod request;
mod script;
mod sentence;
mod stepping;
mod tables;

use request::{Browser, Request};
use serde_json::{Value as Json, json};

/// Answers one request from the page. `send` takes events, and `clock` gives the local time in
/// milliseconds since 1970. The JSON is private to the page, and changes with it.
pub fn serve_page(request: &str, send: fn(&str), clock: fn() -> f64) -> String {
    let fields = serde_json::from_str(request).unwrap_or_default();
    let request = &Request { fields, browser: Browser { send, clock } };
    let reply: Json = match request.text("do") {
        "enter" => calculator::enter(request),
        "assist" => calculator::assist(request),
        "complete" => calculator::complete(request),
        "shades" => script::shades(request),
        "decode" => script::decode(request),
        "stages" => script::stages(request),
        "run" => script::run(request),
        "step" => stepping::step(request),
        "explain" => tables::explain(request),
        "mark" => exercises::mark(request),
        "practice" => exercises::practice(request),
        "worksheet" => exercises::worksheet(request),
        "maze" => puzzles::maze(request),
        "randomMaze" => puzzles::random_maze(request),
        "queens" => puzzles::queens(request),
        other => json!({"refused": format!("there is no request `{other}`")}),
    };
    reply.to_string()
}

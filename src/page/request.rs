//! A request's fields. One that is missing counts as empty.

use std::time::Duration;

use jiff::civil::DateTime;
use serde_json::Value as Json;

use crate::learn::Language;

/// All that the library can ask of the browser.
#[derive(Clone, Copy)]
pub(super) struct Browser {
    pub send: fn(&str),
    pub clock: fn() -> f64,
}

impl Browser {
    pub fn tell(self, event: &Json) {
        (self.send)(&event.to_string());
    }

    pub fn since_1970(self) -> Duration {
        Duration::try_from_secs_f64((self.clock)() / 1000.0).unwrap_or_default()
    }

    pub fn now(self) -> DateTime {
        jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).saturating_add(self.since_1970())
    }
}

pub(super) struct Request {
    pub fields: Json,
    pub browser: Browser,
}

impl Request {
    pub fn text(&self, name: &str) -> &str {
        self.fields[name].as_str().unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.fields[name].as_u64()
    }

    pub fn seed(&self) -> u64 {
        self.number("seed").unwrap_or_default()
    }

    pub fn is(&self, name: &str) -> bool {
        self.fields[name] == true
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.fields[name].as_array().into_iter().flatten().filter_map(Json::as_str)
    }

    pub fn numbers(&self, name: &str) -> impl Iterator<Item = u64> {
        self.fields[name].as_array().into_iter().flatten().filter_map(Json::as_u64)
    }

    pub fn language(&self) -> Language {
        if self.text("language") == "zh" { Language::Chinese } else { Language::English }
    }
}

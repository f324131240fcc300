//! Compiled patterns, and all the matches of one. This is the only user of regex-automata.
//!
//! One search takes linear time, but it may read far past its match to see whether a longer one
//! follows. Doing that for every match would be quadratic, so a long text is scanned here, and a scan
//! stops where an earlier one found nothing more from the same state.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::Regex;
pub(super) use regex_automata::util::captures::Captures;
use regex_automata::{Input, Match};

use crate::base::Budget;
use crate::value::{Result, RuntimeError};

/// The bytes that the remembered patterns may take. A loop uses the same ones again and again.
const REMEMBERED: usize = 64 << 20;
/// A shorter text is left to the crate, which is quicker to start.
const LONG_TEXT: usize = 2 << 10;
/// A scan's state is noted once in so many bytes.
const STRIDE: usize = 32;

pub(super) struct Pattern {
    text: String,
    regex: Regex,
    automaton: OnceCell<Option<(DFA, RefCell<Cache>)>>,
}

impl Pattern {
    pub fn compiled(text: &str) -> Result<Rc<Self>> {
        thread_local!(static KNOWN: RefCell<(HashMap<String, Rc<Pattern>>, usize)> = RefCell::default());
        KNOWN.with_borrow_mut(|(known, bytes)| {
            if let Some(pattern) = known.get(text) {
                return Ok(Rc::clone(pattern));
            }
            let regex = Regex::new(text).map_err(|error| {
                let text = error.syntax_error().map_or(error.to_string(), |it| it.to_string());
                let reason = text.rsplit("error: ").next().unwrap_or_default();
                RuntimeError::new(format!("the pattern is not valid: {reason}")).hint(
                    r#"write it as r"…", with `\` before any of `\ . + * ? ( ) | [ ] { } ^ $`"#,
                )
            })?;
            if *bytes > REMEMBERED {
                (*known, *bytes) = Default::default();
            }
            *bytes += regex.memory_usage() + (16 << 10);
            let pattern =
                Rc::new(Self { text: text.to_owned(), regex, automaton: OnceCell::new() });
            known.insert(text.to_owned(), Rc::clone(&pattern));
            Ok(pattern)
        })
    }

    pub fn is_found_in(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// Calls `take` with each match, from left to right.
    pub fn for_each_match(
        &self,
        text: &str,
        budget: &Budget,
        mut take: impl FnMut(Match, &Captures) -> Result<()>,
    ) -> Result<()> {
        let mut scanner = (text.len() >= LONG_TEXT).then(|| self.scanner()).flatten();
        let (mut found, mut from, mut last_end) = (self.regex.create_captures(), 0, None);
        while from <= text.len() {
            let end = match &mut scanner {
                Some(scanner) => scanner.reach(text, from, budget)?,
                None => text.len(),
            };
            self.regex.search_captures(&Input::new(text).range(from..end), &mut found);
            let Some(place) = found.get_match() else { break };
            // An empty match does not count at the end of the one before.
            if last_end.replace(place.end()) != Some(place.end()) {
                budget.step()?;
                take(place, &found)?;
            }
            let next = text[place.end()..].chars().next().map_or(1, char::len_utf8);
            from = place.end() + if place.is_empty() { next } else { 0 };
        }
        Ok(())
    }

    fn scanner(&self) -> Option<Scanner<'_>> {
        let build = || {
            let config = DFA::config().unicode_word_boundary(true).cache_capacity(16 << 20);
            let automaton = DFA::builder().configure(config).build(&self.text).ok()?;
            let cache = automaton.create_cache().into();
            Some((automaton, cache))
        };
        let (automaton, cache) = self.automaton.get_or_init(build).as_ref()?;
        Some(Scanner { automaton, cache, visited: HashSet::default(), clears: 0, ahead: 0 })
    }
}

struct Scanner<'a> {
    automaton: &'a DFA,
    cache: &'a RefCell<Cache>,
    /// Places and states from which no match ends. The cache renumbers its states when it is cleared.
    visited: HashSet<(usize, LazyStateID)>,
    clears: usize,
    /// The furthest of those places.
    ahead: usize,
}

impl Scanner<'_> {
    /// How far a search from a byte must go to find its match.
    fn reach(&mut self, text: &str, from: usize, budget: &Budget) -> Result<usize> {
        let cache = &mut *self.cache.borrow_mut();
        let start = self.automaton.start_state_forward(cache, &Input::new(text).range(from..));
        let (Ok(mut state), mut end, mut trail) = (start, None, Vec::new()) else {
            return Ok(text.len());
        };
        if from > self.ahead {
            self.visited.clear();
        }
        for at in from..=text.len() {
            let next = match text.as_bytes().get(at) {
                Some(&byte) => self.automaton.next_state(cache, state, byte),
                None => self.automaton.next_eoi_state(cache, state),
            };
            // It gives up on `\b` outside ASCII.
            let Some(next) = next.ok().filter(|it| !it.is_quit()) else { return Ok(text.len()) };
            state = next;
            if state.is_dead() {
                break;
            } else if state.is_match() && text.is_char_boundary(at) {
                end = Some(at);
                trail.clear();
            } else if at % STRIDE == 0 {
                budget.spend(0)?;
                if std::mem::replace(&mut self.clears, cache.clear_count()) != self.clears {
                    (self.visited, trail) = Default::default();
                }
                if self.visited.contains(&(at, state)) {
                    break;
                }
                trail.extend(end.map(|_| (at, state)));
            }
        }
        self.ahead = self.ahead.max(trail.last().map_or(0, |last| last.0));
        self.visited.extend(trail);
        Ok(end.unwrap_or(from))
    }
}

//! Random graphs of values, collected at every turn, beside a model that knows what is reachable.

use std::collections::BTreeSet;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::cycles::collect;
use crate::base::{Source, memory};
use crate::session::{Names, Session};
use crate::value::{Native, Value};

const SLOTS: usize = 4;

/// Every node is a list of its number and a holder, which is each kind of container in turn.
const PRELUDE: &str = "
    fn boxed() { x = nil; fn put(y) { outer x; x = y }; [put, () => x] }
    fn remembered() { x = nil; fn put(y) { outer x; x = y }; [put, memo(k => x), 0] }
    holder(kind) = [() => [nil], () => ({next: nil}), stack, boxed, remembered, queue, () => heap(key: x => 0)][kind]()
    fn link(from, to) {
        h = from[1]
        kind = from[0] % 7
        if kind == 0 { h[0] = to } else if kind == 1 { h.next = to }
        else if kind in [2, 5, 6] { if not is_empty(h) { pop(h) }; push(h, to) }
        else { h[0](to); if kind == 4 { h[2] += 1 } }
    }
    fn follow(from) {
        h = from[1]
        kind = from[0] % 7
        if kind == 0 { h[0] } else if kind == 1 { h.next }
        else if kind in [2, 5, 6] { if is_empty(h) { nil } else { peek(h) } }
        else if kind == 3 { h[1]() } else { h[1](h[2]) }
    }
    fn reached(slots) {
        seen = {}
        for node in slots {
            while node != nil and node[0] not in seen { seen[node[0]] = true; node = follow(node) }
        }
        sort(keys(seen))
    }
";

/// A script that makes the changes, and the numbers that must be reachable after each.
fn script(changes: &[(u8, usize, usize)]) -> String {
    let mut next = Vec::<Option<usize>>::new();
    let mut slots = [None; SLOTS];
    let mut code = format!("fn main() {{\nslots = fill({SLOTS}, nil)\n");
    for &(change, a, b) in changes {
        match (change, slots[a]) {
            (0 | 1, _) | (_, None) => {
                code += &format!("slots[{a}] = [{0}, holder({0} % 7)]\n", next.len());
                slots[a] = Some(next.len());
                next.push(None);
            }
            (2, Some(from)) => {
                code += &format!("slots[{b}] = follow(slots[{a}])\n");
                slots[b] = next[from];
            }
            (_, Some(from)) => {
                code += &format!("link(slots[{a}], slots[{b}])\n");
                next[from] = slots[b];
            }
        }
        let mut reached = BTreeSet::new();
        for mut node in slots {
            while let Some(number) = node.filter(|&number| reached.insert(number)) {
                node = next[number];
            }
        }
        code += &format!("collect(); assert(reached(slots) == {:?})\n", Vec::from_iter(reached));
    }
    format!("{PRELUDE}\n{code}}}\nmain()")
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn nothing_is_freed_early_and_nothing_is_left(
        changes in prop::collection::vec((0..6_u8, 0..SLOTS, 0..SLOTS), 1..60),
        optimizes: bool,
    ) {
        let source = Source::new("", script(&changes));
        let run = || {
            let mut session = Session::default();
            session.set_optimize(optimizes);
            let body = Box::new(|_: &[Value], _: &_| {
                collect();
                Ok(Value::Nil)
            });
            session.set_global("collect", Value::Native(Rc::new(Native { name: String::new(), body })));
            let script = session.compile(&source, Names::All, false).unwrap();
            session.run(&script).map(drop).unwrap();
        };
        // The first run also makes the strings that a thread keeps for good.
        run();
        let before = memory::used();
        run();
        prop_assert_eq!(memory::used(), before);
    }
}

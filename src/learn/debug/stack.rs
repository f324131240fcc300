//! The operands that wait on the stack, frame by frame, as text.

use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::HashMap;

use crate::bytecode::{Chunk, Op};
use crate::number::Context;
use crate::value::Value;
use crate::vm::{FrameView, Vm};

/// One call's part of the stack, bottom first.
#[derive(Clone)]
pub(crate) struct Waiting {
    pub function: Rc<str>,
    pub operands: Vec<String>,
}

/// The innermost calls' operands, outermost first, and how many calls are left out.
#[derive(Clone, Default)]
pub(crate) struct WholeStack {
    pub frames: Vec<Waiting>,
    pub left_out: usize,
}

impl WholeStack {
    /// One call's operands, each as it is, with a loop's three values apart.
    pub(super) fn raw(frame: &FrameView<'_>, width: usize, context: &Context) -> Self {
        let operands = frame.operands.iter().map(|value| value.preview(width, context)).collect();
        Self { frames: vec![Waiting { function: frame.name(), operands }], left_out: 0 }
    }
}

/// Where a `for` loop runs, and at which depth its three values lie meanwhile.
struct Loop {
    offsets: RangeInclusive<usize>,
    depth: usize,
}

/// Remembers each chunk's loops.
#[derive(Default)]
pub(super) struct StackReader(HashMap<*const Chunk, Vec<Loop>>);

impl StackReader {
    /// Each value is cut to `width` characters.
    pub fn read(&mut self, vm: &Vm, most_frames: usize, width: usize) -> WholeStack {
        let waiting = |frame: FrameView<'_>| Waiting {
            function: frame.name(),
            operands: self.operands(&frame, width, &vm.context),
        };
        let mut frames: Vec<_> = vm.frames().take(most_frames).map(waiting).collect();
        frames.reverse();
        WholeStack { left_out: vm.depth() - frames.len(), frames }
    }

    fn operands(&mut self, frame: &FrameView<'_>, width: usize, context: &Context) -> Vec<String> {
        let loops = self.0.entry(frame.chunk).or_insert_with(|| loops(frame.chunk));
        let show = |value: &Value| value.preview(width, context);
        let (mut shown, mut rest) = (Vec::new(), frame.operands);
        while let [first, later @ ..] = rest {
            let depth = frame.operands.len() - rest.len();
            let is_here = |it: &Loop| it.depth == depth && it.offsets.contains(&frame.offset);
            let (text, after) = match rest {
                _ if !loops.iter().any(is_here) => (show(first), later),
                [Value::Int(next), Value::Int(step), Value::Int(stop), after @ ..] => {
                    let by = if *step == 1 { String::new() } else { format!(" by {step}") };
                    let left = if next == stop {
                        "none".into()
                    } else {
                        format!("{next}..{}{by}", stop - step)
                    };
                    (format!("‹for: {left} left›"), after)
                }
                [position, sequence, _, after @ ..] => {
                    (format!("‹for: at {} in {}›", show(position), show(sequence)), after)
                }
                _ => (show(first), later),
            };
            shown.push(text);
            rest = after;
        }
        shown
    }
}

fn loops(chunk: &Chunk) -> Vec<Loop> {
    let depths = chunk.depths();
    let at = |(offset, op): (usize, &Op)| match *op {
        Op::Next(end) => {
            Some(Loop { offsets: offset..=end as usize, depth: depths[offset]? as usize - 3 })
        }
        _ => None,
    };
    chunk.code.iter().enumerate().filter_map(at).collect()
}

//! Runs: two or three instructions, each of which uses up the result of the one before.
//!
//! ```text
//! s1 = p.vx,  s1 = s1 * dt,  x = x + s1
//! ```
//!
//! A common run has machine code of its own, which keeps those results in a register, and so knows
//! their types without a test. It changes nothing until its last instruction. If any part meets
//! something unusual, the instructions are run one by one instead.

use super::fuse::spent_by_next;
use crate::base::Binary::{self, *};
use crate::bytecode::slots::Form::{self, SlotDouble, SlotInt, Slots};
use crate::bytecode::slots::Opcode::{self, *};
use crate::value::fast_code::Plan;

/// An instruction of a run. An operator's left operand is the value that it is handed, unless it
/// `is_reversed`. The first of a run is handed slot `a`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link {
    pub opcode: Opcode,
    pub is_reversed: bool,
}

impl Link {
    /// How many instructions' work it does.
    pub const fn width(self) -> usize {
        1 + matches!(self.opcode, IndexTwice) as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first: Link,
    pub middle: Option<Link>,
    pub last: Link,
}

/// Every run with one of these first, one of these in the middle if there are any, and one of these last.
struct Family(&'static [Link], &'static [Link], &'static [Link]);

const fn link(opcode: Opcode) -> Link {
    Link { opcode, is_reversed: false }
}

const fn by(operator: Binary, form: Form) -> Link {
    link(Calculate(operator, form))
}

const fn test(operator: Binary, form: Form) -> Link {
    link(JumpIfHolds(operator, form))
}

const PLUS: Link = by(Add, Slots);
const MINUS: Link = by(Subtract, Slots);
const TAKEN_FROM: Link = Link { is_reversed: true, ..MINUS };
const TIMES: Link = by(Multiply, Slots);
const OVER: Link = by(Divide, Slots);
const PLUS_INT: Link = by(Add, SlotInt);
const MINUS_INT: Link = by(Subtract, SlotInt);
const TIMES_INT: Link = by(Multiply, SlotInt);
const TIMES_DOUBLE: Link = by(Multiply, SlotDouble);
const MODULO_INT: Link = by(Modulo, SlotInt);

/// Each run makes the build longer, so these are the likely ones. The longest come first.
#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    Family(
        &[TIMES, TIMES_INT, link(Field), link(Index), link(IndexTwice)],
        &[PLUS, MINUS, TIMES, PLUS_INT, MODULO_INT],
        &[PLUS, TAKEN_FROM, MODULO_INT, test(Equal, SlotInt), test(Greater, SlotInt), link(SetField)],
    ),
    Family(
        &[link(Load), link(LoadShared)],
        &[PLUS, PLUS_INT, TIMES_INT],
        &[MODULO_INT, link(StoreShared), link(StoreGlobal)],
    ),
    Family(
        &[
            PLUS, MINUS, TIMES, OVER, PLUS_INT, MINUS_INT, TIMES_INT, TIMES_DOUBLE, MODULO_INT,
            link(Field), link(Index), link(IndexInt), link(IndexTwice),
            link(Load), link(LoadShared), link(Length),
        ],
        &[],
        &[
            PLUS, MINUS, TAKEN_FROM, TIMES, OVER, PLUS_INT, MINUS_INT, TIMES_INT, MODULO_INT,
            test(Equal, Slots), test(Less, Slots), test(Greater, Slots),
            test(Equal, SlotInt), test(Less, SlotInt), test(Greater, SlotInt),
            link(Index), link(SetIndex), link(SetField), link(Return),
        ],
    ),
    Family(&[PLUS, PLUS_INT, MODULO_INT], &[], &[link(StoreShared), link(StoreGlobal)]),
    Family(
        &[link(LoadInt), link(LoadBool)],
        &[],
        &[link(SetIndex), link(SetField), link(Push), link(Return)],
    ),
    Family(
        &[link(Abs), by(BitAnd, SlotInt)],
        &[],
        &[test(Equal, Slots), test(Less, Slots), test(Greater, Slots), test(Equal, SlotInt)],
    ),
    Family(&[link(Index), link(IndexTwice), link(Field), link(IsEmpty)], &[], &[link(JumpIf(true))]),
    Family(
        &[
            by(Equal, Slots), by(NotEqual, Slots), by(Less, Slots), by(Greater, Slots),
            by(Equal, SlotInt), by(NotEqual, SlotInt), by(Less, SlotInt), by(Greater, SlotInt),
        ],
        &[],
        &[link(Return)],
    ),
];

impl Family {
    const fn middles(&self) -> usize {
        if self.1.is_empty() { 1 } else { self.1.len() }
    }

    const fn size(&self) -> usize {
        self.0.len() * self.middles() * self.2.len()
    }

    /// The position in the family of the run that some links begin with.
    fn position(&self, links: &[Link]) -> Option<usize> {
        let mut choices = [self.0, self.1, self.2].into_iter().filter(|it| !it.is_empty());
        let mut links = links.iter();
        choices.try_fold(0, |position, choice| {
            let link = links.next()?;
            Some(position * choice.len() + choice.iter().position(|it| it == link)?)
        })
    }
}

impl Run {
    pub const COUNT: usize = {
        let (mut count, mut families) = (0, FAMILIES);
        while let [family, rest @ ..] = families {
            (count, families) = (count + family.size(), rest);
        }
        count
    };

    /// The numbers go round after the last.
    pub const fn numbered(number: usize) -> Self {
        let (mut number, mut index) = (number % Self::COUNT, 0);
        while number >= FAMILIES[index].size() {
            (number, index) = (number - FAMILIES[index].size(), index + 1);
        }
        let family @ Family(firsts, middles, lasts) = &FAMILIES[index];
        let row = number / lasts.len();
        Self {
            first: firsts[row / family.middles()],
            middle: if middles.is_empty() { None } else { Some(middles[row % middles.len()]) },
            last: lasts[number % lasts.len()],
        }
    }

    pub const fn second(self) -> Link {
        if let Some(middle) = self.middle { middle } else { self.last }
    }

    /// How many instructions' work it does.
    pub const fn width(self) -> usize {
        self.first.width() + self.middle.is_some() as usize + 1
    }
}

/// Notes in each plan the longest run that starts at it.
pub(super) fn find_runs(plans: &mut [Plan]) {
    let following: Vec<_> = (0..plans.len())
        .map(|at| {
            spent_by_next(plans, at).and_then(|held| make_later_link(&mut plans[at + 1], held))
        })
        .collect();
    for (at, plan) in plans.iter_mut().enumerate() {
        let first = simplest(plan.opcode, false);
        let later = following[at + first.width() - 1..].iter().map_while(|it| *it);
        let links: Vec<_> = std::iter::once(first).chain(later.take(2)).collect();
        let mut before = 0;
        plan.run = FAMILIES.iter().find_map(|family| {
            before += family.size();
            Some((before - family.size() + family.position(&links)?) as u16)
        });
    }
}

/// Readies an instruction to be handed the value of a slot. Gives its link, unless it has another use
/// for that slot.
fn make_later_link(Plan { opcode, instruction: it, .. }: &mut Plan, held: u8) -> Option<Link> {
    let (is_a, is_b, is_place) = (it.a == held, it.b == held, it.place == u32::from(held));
    let takes_it = match *opcode {
        Calculate(_, Slots) | JumpIfHolds(_, Slots) => is_a != is_b,
        Calculate(..) | JumpIfHolds(..) | JumpIf(_) | Return | StoreShared | StoreGlobal => is_a,
        Index => is_a && !is_place,
        SetIndex => is_b && !is_a && !is_place,
        SetField | Push => is_b && !is_place,
        _ => false,
    };
    takes_it.then_some(())?;
    it.other = if is_a { it.b } else { it.a };
    it.jumps_when =
        !matches!(*opcode, JumpIfHolds(NotEqual | LessEqual | GreaterEqual, _) | JumpIf(false));
    Some(simplest(*opcode, !is_a))
}

/// One spelling for all that do the same, since `2 * x` is `x * 2`, and `x >= y` is not `x < y`.
fn simplest(opcode: Opcode, is_reversed: bool) -> Link {
    let (Calculate(operator, form) | JumpIfHolds(operator, form)) = opcode else {
        return link(if let JumpIf(_) = opcode { JumpIf(true) } else { opcode });
    };
    match (opcode, operator, is_reversed) {
        (JumpIfHolds(..), Equal | NotEqual, _) => test(Equal, form),
        (JumpIfHolds(..), Less | GreaterEqual, false) => test(Less, form),
        (JumpIfHolds(..), Greater | LessEqual, true) => test(Less, form),
        (JumpIfHolds(..), ..) => test(Greater, form),
        (_, Add | Multiply, _) => by(operator, form),
        _ => Link { is_reversed, ..by(operator, form) },
    }
}

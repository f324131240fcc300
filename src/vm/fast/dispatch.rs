//! Which function each opcode runs, and the table through which they call each other.

use super::turn::{Machine, Outcome, Pause, Reason, Turn, retry, take_turn};
use super::{calls, jumps, lists, maps, numbers, variables};
use crate::operator::Binary;
use crate::optimizer::{Instruction, OPCODES, Opcode};
use crate::value::Value;

/// Inlined into each handler, where the opcode is a constant, so that only its own arm is left.
#[cfg_attr(not(debug_assertions), inline(always))]
fn execute(opcode: Opcode, turn: Turn<'_, '_>) -> Outcome {
    let n = turn.this.n;
    match opcode {
        Opcode::Plain => None,
        Opcode::Statement => turn.call_out(|turn| {
            turn.context().checks.renew();
            turn.pause(Reason::Resume)
        }),

        Opcode::Copy => variables::copy(turn),
        Opcode::Take => variables::take(turn),
        Opcode::LoadInt => turn.put(Value::Int, n),
        Opcode::LoadBool => turn.put(Value::Bool, n != 0),
        Opcode::LoadNil => turn.put(|()| Value::Nil, ()),
        Opcode::LoadConstant => variables::load_constant(turn),
        Opcode::Load => variables::load(turn),
        Opcode::StoreGlobal => variables::store_global(turn),
        Opcode::LoadShared => variables::load_shared(turn),
        Opcode::StoreShared => variables::store_shared(turn),

        Opcode::Calculate(operator, form) => numbers::calculate(turn, operator, form),
        Opcode::Negate => numbers::of_one(turn, i64::checked_neg, |x| -x),

        Opcode::Jump => turn.jump(),
        Opcode::Loop => jumps::repeat(turn),
        Opcode::LoopUnless(operator, form) => jumps::repeat_unless(turn, operator, form),
        Opcode::JumpIfHolds(operator, form) => jumps::if_holds(turn, operator, form),
        Opcode::JumpIf(when) => jumps::if_truth(turn, when),
        Opcode::JumpIfNil(when) => jumps::if_nil(turn, when),
        Opcode::JumpIfText(when) => jumps::if_text(turn, when),
        Opcode::JumpIfIn(when) => maps::jump_if_in(turn, when),
        Opcode::JumpIfMaskIsZero(when) => jumps::if_mask_is_zero(turn, when),
        Opcode::StartCount(inclusive) => jumps::start_count(turn, inclusive),
        Opcode::StartList => jumps::start_list(turn),
        Opcode::Next => jumps::next(turn),
        Opcode::LoopNext => jumps::repeat_with_next(turn),

        Opcode::Index => lists::index(turn),
        Opcode::IndexInt => lists::index_by_constant(turn),
        Opcode::IndexTwice => lists::index_twice(turn),
        Opcode::SetIndex => lists::set_index(turn),
        Opcode::SetIndexToInt => lists::set_index_to(turn, Value::Int, n),
        Opcode::SetIndexToBool => lists::set_index_to(turn, Value::Bool, n != 0),
        Opcode::SetIndexTwice => lists::set_index_twice(turn),
        Opcode::Field => maps::field(turn),
        Opcode::SetField => maps::set_field(turn),
        Opcode::List => turn.call_out(lists::make),
        Opcode::Unpack => turn.call_out(lists::unpack),

        Opcode::Call(kind) => calls::call(turn, kind),
        Opcode::CallBuiltin => turn.call_out(calls::builtin),
        Opcode::Return => calls::give_result(turn),
        Opcode::Closure => turn.call_out(calls::make_closure),

        Opcode::Length => lists::measure(turn, Value::Int),
        Opcode::IsEmpty => lists::measure(turn, |length| Value::Bool(length == 0)),
        Opcode::Push => lists::push(turn),
        Opcode::Pop => lists::pop(turn),
        Opcode::Peek => lists::peek(turn),
        Opcode::Get => maps::get(turn),
        Opcode::Abs => numbers::of_one(turn, i64::checked_abs, f64::abs),
        Opcode::Sqrt => numbers::square_root(turn),
        Opcode::Apply(function) => numbers::apply(turn, function),
        Opcode::Float => numbers::to_float(turn),
        Opcode::Round(mode) => numbers::round(turn, mode),
        Opcode::Min => numbers::extreme(turn, Binary::LessEqual),
        Opcode::Max => numbers::extreme(turn, Binary::GreaterEqual),
    }
}

type Handler = fn(&[Instruction], &mut [Value], &mut Machine<'_>) -> Pause;

fn handler<const NUMBER: usize>(
    code: &[Instruction],
    stack: &mut [Value],
    machine: &mut Machine<'_>,
) -> Pause {
    take_turn(code, stack, machine, |turn| execute(const { OPCODES[NUMBER] }, turn), retry)
}

/// Spells out `[handler::<0>, handler::<1>, …]`, doubling the list for each bit.
macro_rules! handlers {
    ([$($number:expr),+]) => { [$(handler::<{ $number }>),+] };
    ([$($number:expr),+] $bit:literal $($bits:literal)*) => {
        handlers!([$($number,)+ $($number + $bit),+] $($bits)*)
    };
}

/// A `u8` index into so many needs no bounds check.
pub(super) static HANDLERS: [Handler; 256] = handlers!([0] 1 2 4 8 16 32 64 128);

//! Every limit, and the [`Budget`] through which Ctrl-C and `--max-steps` stop a run.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::{Diagnostic, Shortage, Span, memory};

/// A browser's own stack is small, and cannot be grown, so what uses it has lower limits there.
const IN_BROWSER: bool = cfg!(target_family = "wasm");
const THERE: &str = if IN_BROWSER { " in a browser" } else { "" };

pub(crate) const NESTING: usize = if IN_BROWSER { 64 } else { 1_000 };
pub(crate) const CALL_DEPTH: usize = 200_000;
pub(crate) const CALLBACK_DEPTH: usize = if IN_BROWSER { 64 } else { 1_000 };
/// 50,000,000 decimal digits.
pub(crate) const INTEGER_BITS: f64 = 50_000_000.0 * std::f64::consts::LOG2_10;
/// From this size, one operation on an integer can take a good part of a second.
pub(crate) const LONG_WORK_BITS: usize = 1 << 23;
pub(crate) const PRECISION: u32 = 1_000_000;
pub(crate) const GAMMA_PRECISION: u32 = 1_000;
/// A decimal exponent of 10^15, as a binary one.
pub(crate) const FLOAT_EXPONENT: i64 = 3_321_928_094_887_366;
/// A decimal exponent of 10,000, as a binary one.
pub(crate) const ANGLE_EXPONENT: i64 = 33_220;
/// What each top-level statement may spend on checking floats: recipes, units of work of about a
/// nanosecond each, bits at the default precision, and printed numbers that top the first two up.
pub(crate) const RECIPES: usize = 12_000;
/// How many more results get an estimate, once a statement has made all its recipes.
pub(crate) const ESTIMATES: usize = 2_500_000;
/// The work for one root, integral or slope at the usual precision. A unit is about a nanosecond.
pub(crate) const PROOF_WORK: u64 = 1_200_000_000;
/// The instructions in one run of a function that is being traced.
pub(crate) const TRACED_INSTRUCTIONS: usize = 3_000_000;
pub(crate) const CHECKING_WORK: u64 = 60_000_000;
pub(crate) const CHECKING_BITS: usize = 16_384;
pub(crate) const CHECKED_OUTPUTS: usize = 20_000;
pub(crate) const ITEMS: usize = 100_000_000;
pub(crate) const UNIT_POWER: usize = 1_000;
/// Going through a longer range would take hours.
pub(crate) const WALKED_ITEMS: u64 = 100_000_000_000;
pub(crate) const JSON_DEPTH: usize = 127;
pub(crate) const STRING_BYTES: usize = 1 << 30;
pub(crate) const SCRIPT_BYTES: usize = 64 << 20;
pub(crate) const NOTE_BYTES: usize = if IN_BROWSER { 1 << 20 } else { 64 << 20 };
pub(crate) const MAZE_CELLS: usize = 100_000_000;
pub(crate) const QUEENS: usize = 27;
pub(crate) const QUEENS_ONE: usize = 10_000_000;
pub(crate) const PICTURE_SIDE: usize = 1_000;
pub(crate) const EXPLAINED_TOKENS: usize = 1_000;
pub(crate) const DRAWING: usize = 2_000;

/// A limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Nesting,
    CallDepth,
    CallbackDepth,
    StackSize,
    Integer,
    Precision,
    GammaPrecision,
    FloatExponent,
    Angle,
    Items,
    WalkedItems,
    Roots,
    KeyNesting,
    String,
    Script,
    Note,
    MazeCells,
    Json,
    UnitPower,
    Queens,
    QueensOne,
    Picture,
    ExplainedTokens,
    Drawing,
}

impl Limit {
    /// Refuses an `amount` above `most`.
    pub fn check(self, amount: usize, most: usize) -> Result<(), Self> {
        if amount > most { Err(self) } else { Ok(()) }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let deepest = if IN_BROWSER { "64" } else { "1,000" };
        f.write_str(match self {
            Self::Nesting => {
                return write!(f, "the code is nested past the limit of {deepest} levels{THERE}");
            }
            Self::CallDepth => "stack overflow: calls are nested past the limit of 200,000",
            Self::CallbackDepth => {
                let calls = "calls through builtins such as `map`";
                return write!(
                    f,
                    "stack overflow: {calls} are nested past the limit of {deepest}{THERE}"
                );
            }
            Self::StackSize => {
                "stack overflow: the calls in progress hold more than the limit of 100,000,000 \
                 values"
            }
            Self::Integer => "the number would pass the limit of 50,000,000 digits for an integer",
            Self::Precision => "the limit on precision is 1,000,000 digits",
            Self::GammaPrecision => "the limit on precision for `gamma` is 1,000 digits",
            Self::FloatExponent => {
                "the result would pass the limit of ±10^15 on a float's exponent"
            }
            Self::Angle => "the angle is past the limit of 1e10000 for a trigonometric argument",
            Self::Items => "the result would pass the limit of 100,000,000 items",
            Self::WalkedItems => {
                "the range is past the limit of 100,000,000,000 items for a builtin to go through"
            }
            Self::Roots => {
                "there are too many roots to list within the limit of work; try a narrower range"
            }
            Self::KeyNesting => {
                return write!(
                    f,
                    "the key is nested past the limit of {deepest} levels{THERE}, or holds itself"
                );
            }
            Self::String => "the text would pass the limit of 1 GiB for a string",
            Self::Script => "the script is past the limit of 64 MiB",
            Self::Note if IN_BROWSER => {
                "what a note prints and draws is limited to 1 MiB in a browser"
            }
            Self::Note => "what a note prints and draws is limited to 64 MiB",
            Self::MazeCells => "the maze is past the limit of 100,000,000 cells",
            Self::UnitPower => "the limit on the power of a unit is 1,000",
            Self::Json => "the JSON is nested past the limit of 127 levels",
            Self::Queens => "the limit for searching a board is 27 queens",
            Self::QueensOne => "the limit for `queens_one` is 10,000,000 queens",
            Self::Picture => "the limit for a picture of a board is 1,000 queens",
            Self::Drawing => "the limit for a picture is 2,000 rows or branches",
            Self::ExplainedTokens => {
                "the expression is past the limit of 1,000 tokens for a step table"
            }
        })
    }
}

/// Why a run was stopped from outside. A script cannot catch these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Interrupted,
    OutOfSteps,
    OutOfMemory(Shortage),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Interrupted => f.write_str("interrupted"),
            Self::OutOfSteps => {
                f.write_str("the step budget is spent: the run reached its limit of steps")
            }
            Self::OutOfMemory(shortage) => shortage.fmt(f),
        }
    }
}

impl From<Shortage> for Stop {
    fn from(shortage: Shortage) -> Self {
        Self::OutOfMemory(shortage)
    }
}

/// Counts steps and watches for an interrupt.
///
/// A step is a pass of a loop, a call of a script's function, or an item that a builtin works on.
/// Code between two steps runs straight through, so a budget bounds every run, and both of the
/// VM's loops count alike.
#[derive(Debug)]
pub(crate) struct Budget {
    interrupt: Arc<AtomicBool>,
    /// With no limit this counts down all the same, so that a limit costs nothing more.
    steps_left: Cell<u64>,
    has_limit: bool,
    stopped: Cell<Option<Stop>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Arc::default(), None)
    }
}

impl Budget {
    pub fn new(interrupt: Arc<AtomicBool>, steps: Option<u64>) -> Self {
        let steps_left = Cell::new(steps.unwrap_or(u64::MAX));
        Self { interrupt, steps_left, has_limit: steps.is_some(), stopped: Cell::new(None) }
    }

    pub fn interrupt_flag(&self) -> &Arc<AtomicBool> {
        &self.interrupt
    }

    /// Takes a step with no more ado, unless the count has none of the bits of a mask. So once in so
    /// many steps, and at the last, the caller must go on to [`Self::try_step`].
    #[inline(always)]
    pub fn quick_step(&self, mask: u8) -> bool {
        let left = self.steps_left.get();
        let is_quick = left as u8 & mask != 0;
        if is_quick {
            self.steps_left.set(left - 1);
        }
        is_quick
    }

    /// Takes a step unless the run must stop, and listens for Ctrl-C only now and then.
    #[inline(always)]
    pub fn takes_step(&self) -> bool {
        self.quick_step(u8::MAX) || {
            std::hint::cold_path();
            self.try_step()
        }
    }

    /// Takes a step, unless the run must stop.
    #[inline(always)]
    pub fn try_step(&self) -> bool {
        self.try_spend(1)
    }

    #[inline(always)]
    pub fn try_spend(&self, steps: u64) -> bool {
        let left = self.steps_left.get().checked_sub(steps);
        left.filter(|_| !self.interrupt.load(Relaxed)).map(|it| self.steps_left.set(it)).is_some()
    }

    #[inline]
    pub fn step(&self) -> Result<(), Stop> {
        self.spend(1)
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Stop> {
        if self.try_spend(steps as u64) { Ok(memory::claim(0)?) } else { self.refuse() }
    }

    /// Why this budget has refused a step, if it has.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped.get()
    }

    #[cold]
    fn refuse(&self) -> Result<(), Stop> {
        let stop = match self.interrupt.load(Relaxed) {
            true => Stop::Interrupted,
            false if self.has_limit => Stop::OutOfSteps,
            false => {
                self.steps_left.set(u64::MAX);
                return Ok(());
            }
        };
        self.stopped.set(Some(stop));
        Err(stop)
    }

    /// Does work that cannot be interrupted, on numbers of so many bits. If it may take seconds, it
    /// runs on a thread of its own, and Ctrl-C stops the wait for it. `prepare` copies the numbers.
    pub fn await_work<T: Send + 'static, Work: FnOnce() -> T + Send + 'static>(
        &self,
        bits: usize,
        prepare: impl Fn() -> Work,
    ) -> Result<T, Stop> {
        // dashu needs several times a number's size to multiply or divide it.
        memory::claim(bits)?;
        if bits < LONG_WORK_BITS || IN_BROWSER {
            return Ok(prepare()());
        }
        let (work, (sender, outcome)) = (prepare(), mpsc::channel());
        if std::thread::Builder::new().spawn(move || sender.send(work())).is_err() {
            return Ok(prepare()());
        }
        loop {
            match outcome.recv_timeout(Duration::from_millis(20)) {
                Err(mpsc::RecvTimeoutError::Timeout) => self.spend(0)?,
                done => return Ok(done.expect("the work does not panic")),
            }
        }
    }
}

/// The native stack that one level of a recursion may need, and how much is added when less is left.
const RED_ZONE: usize = 512 << 10;
const NEW_STACK: usize = 4 << 20;

/// Runs code that is `depth` levels into a recursion, on a fresh native stack if this one is low.
#[inline]
pub(crate) fn recurse<T>(depth: usize, work: impl FnOnce() -> T) -> Result<T, Shortage> {
    // Asking for the stack's size costs a tenth of our start-up time, so shallow work does not.
    if depth < 8 || stacker::remaining_stack().is_some_and(|left| left >= RED_ZONE) {
        return Ok(work());
    }
    on_new_stack(NEW_STACK, work)
}

/// Parses or compiles code that is nested so deep, which recurses once for each level.
pub(crate) fn with_stack_for<T>(
    depth: usize,
    work: impl FnOnce() -> T,
) -> Result<T, Vec<Diagnostic>> {
    if depth < 12 {
        return Ok(work());
    }
    on_new_stack((depth + 16) << 16, work).map_err(|shortage| {
        let error = Diagnostic::new(Span::default(), shortage.to_string());
        vec![error.help("deeply nested code needs more")]
    })
}

/// stacker panics if the system refuses it memory, so this asks first.
fn on_new_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> Result<T, Shortage> {
    memory::ask_system(bytes).map(|()| stacker::grow(bytes, work))
}

/// As [`recurse`], for work with small frames, which the red zone holds to the limit of nesting.
#[inline]
pub(crate) fn recurse_lightly<T>(depth: usize, mut work: impl FnMut() -> T) -> T {
    recurse(depth, &mut work).unwrap_or_else(|_| work())
}

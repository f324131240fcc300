//! Splits a count into jobs, and runs them on every core.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::lanes::Counter;
use super::symmetry::{self, WEIGHT_UNIT};
use super::{Attacks, Board, bits};
use crate::base::{Budget, Stop};

/// Below this size, starting threads takes longer than counting.
const THREADED_FROM: usize = 13;

/// A board with its first rows filled.
struct Job<'a> {
    board: &'a Board,
    weight: u64,
    row: usize,
    attacks: Attacks,
}

/// The number of solutions. `progress` hears how many jobs are done, and how many there are.
pub(crate) fn count(
    board: &Board,
    budget: &Budget,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<u64, Stop> {
    let size = board.size();
    let cases = if size >= 6 && board.is_open() {
        symmetry::cases(size)
    } else {
        vec![(board.clone(), WEIGHT_UNIT)]
    };
    let possible = cases.iter().filter(|(board, _)| !board.allowed.contains(&0));
    let mut jobs: Vec<_> = possible
        .map(|(board, weight)| Job { board, weight: *weight, row: 0, attacks: Attacks::default() })
        .collect();
    // Enough jobs to share out evenly, each still large enough to fill the lanes.
    let wanted = if size < THREADED_FROM { 0 } else { 16 << (size - THREADED_FROM).min(12) };
    while (1..wanted).contains(&jobs.len()) && jobs[0].row < size / 2 {
        jobs = jobs.iter().flat_map(Job::split).collect();
    }
    let cores = if size < THREADED_FROM {
        1
    } else {
        thread::available_parallelism().map_or(1, usize::from)
    };
    let total = if cores > 1 {
        in_parallel(&jobs, size, cores, budget, progress)?
    } else {
        in_turn(&jobs, size, budget, progress)?
    };
    Ok(total / WEIGHT_UNIT)
}

impl Job<'_> {
    fn split(&self) -> impl Iterator<Item = Self> {
        bits(self.board.allowed[self.row] & !self.attacks.all()).map(|bit| Self {
            row: self.row + 1,
            attacks: self.attacks.after(bit),
            ..*self
        })
    }

    fn run(&self, counter: &mut Counter, proceed: &mut dyn FnMut(usize) -> bool) -> Option<u64> {
        Some(self.weight * counter.count(self.board, self.row, self.attacks, proceed)?)
    }
}

fn in_turn(
    jobs: &[Job<'_>],
    size: usize,
    budget: &Budget,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<u64, Stop> {
    let mut counter = Counter::new(size);
    let mut total = 0;
    let mut outcome = Ok(());
    for (done, job) in jobs.iter().enumerate() {
        let mut proceed = |placed| {
            progress(done, jobs.len());
            outcome = budget.spend(placed);
            outcome.is_ok()
        };
        total += job.run(&mut counter, &mut proceed).unwrap_or(0);
        outcome?;
    }
    Ok(total)
}

/// The workers take jobs until none is left, while this thread minds the budget and the progress.
fn in_parallel(
    jobs: &[Job<'_>],
    size: usize,
    cores: usize,
    budget: &Budget,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<u64, Stop> {
    let next_job = AtomicUsize::new(0);
    let placed = AtomicUsize::new(0);
    let stopped = AtomicBool::new(false);
    let work = || {
        let mut counter = Counter::new(size);
        let mut proceed = |more| {
            placed.fetch_add(more, Relaxed);
            !stopped.load(Relaxed)
        };
        std::iter::from_fn(|| {
            jobs.get(next_job.fetch_add(1, Relaxed))?.run(&mut counter, &mut proceed)
        })
        .sum::<u64>()
    };
    thread::scope(|scope| {
        let (sender, sums) = mpsc::channel();
        let started = (0..cores).filter(|_| {
            let (sender, work) = (sender.clone(), &work);
            thread::Builder::new().spawn_scoped(scope, move || sender.send(work())).is_ok()
        });
        if started.count() == 0 {
            return in_turn(jobs, size, budget, progress);
        }
        drop(sender);
        let mut total = 0;
        loop {
            let sum = sums.recv_timeout(Duration::from_millis(20));
            budget.spend(placed.swap(0, Relaxed)).inspect_err(|_| stopped.store(true, Relaxed))?;
            match sum {
                Ok(sum) => total += sum,
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    progress(next_job.load(Relaxed).saturating_sub(cores), jobs.len())
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(total),
            }
        }
    })
}

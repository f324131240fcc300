//! Ways to see the bytecode and watch it run. Nothing here touches a terminal.

mod calls;
mod journal;
pub(crate) mod listing;
mod optimized;
pub(crate) mod stepper;
pub(crate) mod table;
pub(crate) mod trace;

pub(crate) use optimized::optimized_listing;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

//! Draws what `debug` and `notation` give: as text, Markdown or JSON.

mod calls;
pub(crate) mod explanation;
pub(crate) mod listing;
pub(crate) mod table;
pub(crate) mod trace;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

//! Draws what `debug`, `notation` and `classroom` give.
//!
//! Nearly everything is a [`Table`] or an [`Outline`](crate::learn::Outline) on the way, and `table`,
//! `tree`, `svg` and `latex` draw those two. Each of them escapes the text that it is given.
//!
//! Those four form a circle: a table or a tree picks the file for its format, and that file reads its parts.

mod calls;
pub(crate) mod explanation;
pub(crate) mod latex;
pub(crate) mod listing;
pub(crate) mod mark;
pub(crate) mod stages;
mod svg;
pub(crate) mod table;
pub(crate) mod trace;
pub(crate) mod tree;
pub(crate) mod worksheet;

use table::Table;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    #[default]
    Text,
    Markdown,
    Json,
    /// A picture for slides
    Svg,
    /// A whole document, whose body can be pasted into another
    Latex,
}

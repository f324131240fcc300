//! The human languages of the step tables, marks and worksheets.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Language {
    /// English
    #[default]
    #[cfg_attr(feature = "cli", value(name = "en"))]
    English,
    /// Simplified Chinese
    #[cfg_attr(feature = "cli", value(name = "zh", aliases = ["zh-CN", "zh_CN", "cn"]))]
    Chinese,
}

/// `format!`, with a text for each language. One that lacks a translation does not compile.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal $(, $argument:expr)* $(,)?) => {
        match $language {
            $crate::learn::Language::English => ::std::fmt::format(format_args!($english $(, $argument)*)),
            $crate::learn::Language::Chinese => ::std::fmt::format(format_args!($chinese $(, $argument)*)),
        }
    };
}

pub(crate) use say;

impl Language {
    /// Joins sentences. Chinese puts no space between them.
    pub fn sentences(self, sentences: &[String]) -> String {
        sentences.join(&say!(self, " ", ""))
    }
}

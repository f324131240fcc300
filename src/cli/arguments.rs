//! The command line's grammar and help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{
    Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint,
};

use crate::learn::Language;
use crate::learn::classroom::Target;
use crate::learn::classroom::problems::Topic;
use crate::learn::debug::trace;
use crate::learn::notation::{Method, Notation};
use crate::learn::render::Format;
use crate::learn::render::worksheet::SheetFormat;
use crate::tools::note;

const EXAMPLES: &str = "\
Examples:
  stackcalc                                Start the REPL
  stackcalc '2^100'                        Calculate
  stackcalc -e 'x = 0.1' -e 'x + 0.2'      Run code
  stackcalc loan.calc 250000               Run a script, with `args`
  du -k * | stackcalc -e 't = 0' --each 't += fields[0]' -e t
  stackcalc note beam.calc                 Show each formula with its numbers
  stackcalc bytecode -e '1 + 2 * 3'        See the RPN and the bytecode
  stackcalc explain '(3 + 4) * 5'          See the shunting-yard's steps
  stackcalc convert --to infix 'AB+C*'     Change notation
  stackcalc mark --to postfix 'a+b*c' 'ab+c*'
  stackcalc practice                       Be asked, and told where you went wrong
  stackcalc debug loan.calc                Step through, forwards and back

Exit status: 0; 1 for an error in the program; 2 for wrong usage or an unreadable file; 130 for \
                        Ctrl-C.";

const LATER_COMMANDS: [(&str, &str); 11] = [
    ("note", "\0n"),
    ("rpn", "\0r"),
    ("test", "\0e"),
    ("fmt", "\0f"),
    ("lsp", "\0l"),
    ("man", "\0a"),
    ("mark", "\0m"),
    ("worksheet", "\0w"),
    ("practice", "\0p"),
    ("tokens", "\0k"),
    ("tree", "\0t"),
];

/// An exact calculator and small scripting language that shows how it works
#[derive(Parser)]
#[command(name = "stackcalc", version, after_help = EXAMPLES, disable_help_subcommand = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub settings: Settings,
}

impl Arguments {
    /// The commonest forms skip the full parser, which takes longer to build than they take to run.
    pub fn read() -> Result<Self, clap::Error> {
        let words: Vec<_> = std::env::args_os().skip(1).collect();
        let run = match &words.iter().map(|word| word.to_str()).collect::<Vec<_>>()[..] {
            [] => Run::default(),
            [Some("-e"), Some(code)] => Run { code: vec![(*code).to_owned()], ..Run::default() },
            [Some(file)] if file.ends_with(".calc") && !file.starts_with('-') => {
                Run { script: vec![file.into()], ..Run::default() }
            }
            _ => return Self::parse_fully(&words),
        };
        Ok(Self { command: None, run, settings: Settings::default() })
    }

    fn parse_fully(words: &[OsString]) -> Result<Self, clap::Error> {
        // clap must know about colour before it has read the option, in case it prints help.
        let joined = words.join(" ".as_ref()).to_string_lossy().replace("--color=", "--color ");
        let choice = joined
            .split("--color ")
            .skip(1)
            .find_map(|rest| ColorChoice::from_str(rest.split(' ').next()?, false).ok());
        let mut grammar = Self::command().color(choice.unwrap_or_default());
        // A script that has one of these names ran before there was such a command, and still does.
        for (name, unspeakable) in LATER_COMMANDS {
            let is_there =
                || grammar.find_subcommand(name).is_some() && std::path::Path::new(name).is_file();
            if words.iter().any(|word| word == name) && is_there() {
                grammar =
                    grammar.mut_subcommand(name, |command| command.name(unspeakable).hide(true));
            }
        }
        let matches = grammar.try_get_matches()?;
        let mut arguments = Self::from_arg_matches(&matches)?;
        let (run, matches) = match (&mut arguments.command, matches.subcommand()) {
            (Some(Command::Run(run)), Some((_, matches))) => (run, matches),
            _ => (&mut arguments.run, &matches),
        };
        let each = matches.index_of("each").unwrap_or(usize::MAX);
        run.before_each =
            matches.indices_of("code").into_iter().flatten().filter(|&it| it < each).count();
        run.follows_dashes = words.iter().rev().nth(run.script.len()).is_some_and(|it| it == "--");
        Ok(arguments)
    }
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct Settings {
    /// Significant digits to show [default: 15]
    #[arg(long, global = true, value_name = "N", value_parser = precision)]
    pub precision: Option<u32>,
    /// How the code is written; in prefix and postfix, each line is one expression, and stack is assembly
    #[arg(long, global = true, default_value = "infix", value_parser = or_stack::<Notation>().map(|it| it.unwrap_or(Notation::Stack)))]
    pub notation: Notation,
    /// The language of step tables, marks, worksheets and practice
    #[arg(long, global = true, value_enum, default_value_t)]
    pub lang: Language,
    /// When to use colour; `auto` heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", value_enum, default_value_t)]
    pub color: ColorChoice,
    /// Stop after this many loop passes, calls and items worked on by builtins
    #[arg(long, global = true, value_name = "N")]
    pub max_steps: Option<u64>,
    /// Stop when values take more than this, such as 200M or 2G [default: what there is]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<usize>,
    /// Fail where a digit or a comparison cannot be checked, in place of the note
    #[arg(long, global = true)]
    pub strict: bool,
    /// Round floats at each operation, with no checking and no notes
    #[arg(long, global = true, conflicts_with = "strict")]
    pub unchecked: bool,
}

/// One of a type's values, or `None` for the word `stack`.
fn or_stack<T: ValueEnum + Send + Sync + 'static>() -> impl TypedValueParser<Value = Option<T>> {
    let usual = T::value_variants().iter().filter_map(T::to_possible_value);
    PossibleValuesParser::new(usual.chain(["stack".into()]))
        .map(|word| T::from_str(&word, false).ok())
}

/// A format, or `None` for assembly.
#[derive(Clone, Copy)]
pub(super) struct ListingFormat(pub Option<Format>);

fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let letter = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == letter);
    let bytes = amount
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(amount, power)| amount * 1024_f64.powi(power as i32));
    match bytes {
        Some(bytes) if bytes >= 65_536.0 => Ok(bytes as usize),
        Some(_) => Err("the least is 64K; a size needs its unit, as in 200M"),
        None => Err("expected a size such as 200M or 2G"),
    }
}

fn display(text: &str) -> Result<crate::number::Format, &'static str> {
    crate::number::Format::parse(text).ok_or(crate::number::Format::GRAMMAR)
}

fn separator(text: &str) -> Result<String, &'static str> {
    match text {
        "" => Err("a separator cannot be empty"),
        _ => Ok(text.replace("\\t", "\t")),
    }
}

fn precision(text: &str) -> Result<u32, String> {
    let context = crate::number::Context::default();
    let digits = text.parse().map_err(|_| "expected a whole number of digits")?;
    context.set_precision(digits).map(|()| context.precision()).map_err(|error| error.to_string())
}

#[derive(Args, Default)]
pub(super) struct Run {
    /// Run CODE; several run in order
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Vec<String>,
    /// Run CODE for each line of standard input, with `line`, `fields` and `line_number`
    #[arg(long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "interactive")]
    pub each: Option<String>,
    /// How many of the -e come before --each.
    #[arg(skip)]
    pub before_each: usize,
    /// What divides a line into `fields`, such as , or '\t' [default: white space]
    #[arg(long, value_name = "TEXT", requires = "each", value_parser = separator)]
    pub separator: Option<String>,
    /// Report a bad line of standard input, carry on, and end with status 1
    #[arg(long)]
    pub keep_going: bool,
    /// The format of the numbers that are printed, such as ,.2 or .3e
    #[arg(long, value_name = "FORMAT", value_parser = display, allow_hyphen_values = true)]
    pub display: Option<crate::number::Format>,
    /// Run init.calc first, as the REPL does
    #[arg(long)]
    pub init: bool,
    /// Whether the words in `script` follow a `--`.
    #[arg(skip)]
    pub follows_dashes: bool,
    /// Start the REPL after the script
    #[arg(short)]
    pub interactive: bool,
    /// A script, or `-` for standard input, and then its arguments; or a calculation
    #[arg(value_name = "FILE", trailing_var_arg = true, value_hint = ValueHint::FilePath)]
    pub script: Vec<OsString>,
}

/// The program that a learning tool looks at.
#[derive(Args)]
pub(super) struct Program {
    /// The code itself
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true, conflicts_with = "file")]
    pub code: Vec<String>,
    /// A script, `-` for standard input, or a calculation
    #[arg(required_unless_present = "code")]
    pub file: Option<PathBuf>,
    /// The script's `args`
    #[arg(allow_negative_numbers = true)]
    pub args: Vec<String>,
}

#[derive(Args)]
pub(super) struct Stage {
    #[command(flatten)]
    pub program: Program,
    /// How to lay it out
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum MarkFormat {
    #[default]
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct MarkArguments {
    /// What the question asks for
    #[arg(long, required_unless_present_any = ["batch", "topic"], conflicts_with = "topic")]
    pub to: Option<Target>,
    /// The question's topic, as a worksheet has it
    #[arg(long)]
    pub topic: Option<Topic>,
    /// For stack-at-step, how many tokens have been read
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// Truncate `/` and `%` between integers, as Java and C do
    #[arg(long)]
    pub integer_division: bool,
    /// The question's notation [default: the one that fits]
    #[arg(long, value_name = "NOTATION")]
    pub from: Option<Notation>,
    /// Mark a CSV file that has the columns question, answer and, without --to or --topic, to or topic
    #[arg(long, value_name = "FILE", conflicts_with_all = ["question", "format"])]
    pub batch: Option<PathBuf>,
    /// How to lay it out
    #[arg(long, value_enum, default_value_t)]
    pub format: MarkFormat,
    /// Such as 'a+b*c'
    #[arg(required_unless_present = "batch", allow_hyphen_values = true)]
    pub question: Option<String>,
    /// Such as 'abc*+'
    #[arg(required_unless_present = "batch", allow_hyphen_values = true)]
    pub answer: Option<String>,
}

#[derive(Args)]
pub(super) struct Problems {
    /// May be given several times [default: all but to-bytecode, in turn]
    #[arg(long, value_delimiter = ',')]
    pub topic: Vec<Topic>,
    /// 1, 2 or 3
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=3))]
    pub level: u8,
    /// How many problems, up to 1000
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub count: u16,
    /// The same seed and options give the same problems [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Truncate `/` between integers, as Java and C do
    #[arg(long)]
    pub integer_division: bool,
}

#[derive(Args)]
pub(super) struct NoteArguments {
    /// How to lay it out
    #[arg(long, value_enum, default_value_t)]
    pub format: note::Format,
    /// The format of the numbers, such as ,.2 or .4g [default: six significant digits]
    #[arg(long, value_name = "FORMAT", value_parser = display, allow_hyphen_values = true)]
    pub display: Option<crate::number::Format>,
    /// Write the results into the Markdown file
    #[arg(long, conflicts_with = "format")]
    pub update: bool,
    /// Fail if a result in the Markdown file is stale
    #[arg(long, conflicts_with_all = ["format", "update"])]
    pub check: bool,
    /// Run each block of the Markdown file in a session of its own
    #[arg(long)]
    pub separate: bool,
    /// A script, a Markdown file that has `calc` blocks, or `-` for a script on standard input
    pub file: PathBuf,
    /// The script's `args`
    #[arg(allow_negative_numbers = true)]
    pub args: Vec<String>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run a script, even one that has a command's name
    Run(Run),
    /// Report errors without running
    Check {
        /// Scripts to check
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Run each function whose name starts with test_
    Test {
        /// Scripts, or folders that have them [default: this folder]
        paths: Vec<PathBuf>,
    },
    /// Put the spaces, indentation and blank lines of scripts in order
    Fmt {
        /// Only name the files that would change, and fail if there are any
        #[arg(long)]
        check: bool,
        /// Scripts, folders that have them, or `-` to filter standard input
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Write a worked calculation: each formula, its numbers and its result
    #[command(
        after_help = "Exit status: 1 if a check fails, a result is stale, or there is an error."
    )]
    Note(NoteArguments),
    /// Calculate on a stack that lasts, and print what is left
    Rpn {
        /// Such as 3 4 hypot; without them, standard input
        #[arg(allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Print the tokens that the lexer finds
    Tokens(Stage),
    /// Print the syntax tree that the parser builds
    Tree(Stage),
    /// Print the bytecode: one instruction for each RPN token
    Bytecode {
        #[command(flatten)]
        program: Program,
        /// Show what an ordinary run executes
        #[arg(long)]
        optimized: bool,
        /// Tell locals, globals and captured variables apart, and list the constants
        #[arg(long, conflicts_with = "optimized")]
        slots: bool,
        /// How to lay it out; stack is assembly that can be run
        #[arg(long, default_value = "text", value_parser = or_stack().map(ListingFormat))]
        format: ListingFormat,
    },
    /// Run, and print each instruction with the stack after it
    Trace {
        #[command(flatten)]
        program: Program,
        /// Draw the tree of calls, arguments and results instead
        #[arg(long)]
        calls: bool,
        /// Stop printing after this many rows
        #[arg(long, value_name = "N", default_value_t = trace::DEFAULT_LIMIT)]
        limit: usize,
        /// How to lay it out
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Step through a program on a full screen, forwards and backwards
    Debug(Program),
    /// Rewrite an expression in infix, prefix or postfix
    Convert {
        /// The notation wanted
        #[arg(long, value_name = "NOTATION")]
        to: Notation,
        /// The notation given [default: the one that fits]
        #[arg(long, value_name = "NOTATION")]
        from: Option<Notation>,
        /// Without this, each line of standard input
        #[arg(value_name = "EXPR", allow_hyphen_values = true)]
        expression: Option<String>,
    },
    /// Print the textbook's step table for an expression
    Explain {
        /// [default: shunting-yard for infix, and evaluation for the others]
        #[arg(long)]
        method: Option<Method>,
        /// The notation given [default: the one that fits]
        #[arg(long, value_name = "NOTATION")]
        from: Option<Notation>,
        /// Truncate `/` and `%` between integers, as Java and C do
        #[arg(long)]
        integer_division: bool,
        /// How to lay it out
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// Such as '(3 + 4) * 5' or 'AB+C*'
        #[arg(value_name = "EXPR", allow_hyphen_values = true)]
        expression: String,
    },
    /// Mark an answer and name its mistake, or mark a whole class
    #[command(
        after_help = "Exit status: 0 if it is right, 1 if it is wrong, and 2 for a bad question."
    )]
    Mark(MarkArguments),
    /// Write a worksheet, or its key
    Worksheet {
        #[command(flatten)]
        problems: Problems,
        /// Fill in the tables and the answers; give the sheet's own --seed
        #[arg(long)]
        key: bool,
        /// How to lay it out
        #[arg(long, value_enum, default_value_t)]
        format: SheetFormat,
    },
    /// Ask one problem at a time, and mark each answer
    Practice(Problems),
    /// Be an editor's language server
    Lsp {
        /// Some editors pass this; the server always uses standard input and output
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Show help on a command, a builtin, a keyword, a unit or a page of the manual
    Help {
        /// Such as mark, hypot, for, psi or language
        #[arg(allow_hyphen_values = true)]
        topic: Option<String>,
    },
    /// Print the man page
    Man,
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

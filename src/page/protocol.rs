//! What the page asks of the library, and what it gets back. A test writes `web/src/protocol.ts` from
//! this file, so it uses nothing else of the crate.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) trait Request: for<'a> Deserialize<'a> {
    const VERB: &str;
    type Reply: Serialize;
}

/// Declares types that go in one direction, and a function that gives them in TypeScript.
macro_rules! messages {
    ($direction:ident $list:ident: $($(#[$note:meta])* $kind:ident $name:ident $body:tt)+) => {
        $(
            #[derive(Clone, $direction)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            $(#[$note])*
            pub(crate) $kind $name $body
        )+

        #[cfg(test)]
        #[allow(dead_code, reason = "the test compiles this file by itself")]
        pub(crate) fn $list(config: &ts_rs::Config) -> Vec<String> {
            vec![$(<$name as ts_rs::TS>::decl(config)),+]
        }
    };
}

macro_rules! exchanges {
    ($($verb:literal: $request:ty => $reply:ty;)+) => {
        $(impl Request for $request {
            const VERB: &str = $verb;
            type Reply = $reply;
        })+

        #[cfg(test)]
        #[allow(dead_code, reason = "the test compiles this file by itself")]
        pub(crate) fn exchanges(config: &ts_rs::Config) -> Vec<[String; 3]> {
            use ts_rs::TS;
            vec![$([$verb.into(), <$request>::name(config), <$reply>::name(config)]),+]
        }
    };
}

exchanges! {
    "enter": Entry => Entered;
    "assist": Assist => Assistance;
    "complete": Complete => Completions;
    "shades": Shades => Vec<(Span, String)>;
    "decode": Decode => Outcome<Text>;
    "stages": Script => Stages;
    "run": Run => Status;
    "step": Step => Outcome<Snapshot>;
    "notepad": Pad => Status;
    "note": Note => Text;
    "explain": Explain => StepTable;
    "mark": Answer => Outcome<Verdict>;
    "practice": Round => Vec<Turn>;
    "worksheet": Sheet => Printed;
    "maze": Maze => Outcome<Search>;
    "randomMaze": RandomMaze => Vec<bool>;
    "queens": Queens => Search;
}

/// From and to, in units of UTF-16.
pub(crate) type Span = (u32, u32);
pub(crate) type Files = BTreeMap<String, String>;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(crate) enum Outcome<T> {
    Done(T),
    Refused { problems: Vec<Problem> },
}

messages! { Deserialize requests:
    #[derive(Copy)]
    enum Language { En, Zh }
    struct Entry {
        pub text: String, pub files: Files, pub seed: u64,
        #[cfg_attr(test, ts(optional))] pub steps: Option<u64>,
    }
    struct Assist { pub text: String }
    struct Complete { pub text: String, pub files: Files }
    struct Shades { pub text: String, pub before: String }
    struct Decode { pub bytes: Vec<u8> }
    struct Script { pub name: String, pub text: String, pub files: Files }
    struct Run { #[serde(flatten)] pub script: Script, pub input: String, pub seed: u64 }
    enum Command {
        To, Instruction, Line, Over, Out, Continue, BackInstruction, BackLine, BackToBreakpoint,
    }
    struct Step {
        #[serde(flatten)] pub script: Script,
        pub run: u64, pub typed: Vec<String>, pub seed: u64,
        pub time: u64, pub command: Command, pub breakpoints: Vec<usize>,
    }
    struct Pad {
        #[serde(flatten)] pub script: Script, pub seed: u64,
        /// The first lines of the statements that the user has stopped.
        pub stopped: Vec<String>,
    }
    struct Note { #[serde(flatten)] pub script: Script, pub seed: u64 }

    struct Explain { pub text: String, pub method: String, pub language: Language }
    struct Answer { pub text: String, pub target: String, pub answer: String, pub language: Language }
    struct Problems {
        /// It is text, since a browser's numbers have too few digits.
        pub seed: String,
        pub level: usize, pub topic: String, pub language: Language,
    }
    struct Round { #[serde(flatten)] pub problems: Problems, pub answers: Vec<String>, pub narrow: bool }
    struct Sheet { #[serde(flatten)] pub problems: Problems, pub count: usize, pub key: bool }
    struct Maze { pub text: String, pub method: String }
    struct RandomMaze { pub rows: usize, pub columns: usize, pub seed: u64 }
    struct Queens { pub size: usize }
}

messages! { Serialize replies:
    enum Severity { Error, Warning, Note }
    struct Problem {
        pub severity: Severity, pub message: String, pub help: Option<String>, pub calls: Vec<String>,
        /// The line, in three parts, of which the middle one is at fault.
        pub excerpt: Option<[String; 3]>,
        pub file: Option<String>, pub line: Option<usize>,
        /// Only if the fault is in the request's own text.
        pub span: Option<Span>,
    }
    /// What a program sends while it runs.
    #[serde(tag = "kind")]
    enum Report {
        Output { text: String }, Errors { text: String }, Picture { svg: String, text: String },
        File { name: String, text: String }, Problem { problem: Problem },
        /// The notepad's statement that starts on this line is about to run.
        Begun { line: usize },
        Answer { line: usize, text: String, svg: Option<String>, help: Option<String>, failed: bool },
    }
    struct Entered {
        /// Whether a limit cut the entry short, so that it is best undone.
        pub cut: bool,
        pub notation: &'static str, pub variables: Vec<(String, String)>, pub opened: Vec<String>,
    }
    struct Assistance { pub unfinished: bool, pub signature: Option<String> }
    struct Word { pub label: String, pub detail: Option<&'static str>, pub info: Option<&'static str> }
    struct Completions { pub typed: String, pub options: Vec<Word> }
    struct Text { pub text: String }
    struct Status { pub status: u8 }

    struct Token { pub kind: &'static str, pub text: String, pub span: Span, pub line: usize }
    struct Node { pub label: String, pub depth: usize, pub span: Span }
    struct Instruction {
        pub offset: usize, pub label: Option<String>, pub op: &'static str,
        pub operand: Option<String>, pub depth: Option<u32>, pub line: usize,
    }
    struct Listed { #[serde(flatten)] pub instruction: Instruction, pub word: Option<String>, pub span: Span }
    struct Listing { pub heading: String, pub rows: Vec<Listed> }
    #[derive(Default)]
    struct Stages {
        pub too_long: bool, pub tokens: Vec<Token>,
        /// In pre-order.
        pub tree: Vec<Node>,
        pub functions: Vec<Listing>,
    }

    struct Frame { pub name: String, pub operands: Vec<String>, pub locals: Vec<String> }
    struct Call { pub label: String, pub depth: usize, pub started: u64, pub outcome: Option<String> }
    struct Snapshot {
        /// How many instructions have run.
        pub time: u64,
        pub place: Problem, pub function: String, pub code: Vec<Instruction>, pub offset: usize,
        /// Outermost first.
        pub frames: Vec<Frame>,
        pub frames_left_out: usize, pub globals: Vec<String>,
        pub calls: Vec<Call>, pub calls_left_out: usize, pub sentence: String,
        /// How many values the next instruction takes.
        pub pops: u32,
        pub output: String, pub question: Option<String>, pub ending: Option<String>,
    }

    struct Branch {
        pub label: String, pub depth: usize, pub children: Vec<usize>, pub centre: f64,
        /// Its place in the order in which the method finishes the branches.
        pub turn: usize,
    }
    struct Tree {
        pub width: f64, pub branches: Vec<Branch>,
        /// For each row of the table, how many branches are finished.
        pub finished: Vec<usize>,
    }
    struct Row { pub cells: Vec<String>, pub stacks: Vec<Vec<String>>, pub token: Option<String> }
    struct StepTable {
        pub method: &'static str, pub header: Vec<String>, pub columns: Vec<String>, pub rows: Vec<Row>,
        pub foot: Vec<String>, pub problems: Vec<Problem>, pub tree: Option<Tree>, pub backwards: bool,
    }
    #[derive(Default)]
    struct Verdict {
        pub correct: bool, pub expected: String, pub tokens: Vec<String>,
        /// The first wrong token, counted from 1.
        pub position: Option<usize>,
        pub fault: String, pub lessons: Vec<String>,
        pub header: Vec<String>, pub rows: Vec<Vec<String>>, pub wrong_turn: Option<usize>,
    }
    struct Turn { pub prompt: String, pub question: String, pub again: bool, pub verdict: Option<Verdict> }
    struct Printed { pub count: usize, pub html: String }
    struct Search {
        /// A number is pushed, and `null` is a pop.
        pub moves: Vec<Option<usize>>,
        pub path: Vec<usize>,
    }
}

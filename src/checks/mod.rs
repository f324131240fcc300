//! Looks for errors before anything runs. Each check reads a resolved tree, and changes nothing.
//!
//! A *mistake* has no meaning, as with `break` outside a loop. A *refusal* has one that was probably not
//! meant, as with `6/2(1+2)`. `globals` has the checks that need only the names, so they also serve code
//! that has no tree.

mod angles;
mod bits;
mod effects;
pub(crate) mod globals;
mod mistakes;
mod notation;
mod refusals;
mod units;

use foldhash::{HashMap, HashSet};

use crate::base::{Diagnostic, MOST_ERRORS, Span, abbreviate};
use crate::bytecode::{Globals, Notation};
use crate::resolver::{Resolved, Usage};
use crate::syntax::{Ast, Node, NodeId};

/// What the REPL says about how it read an entry.
#[derive(Clone)]
pub(crate) struct Remark {
    pub text: String,
    pub is_said_once: bool,
}

/// What the checks have learnt about a file that passes them.
pub(crate) struct Findings {
    pub remarks: Vec<Remark>,
    pub notations: Vec<(u32, Notation)>,
}

struct Checker<'a> {
    ast: &'a Ast,
    file: &'a Resolved,
    usage: &'a Usage,
    globals: &'a Globals,
    /// The function that is being looked at.
    function: Option<NodeId>,
    /// The variables that have had a notation, each with the function that owns it. `None` says that
    /// one has lost it, even if an earlier entry gave it.
    notations: HashMap<(Option<NodeId>, &'a str), Option<Notation>>,
    /// The locals that have been refused for having no reader.
    unread: HashSet<(NodeId, &'a str)>,
    errors: Vec<Diagnostic>,
    remarks: Vec<Remark>,
}

/// Checks one file of a program. All of them must be resolved, since any may assign a global.
pub(crate) fn check(
    file: &Resolved,
    usage: &Usage,
    globals: &Globals,
) -> Result<Findings, Vec<Diagnostic>> {
    let (function, notations, unread, errors, remarks, mut waiting) = Default::default();
    let ast = &file.ast;
    let mut checker =
        Checker { ast, file, usage, globals, function, notations, unread, errors, remarks };
    for &statement in &ast.statements {
        ast.walk(statement, &mut waiting, |visit| {
            if checker.errors.len() < MOST_ERRORS {
                checker.function = visit.function;
                checker.mistakes(visit);
                checker.refusals(visit);
                checker.effects(visit);
            }
        });
    }
    let findings = Findings { notations: checker.global_notations(), remarks: checker.remarks };
    Diagnostic::gather(checker.errors, &ast.source).map(|()| findings)
}

impl Checker<'_> {
    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        let help = Some(help.into()).filter(|help| !help.is_empty());
        self.errors.push(Diagnostic { help, ..Diagnostic::new(span, message) });
    }

    fn remark(&mut self, text: String, is_said_once: bool) {
        if self.remarks.len() < MOST_ERRORS {
            self.remarks.push(Remark { text, is_said_once });
        }
    }

    fn global(&self, name: &str) -> Option<u32> {
        self.globals.find_in(self.file.options.namespace, name)
    }

    /// Whether a name is a variable, as seen from inside a function.
    fn is_variable(&self, name: &str, function: Option<NodeId>) -> bool {
        self.file.owner(function, name).is_some()
            || self.global(name).is_some_and(|it| self.usage.is_assigned(it, self.globals))
    }

    fn excerpt(&self, start: u32, end: u32) -> String {
        abbreviate(self.ast.source.slice(Span { start, end }), 30)
    }

    /// A node's text, in brackets if a product would take only a part of it.
    fn operand_text(&self, node: NodeId) -> String {
        let text = abbreviate(self.ast.text(node), 30);
        if let Node::Binary(..) = self.ast.node(node) { format!("({text})") } else { text }
    }
}

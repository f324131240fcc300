//! Trees that parse, but have no meaning.

use foldhash::HashSet;

use super::Checker;
use crate::base::{did_you_mean, plural};
use crate::bytecode::Variable;
use crate::syntax::{Node, NodeId, Role, Visit};

impl Checker<'_> {
    #[inline]
    pub(super) fn mistakes(&mut self, Visit { node, role, function, in_loop, .. }: Visit) {
        let (ast, span) = (self.ast, self.ast.span(node));
        let (message, help) = match (ast.node(node), role) {
            (Node::Name, _) if self.file.variable(node).is_some() => return,
            (Node::Name, Role::Label | Role::Receiver) => return,
            (Node::Name, _) => {
                let message =
                    format!("`{}` names an imported file, and is no variable", ast.text(node));
                return self.error(span, message, "follow it with `.` and one of the file's names");
            }
            (Node::Default(..), Role::Parameter) => return,
            (_, Role::Parameter) => (
                "a parameter must be a name",
                "write `f(x) = …` or `x => …` to define a function, or `==` to compare",
            ),
            (Node::Field(_, name), _) => return self.member(node, name),
            (Node::Index(..), _) => return,
            (Node::List(items), Role::Target(_)) if !ast.items(items).is_empty() => return,
            (_, Role::Target(_) | Role::Updated) => (
                "only a name, an item `xs[i]` or a field `m.name` can be assigned to",
                "write `==` to compare; unpack a list with `a, b = pair`",
            ),
            (Node::Default(..), _) => (
                "expected a comma or a closing bracket, found `=`",
                "write `==` to compare; an assignment is a statement, and an option is written \
                 `name: value`",
            ),
            (Node::Group(items), _) if ast.items(items).len() != 1 => (
                "round brackets hold exactly one value",
                "a list is written `[a, b]`; a number has no commas, and its decimal point is `.`",
            ),
            (Node::Stepped(range, _), _) if !matches!(ast.node(range), Node::Range { .. }) => {
                ("`by` must follow a range", "write `1..9 by 2`")
            }
            (Node::Return(_), _) if function.is_none() => {
                ("`return` works only inside a function", "use `exit()` to end the script")
            }
            (Node::Return(_), _)
                if function.is_some_and(|it| matches!(ast.node(it), Node::Comprehension(_))) =>
            {
                ("`return` cannot leave a comprehension", "write a `for` loop")
            }
            (Node::Import { .. }, _) if role != Role::TopLevel => {
                ("`import` works only at the top level", "move it out of this block")
            }
            (Node::DefineUnit { .. }, _) if role != Role::TopLevel => {
                ("`unit` works only at the top level", "move it out of this block")
            }
            (Node::DefineUnit { name, .. }, _)
                if !ast.factors(name).iter().any(|it| it.term.own.is_some()) =>
            {
                let message = format!("`{}` is a unit already", ast.text(name));
                return self.error(
                    ast.span(name),
                    message,
                    format!("write another name, such as `my_{}`", ast.text(name)),
                );
            }
            (Node::Break | Node::Continue, _) if !in_loop => {
                let help = "use `return` to leave a function, or `exit()` to end the script";
                return self.error(
                    span,
                    format!("`{}` works only inside a loop", ast.text(node)),
                    help,
                );
            }
            (Node::Assign { targets, values }, _) => return self.counts(targets, values),
            (Node::Call(_, arguments), _) => return self.arguments(ast.items(arguments)),
            (Node::Function { parameters, .. }, _) => {
                return self.parameters(ast.items(parameters));
            }
            (Node::Outer(names), _) => return self.outer(node, ast.items(names)),
            _ => return,
        };
        self.error(span, message, help);
    }

    /// `lib.name` must be one that the imported file assigns.
    fn member(&mut self, field: NodeId, name: NodeId) {
        let (globals, name) = (self.globals, self.ast.text(name));
        if let Some(Variable::Global(global)) = self.file.variable(field)
            && !self.usage.is_assigned(global, globals)
        {
            let prefix = globals.name(global).strip_suffix(name).unwrap_or_default();
            let members =
                self.usage.written().filter_map(|it| globals.name(it.0).strip_prefix(prefix));
            let help = did_you_mean(name, members).unwrap_or_default();
            self.error(
                self.ast.span(field),
                format!("the imported file does not define `{name}`"),
                help,
            );
        }
    }

    fn counts(&mut self, targets: NodeId, list: NodeId) {
        let [names, values] = [targets, list].map(|side| self.ast.list(side).len());
        if values != names && values != 1 {
            let names = plural(names, "name");
            self.error(
                self.ast.span(list),
                format!("the left side has {names}, but the right side has {values} values"),
                "give each name one value, or put `[ ]` round the values to make a list",
            );
        }
    }

    fn arguments(&mut self, arguments: &[NodeId]) {
        let (ast, mut options) = (self.ast, HashSet::default());
        for &argument in arguments {
            match (ast.node(argument), ast.span(argument)) {
                (Node::Option(name, _), span) if !options.insert(ast.text(name)) => {
                    let message = format!("the option `{}` is given twice", ast.text(name));
                    self.error(span, message, "remove one of them");
                }
                (Node::Option(..), _) => {}
                (_, span) if !options.is_empty() => {
                    self.error(span, "an argument follows an option", "put the options last")
                }
                _ => {}
            }
        }
    }

    fn parameters(&mut self, parameters: &[NodeId]) {
        let (ast, mut names, mut has_default) = (self.ast, HashSet::default(), false);
        for &parameter in parameters {
            let name =
                if let Node::Default(name, _) = ast.node(parameter) { name } else { parameter };
            if ast.is_name(name) && !names.insert(ast.text(name)) {
                let message = format!("there are two parameters named `{}`", ast.text(name));
                self.error(ast.span(name), message, "rename one of them");
            } else if has_default && name == parameter {
                let message = "a parameter with no default follows one that has one";
                self.error(ast.span(name), message, "put those with defaults last");
            }
            has_default |= name != parameter;
        }
    }

    fn outer(&mut self, statement: NodeId, names: &[NodeId]) {
        let (ast, file) = (self.ast, self.file);
        let Some(function) = self.function else {
            return self.error(
                ast.span(statement).to(ast.span(names[0])),
                "`outer` works only inside a function",
                "at the top level every name is global already",
            );
        };
        for &name in names.iter().filter(|&&it| file.scopes[&function].own(ast.text(it)).is_some())
        {
            self.error(
                ast.span(name),
                format!("`{}` is already local to this function", ast.text(name)),
                "`outer` must come before any assignment to the name, and cannot name a parameter",
            );
        }
    }
}

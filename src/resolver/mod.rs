//! Says what each name means: a local variable, a captured one, a global, or a unit.
//!
//! ```text
//! rate = 3                 rate   a global
//! fn scale(n) {            n      slot 0 of `scale`, in a cell, since the lambda shares it
//!     x => x * n * rate    x      slot 0 of the lambda; its slot 1 holds the cell of `n`
//! }
//! ```
//!
//! A name that a function assigns is local to all of that function. Any other name belongs to the
//! nearest function round it that has one, or else is global. A builtin is a global that nothing has
//! assigned. Start with [`resolve`], whose result the compiler and the checks read.

mod scope;
mod usage;

use std::path::{Path, PathBuf};

use foldhash::HashMap;
pub(crate) use scope::Scope;
pub(crate) use usage::{Usage, Use};

use crate::base::{Diagnostic, Span};
use crate::bytecode::{Globals, Import, Namespace, Variable};
use crate::syntax::{Ast, Node, NodeId, Role, Visit};

/// How a file comes to be run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    pub is_import: bool,
    pub namespace: Namespace,
    /// The embedder may set variables between now and the run.
    pub runs_later: bool,
}

/// What the `km` of `5km` is. A variable always comes first.
pub(crate) enum Glued {
    Unit,
    Product(Vec<Variable>),
    /// These globals may be given values before the code runs, so it asks then.
    Either(Vec<Variable>),
}

/// A tree, and the meaning of its names.
pub(crate) struct Resolved {
    pub ast: Ast,
    pub options: Options,
    pub imports: Vec<Import>,
    /// For the node of each function and comprehension.
    pub scopes: HashMap<NodeId, Scope>,
    /// For each glued quantity's node.
    pub glued: HashMap<NodeId, Glued>,
    /// For a local that is called, the global of its name, through which a builtin is found.
    pub namesakes: HashMap<NodeId, u32>,
    /// The globals that are sure to be `print` and its like, whose calls have no result to show.
    pub printers: Vec<u32>,
    variables: Vec<Option<Variable>>,
}

impl Resolved {
    /// Whether a top-level statement may have a value to print.
    pub fn has_result(&self, statement: NodeId) -> bool {
        match self.ast.node(statement) {
            Node::Call(callee, _) if let Some(Variable::Global(it)) = self.variable(callee) => {
                !self.printers.contains(&it)
            }
            other => other.is_expression(),
        }
    }

    /// The variable that a name, or the `lib.total` of an imported file, stands for.
    #[inline]
    pub fn variable(&self, node: NodeId) -> Option<Variable> {
        *self.variables.get(node.index())?
    }

    /// The `f` of `f(x)` or `x.f()`, or else the callee itself, and whether it is the second of those.
    pub fn called_name(&self, callee: NodeId) -> (NodeId, bool) {
        match self.ast.node(callee) {
            Node::Field(_, name) if self.variable(callee).is_none() => (name, true),
            _ => (callee, false),
        }
    }

    /// Where the parser has taken a variable for a unit. If more code is to come, any global that a
    /// function reads may yet be one.
    pub fn wrong_guesses(&self, usage: &Usage, globals: &Globals, more_follows: bool) -> Vec<u32> {
        let ast = &self.ast;
        if ast.guesses.is_empty() {
            return Vec::new();
        }
        let mut functions: Vec<_> =
            self.scopes.keys().map(|&it| (ast.span(it).start, it.index(), it)).collect();
        functions.sort_unstable_by_key(|it| (it.0, std::cmp::Reverse(it.1)));
        let is_wrong = |guess: &&Span| {
            let last_begun =
                functions[..functions.partition_point(|it| it.0 <= guess.start)].last();
            let mut outwards =
                std::iter::successors(last_begun.map(|it| it.2), |it| self.scopes[it].enclosing);
            let function = outwards.find(|&it| guess.end <= ast.span(it).end);
            let name = ast.source.slice(**guess);
            self.options.runs_later
                || (more_follows && function.is_some())
                || self.owner(function, name).is_some()
                || globals.alias(self.options.namespace, name).is_some()
                || globals
                    .find_in(self.options.namespace, name)
                    .is_some_and(|it| usage.is_assigned(it, globals))
        };
        ast.guesses.iter().filter(is_wrong).map(|guess| guess.start).collect()
    }

    /// The innermost function, from this one outwards, that has a name of its own.
    pub fn owner(&self, function: Option<NodeId>, name: &str) -> Option<NodeId> {
        scope::owner(&self.scopes, function, name)
    }
}

struct Resolver<'a> {
    ast: &'a Ast,
    options: Options,
    globals: &'a mut Globals,
    usage: &'a mut Usage,
    imports: Vec<Import>,
    scopes: HashMap<NodeId, Scope>,
    glued: HashMap<NodeId, Glued>,
    namesakes: HashMap<NodeId, u32>,
    variables: Vec<Option<Variable>>,
}

/// Adds the globals that the tree uses to `usage`. `identify` gives one path for every name of a file.
pub(crate) fn resolve(
    ast: Ast,
    options: Options,
    globals: &mut Globals,
    usage: &mut Usage,
    identify: &mut dyn FnMut(&Path) -> PathBuf,
) -> Result<Resolved, Diagnostic> {
    let (imports, scopes, glued, namesakes) = Default::default();
    let variables = Vec::new();
    let mut resolver = Resolver {
        ast: &ast,
        options,
        globals,
        usage,
        imports,
        scopes,
        glued,
        namesakes,
        variables,
    };
    let mut waiting = Vec::new();
    for &statement in &ast.statements {
        if let Node::Import { path, alias } = ast.node(statement) {
            resolver.import(path, alias, identify).map_err(|error| error.within(&ast.source))?;
        }
        ast.walk(statement, &mut waiting, |visit| resolver.see(visit));
    }
    let Resolver { imports, scopes, glued, namesakes, variables, .. } = resolver;
    Ok(Resolved {
        ast,
        options,
        imports,
        scopes,
        glued,
        namesakes,
        printers: Vec::new(),
        variables,
    })
}

impl Resolver<'_> {
    #[inline]
    fn see(&mut self, visit: Visit) {
        let (ast, Visit { node, role, function, .. }) = (self.ast, visit);
        match ast.node(node) {
            Node::Name if role != Role::Label && self.alias(node, function).is_none() => {
                self.name(visit)
            }
            // A file that is imported `as lib` has globals of its own, with names like `lib.total`.
            Node::Field(file, name) if let Some(namespace) = self.alias(file, function) => {
                let global = self.globals.number_in(namespace, ast.text(name));
                self.bind(node, Variable::Global(global));
            }
            // `x.f()` is `f(x)`.
            Node::Field(_, name) if role == Role::Callee => {
                self.name(Visit { node: name, ..visit })
            }
            Node::Function { .. } => _ = self.scopes.insert(node, Scope::new(ast, node, function)),
            Node::Comprehension(parts) => {
                let mut scope = Scope::new(ast, node, function);
                scope.host = scope::lodge(&mut self.scopes, ast, parts, &scope);
                self.scopes.insert(node, scope);
            }
            Node::Quantity { unit, is_glued: true, .. } => self.glued(unit, visit),
            // The `2h` of `x / 2h` may not turn out to be a product later.
            _ if let Some(quantity) = ast.quantity_after_operator(node) => {
                self.glued.insert(quantity, Glued::Unit);
            }
            _ => {}
        }
    }

    fn name(&mut self, Visit { node, role, function, .. }: Visit) {
        let (name, span) = (self.ast.text(node), self.ast.span(node));
        let variable = self.find(name, function);
        self.bind(node, variable);
        if !matches!(role, Role::Target(_)) {
            self.note_read(variable, span, function);
        }
        match (variable, role) {
            (Variable::Global(global), Role::Target(value)) => {
                let is_function =
                    |it| matches!(self.ast.node(self.ast.unbracketed(it)), Node::Function { .. });
                self.usage.write(global, &self.ast.source, span, value.is_some_and(is_function));
            }
            (Variable::Global(global), Role::Updated) => {
                self.usage.write(global, &self.ast.source, span, false)
            }
            (Variable::Local(_), Role::Callee) => {
                self.namesakes.insert(node, self.globals.number_in(self.options.namespace, name));
            }
            _ => {}
        }
    }

    fn bind(&mut self, node: NodeId, variable: Variable) {
        self.variables.resize(self.variables.len().max(node.index() + 1), None);
        self.variables[node.index()] = Some(variable);
    }

    fn find(&mut self, name: &str, function: Option<NodeId>) -> Variable {
        match function.and_then(|function| scope::slot(&mut self.scopes, function, name)) {
            Some(slot) => Variable::Local(slot),
            None => Variable::Global(self.globals.number_in(self.options.namespace, name)),
        }
    }

    fn note_read(&mut self, variable: Variable, span: Span, function: Option<NodeId>) {
        let function = function.map(|it| scope::frame(&self.scopes, it));
        match (variable, function.and_then(|it| self.scopes.get_mut(&it))) {
            (Variable::Global(global), scope) => {
                self.usage.read(global, &self.ast.source, span, scope.map(|it| &it.own_names));
            }
            (Variable::Local(slot), Some(scope)) => scope.locals[slot as usize].is_read = true,
            _ => {}
        }
    }

    /// The namespace that a name stands for, if it is the `lib` of `import … as lib`.
    #[inline]
    fn alias(&self, node: NodeId, function: Option<NodeId>) -> Option<Namespace> {
        (!self.globals.aliases.is_empty() && self.ast.is_name(node)).then_some(())?;
        let name = self.ast.text(node);
        let namespace = self.globals.alias(self.options.namespace, name);
        namespace.filter(|_| scope::owner(&self.scopes, function, name).is_none())
    }

    fn import(
        &mut self,
        path: NodeId,
        alias: Option<NodeId>,
        identify: &mut dyn FnMut(&Path) -> PathBuf,
    ) -> Result<(), Diagnostic> {
        let (span, path) = (self.ast.span(path), self.ast.string(path)?);
        let mut namespace = self.options.namespace;
        if let Some(alias) = alias {
            let file = identify(&self.ast.source.folder().join(&path));
            namespace = self.globals.bind_alias(namespace, self.ast.text(alias), file);
        }
        self.imports.push(Import { path, span, namespace, module: 0 });
        Ok(())
    }

    fn glued(&mut self, unit: NodeId, Visit { node, function, in_loop, .. }: Visit) {
        let (ast, Options { is_import, runs_later, .. }) = (self.ast, self.options);
        let names = || ast.factors(unit).iter().map(|factor| factor.name);
        let variables: Vec<_> =
            names().map(|it| self.find(ast.source.slice(it), function)).collect();
        let is_taken = |variable: &Variable| match *variable {
            Variable::Global(global) => self.usage.is_assigned(global, self.globals),
            _ => true,
        };
        let runs_once_now =
            function.is_none() && !in_loop && !is_import && !runs_later && self.imports.is_empty();
        if variables.iter().any(is_taken) {
            names().zip(&variables).for_each(|(span, &it)| self.note_read(it, span, function));
            self.glued.insert(node, Glued::Product(variables));
        } else {
            let meaning = if runs_once_now { Glued::Unit } else { Glued::Either(variables) };
            self.glued.entry(node).or_insert(meaning);
        }
    }
}

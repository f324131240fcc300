//! The variables of one function, and how it comes by those of the functions round it.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::bytecode::{Shared, Variable};
use crate::syntax::{Ast, Items, Node, NodeId};

pub(crate) struct Scope {
    pub enclosing: Option<NodeId>,
    /// One for each slot: the parameters, the names that it assigns, and then those that it captures.
    pub locals: Vec<Local>,
    /// The first two of those groups.
    pub own_names: Rc<[Rc<str>]>,
    slots: HashMap<Rc<str>, u32>,
    /// For a comprehension that needs no call of its own: the function whose frame it uses, and the slot
    /// there of each of its variables after the first.
    pub host: Option<(NodeId, Vec<u32>)>,
}

pub(crate) struct Local {
    pub name: Rc<str>,
    pub is_read: bool,
    /// If it lives in a cell.
    pub shared: Option<Shared>,
}

impl Scope {
    pub(super) fn new(ast: &Ast, function: NodeId, enclosing: Option<NodeId>) -> Self {
        let (locals, own_names, slots) = Default::default();
        let mut scope = Self { enclosing, locals, own_names, slots, host: None };
        if let Node::Function { parameters, .. } = ast.node(function) {
            for &parameter in ast.items(parameters) {
                let name =
                    if let Node::Default(name, _) = ast.node(parameter) { name } else { parameter };
                scope.declare(ast.text(name));
            }
        } else {
            // A comprehension is given its first sequence, under a name that no script can write.
            scope.declare("items′");
        }
        let (mut outer, mut parts) = (HashSet::default(), Vec::new());
        ast.each_child(function, |part| parts.push(part));
        for (name, is_outer) in bindings(ast, parts) {
            if is_outer {
                outer.insert(name);
            } else if !outer.contains(name) && !scope.slots.contains_key(name) {
                scope.declare(name);
            }
        }
        scope.own_names = scope.locals.iter().map(|local| Rc::clone(&local.name)).collect();
        scope
    }

    fn declare(&mut self, name: &str) -> u32 {
        let (name, slot) = (Rc::<str>::from(name), self.locals.len() as u32);
        self.locals.push(Local { name: Rc::clone(&name), is_read: false, shared: None });
        self.slots.insert(name, slot);
        slot
    }

    /// One of its own variables.
    pub fn own(&self, name: &str) -> Option<&Local> {
        self.locals[..self.own_names.len()].get(*self.slots.get(name)? as usize)
    }

    /// A variable as instructions name it. Whether a local is shared is known only at the function's end.
    pub fn access(&self, variable: Variable) -> Variable {
        match variable {
            Variable::Local(slot) if self.locals[slot as usize].shared.is_some() => {
                Variable::Shared(slot)
            }
            _ => variable,
        }
    }
}

/// The names that some code assigns or declares `outer`, in order, leaving out inner functions' own.
fn bindings(ast: &Ast, mut waiting: Vec<NodeId>) -> impl Iterator<Item = (&str, bool)> {
    let (mut found, mut targets) = (Vec::new(), Vec::new());
    while let Some(node) = waiting.pop() {
        match ast.node(node) {
            Node::Function { .. } => continue,
            Node::Comprehension(parts) => {
                waiting.push(ast.first_sequence(parts));
                continue;
            }
            Node::Outer(names) => found.extend(ast.items(names).iter().map(|&name| (name, true))),
            Node::Assign { targets: target, .. }
            | Node::Update { target, .. }
            | Node::Define { name: target, .. }
            | Node::For { names: target, .. }
            | Node::Each { names: target, .. }
            | Node::Try { name: target, .. } => targets.push(target),
            _ => {}
        }
        ast.each_child(node, |child| waiting.push(child));
    }
    while let Some(target) = targets.pop() {
        found.extend(ast.is_name(target).then_some((target, false)));
        targets.extend(ast.list(target));
    }
    found.sort_by_key(|&(name, _)| ast.span(name).start);
    found.into_iter().map(|(name, is_outer)| (ast.text(name), is_outer))
}

/// The function whose frame holds a scope's variables.
pub(super) fn frame(scopes: &HashMap<NodeId, Scope>, scope: NodeId) -> NodeId {
    scopes[&scope].host.as_ref().map_or(scope, |host| host.0)
}

/// Whether a comprehension only works out values, and gives each of its variables one before reading it.
/// Then no closure or later run of it can tell where those variables are kept.
fn is_simple(ast: &Ast, parts: Items, own: &Scope) -> bool {
    let (item, clauses) = ast.items(parts).split_first().expect("it has an item");
    let mut given = HashSet::default();
    for &part in clauses.iter().chain([item]) {
        let mut waiting = match ast.node(part) {
            Node::Each { sequence, .. } if sequence == ast.first_sequence(parts) => Vec::new(),
            Node::Each { sequence, .. } => vec![sequence],
            _ => vec![part],
        };
        while let Some(node) = waiting.pop() {
            let is_early = ast.is_name(node)
                && own.own(ast.text(node)).is_some()
                && !given.contains(ast.text(node));
            let binds = matches!(ast.node(node), Node::Function { .. } | Node::Try { .. });
            if is_early || binds || !ast.node(node).is_expression() {
                return false;
            }
            ast.each_child(node, |child| waiting.push(child));
        }
        given.extend(bindings(ast, vec![part]).map(|(name, _)| name));
    }
    true
}

/// Gives a simple comprehension's variables slots in the function round it, as `x′`. Says which.
pub(super) fn lodge(
    scopes: &mut HashMap<NodeId, Scope>,
    ast: &Ast,
    parts: Items,
    scope: &Scope,
) -> Option<(NodeId, Vec<u32>)> {
    const CROWDED: usize = 64;
    let function = frame(scopes, scope.enclosing.filter(|_| is_simple(ast, parts, scope))?);
    let names = &scope.own_names;
    let host = scopes.get_mut(&function).filter(|it| it.locals.len() + names.len() < CROWDED)?;
    let declare = |name: &Rc<str>| {
        let mut primed = format!("{name}′");
        while host.slots.contains_key(&*primed) {
            primed.push('′');
        }
        host.declare(&primed)
    };
    // Its first variable is the sequence, which it now works out itself.
    Some((function, names[1..].iter().map(declare).collect()))
}

pub(super) fn owner(
    scopes: &HashMap<NodeId, Scope>,
    from: Option<NodeId>,
    name: &str,
) -> Option<NodeId> {
    std::iter::successors(from, |it| scopes[it].enclosing).find(|it| scopes[it].own(name).is_some())
}

/// A name's slot in a function, unless it is global. Each function between the name's owner and this one
/// gets a slot too, through which it hands the cell inwards.
pub(super) fn slot(
    scopes: &mut HashMap<NodeId, Scope>,
    function: NodeId,
    name: &str,
) -> Option<u32> {
    let (mut current, mut lacking) = (function, Vec::new());
    let mut slot = loop {
        match scopes[&current].slots.get(name) {
            Some(&slot) => break slot,
            None if scopes[&current].host.is_some() => {}
            None => lacking.push(current),
        }
        current = scopes[&current].enclosing?;
    };
    if let Some((host, slots)) = &scopes[&current].host {
        (current, slot) = (*host, slots[slot as usize - 1]);
    }
    while let Some(inner) = lacking.pop() {
        let outer = &mut scopes.get_mut(&current)?.locals[slot as usize];
        outer.is_read = true;
        outer.shared.get_or_insert(Shared { slot, captured_from: None });
        let (scope, captured_from) = (scopes.get_mut(&inner)?, Some(slot));
        (current, slot) = (inner, scope.declare(name));
        scope.locals[slot as usize].shared = Some(Shared { slot, captured_from });
    }
    Some(slot)
}

//! Visits the nodes of a tree, and says where each stands. The resolver and the checks both use it.

use super::ast::{Ast, Node, NodeId};

/// What a node is to its parent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A statement of the file itself.
    TopLevel,
    Value,
    /// A statement whose value goes nowhere.
    Effect,
    /// What is called.
    Callee,
    /// What stands before a `.`.
    Receiver,
    /// What is assigned to, with its value unless that is unpacked.
    Target(Option<NodeId>),
    /// The `x` of `x += 1`.
    Updated,
    Parameter,
    /// A name that is no variable, such as a field's.
    Label,
}

#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub node: NodeId,
    pub role: Role,
    /// The innermost function or comprehension round the node. The other two look no further out than that.
    pub function: Option<NodeId>,
    pub in_loop: bool,
    pub in_try: bool,
}

impl Ast {
    /// Each node before its parts, and the parts in the order in which they run. A chain such as
    /// `1+2+…` is as deep as it is long, so the way back is kept in a list and not on the native stack.
    pub fn walk(&self, statement: NodeId, waiting: &mut Vec<Visit>, mut see: impl FnMut(Visit)) {
        let (node, role) = (statement, Role::TopLevel);
        waiting.push(Visit { node, role, function: None, in_loop: false, in_try: false });
        while let Some(visit) = waiting.pop() {
            see(visit);
            let first = waiting.len();
            self.parts(visit, |around, node, role| {
                // Half of all nodes are plain numbers, about which there is nothing to say.
                if !matches!((self.node(node), role), (Node::Number, Role::Value)) {
                    waiting.push(Visit { node, role, ..around });
                }
            });
            waiting[first..].reverse();
        }
    }

    fn parts(&self, this: Visit, mut add: impl FnMut(Visit, NodeId, Role)) {
        use Role::*;
        let result = if this.role == Effect { Effect } else { Value };
        let in_loop = Visit { in_loop: true, ..this };
        match self.node(this.node) {
            Node::Binary(_, left, right) => {
                add(this, left, Value);
                add(this, right, Value);
            }
            Node::Assign { targets, values } => {
                let (targets, values) = (self.list(targets), self.list(values));
                values.iter().for_each(|&value| add(this, value, Value));
                for (index, &target) in targets.iter().enumerate() {
                    add(
                        this,
                        target,
                        Target((targets.len() == values.len()).then(|| values[index])),
                    );
                }
            }
            Node::Define { name, function } => {
                add(this, function, Value);
                add(this, name, Target(Some(function)));
            }
            Node::While { condition, body } => {
                add(in_loop, condition, Value);
                add(in_loop, body, Effect);
            }
            Node::For { names, sequence, body } => {
                add(this, sequence, Value);
                add(in_loop, names, Target(None));
                add(in_loop, body, Effect);
            }
            Node::Try { body, name, handler } => {
                add(Visit { in_try: true, ..this }, body, result);
                add(this, name, Target(None));
                add(this, handler, result);
            }
            Node::Function { parameters, body } => {
                let function = Some(this.node);
                let inside = Visit { function, in_loop: false, in_try: false, ..this };
                self.items(parameters).iter().for_each(|&it| add(inside, it, Parameter));
                add(inside, body, Value);
            }
            // It runs as a function of its own, which is given the first sequence.
            Node::Comprehension(parts) => {
                let inside = Visit { function: Some(this.node), in_loop: false, ..this };
                let (item, clauses) = (self.items(parts)[0], &self.items(parts)[1..]);
                for (index, &clause) in clauses.iter().enumerate() {
                    if let Node::Each { names, sequence } = self.node(clause) {
                        add(if index == 0 { this } else { inside }, sequence, Value);
                        add(inside, names, Target(None));
                    } else {
                        add(inside, clause, Value);
                    }
                }
                add(inside, item, Value);
            }
            node => {
                let mut index = 0;
                self.each_child(this.node, |child| {
                    let role = match (node, index) {
                        (Node::Block(all), _) if index + 1 < self.items(all).len() => Effect,
                        (Node::Block(_) | Node::If(_), _) if !self.is_condition(node, index) => {
                            result
                        }
                        (Node::List(_), _) if matches!(this.role, Target(_)) => Target(None),
                        (Node::Update { .. }, 0) => Updated,
                        (Node::Default(..), 0) => Parameter,
                        (Node::Call(..), 0) => Callee,
                        (Node::Field(..), 0) => Receiver,
                        (Node::Option(..), 0) => Label,
                        (Node::Field(..) | Node::Outer(_) | Node::Import { .. }, _) => Label,
                        (Node::Map(_), _) if index.is_multiple_of(2) && self.is_name(child) => {
                            Label
                        }
                        _ => Value,
                    };
                    add(this, child, role);
                    index += 1;
                });
            }
        }
    }

    fn is_condition(&self, parent: Node, index: usize) -> bool {
        matches!(parent, Node::If(parts) if index.is_multiple_of(2) && index + 1 < self.items(parts).len())
    }
}

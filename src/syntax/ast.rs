//! The syntax tree.
//!
//! Nodes live in one list and name their children by index, so a tree of any depth is freed without
//! recursion. A leaf holds no text: its span says where its text is.

use std::sync::Arc;

use foldhash::HashMap;

use super::literal::{string_content, unescape};
use super::unit::Factor;
use crate::base::{Binary, Diagnostic, Precedence, Source, Span, Unary};
use crate::units::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A sequence of nodes; see [`Ast::items`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Items {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    Number,
    /// A date, a time of day, or both.
    Date,
    /// `1:30`
    Clock,
    Superscript,
    String,
    Bool(bool),
    Nil,
    Pi,
    Name,
    /// `km/h`; see [`Ast::factors`].
    Unit,
    /// A format or the minutes of an angle, whose text the compiler reads.
    Symbol,
    /// The 0 that `xs[..2]` leaves out.
    Start,
    /// Stands where the parser noted a mistake.
    Missing,

    /// `(a)`. With no item or several, it is only valid before `=>`.
    Group(Items),
    List(Items),
    /// `[item for x in xs if condition]`: the item, and then each [`Node::Each`] and condition.
    Comprehension(Items),
    /// The `for x in xs` of a comprehension. The names are as in a [`Node::For`].
    Each {
        names: NodeId,
        sequence: NodeId,
    },
    /// Keys and values in turn.
    Map(Items),
    /// The pieces of an f-string: [`Node::Text`] and [`Node::Hole`].
    Format(Items),
    Text,
    Hole {
        value: NodeId,
        format: Option<NodeId>,
    },

    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// `2x`
    ImpliedProduct(NodeId, NodeId),
    /// `5 km`, or `5km`.
    Quantity {
        amount: NodeId,
        unit: NodeId,
        is_glued: bool,
    },
    /// `x to km`
    Convert(NodeId, NodeId),
    Percent(NodeId),
    /// `30% off 150`
    Off(NodeId, NodeId),
    /// `12°30'36"`, whose minutes and seconds are one [`Node::Symbol`].
    Angle(NodeId, NodeId),
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    Range {
        start: NodeId,
        end: NodeId,
        inclusive: bool,
    },
    /// `range by step`
    Stepped(NodeId, NodeId),

    /// The callee and its arguments. In `a.f(b)` the callee is the [`Node::Field`] `a.f`.
    Call(NodeId, Items),
    /// `name: value` among arguments.
    Option(NodeId, NodeId),
    /// `name = value` among parameters, which may have been parsed as arguments.
    Default(NodeId, NodeId),
    Index(NodeId, NodeId),
    /// `xs[start..]`
    IndexFrom(NodeId, NodeId),
    Field(NodeId, NodeId),

    /// The parameters are as they were written, and may be no names.
    Function {
        parameters: Items,
        body: NodeId,
    },
    Block(Items),
    /// Conditions and blocks in turn, then the `else` block if there is one.
    If(Items),
    Try {
        body: NodeId,
        name: NodeId,
        handler: NodeId,
    },

    /// Both sides are [`Node::List`]s.
    Assign {
        targets: NodeId,
        values: NodeId,
    },
    Update {
        target: NodeId,
        operator: Binary,
        value: NodeId,
    },
    /// Gives a [`Node::Function`] its name.
    Define {
        name: NodeId,
        function: NodeId,
    },
    While {
        condition: NodeId,
        body: NodeId,
    },
    /// The names are a [`Node::List`], and may be lists themselves.
    For {
        names: NodeId,
        sequence: NodeId,
        body: NodeId,
    },
    Break,
    Continue,
    Return(Items),
    Outer(Items),
    Import {
        path: NodeId,
        alias: Option<NodeId>,
    },
    /// `unit pallet = 48 widget`. The name is a [`Node::Unit`].
    DefineUnit {
        name: NodeId,
        size: Option<NodeId>,
    },
}

#[cfg(feature = "cli")]
impl Node {
    /// Whether its text says what it is.
    pub fn is_leaf(self) -> bool {
        use Node::*;
        matches!(
            self,
            Number | Date | Clock | Superscript | String | Bool(_) | Name | Unit | Symbol | Text
        )
    }

    /// Whether two nodes are the same, but for their children and their text.
    pub fn is_like(self, other: Self) -> bool {
        use Node::*;
        match (self, other) {
            (Unary(a, _), Unary(b, _)) => a == b,
            (Binary(a, ..), Binary(b, ..))
            | (Update { operator: a, .. }, Update { operator: b, .. }) => a == b,
            (Quantity { is_glued: a, .. }, Quantity { is_glued: b, .. })
            | (Range { inclusive: a, .. }, Range { inclusive: b, .. }) => a == b,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }
}

impl Node {
    pub fn is_expression(self) -> bool {
        use Node::*;
        let is_assignment = matches!(self, Assign { .. } | Update { .. } | Define { .. });
        let is_loop = matches!(self, While { .. } | For { .. } | Break | Continue);
        !(is_assignment
            || is_loop
            || matches!(self, Return(_) | Outer(_) | Import { .. } | DefineUnit { .. }))
    }
}

/// The tree of one file, or of one entry in the REPL.
pub(crate) struct Ast {
    pub source: Arc<Source>,
    pub statements: Vec<NodeId>,
    pub comments: Vec<Span>,
    /// The deepest nesting of brackets and signs.
    pub depth: usize,
    /// The names in all its units, in order.
    factors: Vec<Factor>,
    /// What follows a `to` and is no plain unit, by where it starts.
    targets: HashMap<u32, Target>,
    /// The names that are read as units, unless they are variables.
    pub guesses: Vec<Span>,
    nodes: Vec<(Node, Span)>,
    items: Vec<NodeId>,
}

impl Ast {
    pub fn text(&self, id: NodeId) -> &str {
        self.source.slice(self.span(id))
    }

    /// All of a statement. Its own span is where its errors point, which may be only a keyword.
    pub fn extent(&self, statement: NodeId) -> Span {
        let mut span = self.span(statement);
        self.each_child(statement, |child| span = span.to(self.span(child)));
        if let Node::Define { .. } | Node::Import { .. } = self.node(statement) {
            let before = self.source.text[..span.range().start].trim_end_matches([' ', '\t']);
            let keyword = before.strip_suffix("fn").or(before.strip_suffix("import"));
            span.start = keyword.map_or(span.start, |it| it.len() as u32);
        }
        span
    }

    pub fn has_block(&self, statement: NodeId) -> bool {
        let mut waiting = vec![statement];
        while let Some(node) = waiting.pop().filter(|&it| !matches!(self.node(it), Node::Block(_)))
        {
            self.each_child(node, |child| waiting.push(child));
            if waiting.is_empty() {
                return false;
            }
        }
        true
    }

    /// Whether a node only reads a variable, as `beam.sizes[2]` does.
    pub fn is_lookup(&self, node: NodeId) -> bool {
        match self.node(node) {
            Node::Field(from, _) => self.is_lookup(from),
            Node::Index(from, index) => self.is_lookup(from) && self.is_lookup(index),
            other => matches!(other, Node::Name | Node::Number | Node::String),
        }
    }

    /// The text between two nodes.
    pub fn between(&self, left: NodeId, right: NodeId) -> &str {
        self.source.slice(Span { start: self.span(left).end, end: self.span(right).start })
    }

    pub fn is_name(&self, id: NodeId) -> bool {
        matches!(self.node(id), Node::Name)
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id.0 as usize].0
    }

    pub fn span(&self, id: NodeId) -> Span {
        self.nodes[id.0 as usize].1
    }

    pub fn items(&self, items: Items) -> &[NodeId] {
        &self.items[items.start as usize..items.end as usize]
    }

    /// The items of a [`Node::List`]; none for any other node.
    pub fn list(&self, id: NodeId) -> &[NodeId] {
        if let Node::List(items) = self.node(id) { self.items(items) } else { &[] }
    }

    /// The names of a [`Node::Unit`].
    pub fn factors(&self, unit: NodeId) -> &[Factor] {
        let before = |end| self.factors.partition_point(|factor| factor.name.start < end);
        &self.factors[before(self.span(unit).start)..before(self.span(unit).end)]
    }

    /// What the [`Node::Unit`] of a [`Node::Convert`] stands for.
    pub fn target(&self, unit: NodeId) -> Target {
        let special = self.targets.get(&self.span(unit).start).cloned();
        special.unwrap_or_else(|| Target::Unit(super::unit::meaning(self.factors(unit)).into()))
    }

    /// What a string, or a piece of an f-string, says.
    pub fn string(&self, id: NodeId) -> Result<String, Diagnostic> {
        let (text, span) = (&self.source.text, self.span(id));
        match self.node(id) {
            Node::Text => unescape(text, span, true),
            _ if self.text(id).starts_with('r') => {
                Ok(text[string_content(text, span).range()].into())
            }
            _ => unescape(text, string_content(text, span), false),
        }
    }

    /// Gives a node's children, in the order in which they are written.
    #[inline]
    pub fn each_child(&self, id: NodeId, mut take: impl FnMut(NodeId)) {
        use Node::*;
        let mut take_all = |nodes: &[NodeId]| nodes.iter().for_each(|&node| take(node));
        match self.node(id) {
            Number | Date | Clock | Superscript | String | Bool(_) | Nil | Pi | Name | Unit
            | Symbol | Start | Missing | Text | Break | Continue => {}
            Group(all) | List(all) | Map(all) | Format(all) | Block(all) | If(all)
            | Return(all) | Outer(all) | Comprehension(all) => take_all(self.items(all)),
            Unary(_, a)
            | Percent(a)
            | Hole { value: a, format: None }
            | Import { path: a, alias: None }
            | DefineUnit { name: a, size: None } => take_all(&[a]),
            Binary(_, a, b)
            | ImpliedProduct(a, b)
            | Convert(a, b)
            | Angle(a, b)
            | And(a, b)
            | Or(a, b)
            | Stepped(a, b)
            | Option(a, b)
            | Default(a, b)
            | Index(a, b)
            | IndexFrom(a, b)
            | Field(a, b) => take_all(&[a, b]),
            Hole { value: a, format: Some(b) }
            | Quantity { amount: a, unit: b, .. }
            | Range { start: a, end: b, .. }
            | Assign { targets: a, values: b }
            | Update { target: a, value: b, .. }
            | Define { name: a, function: b }
            | While { condition: a, body: b }
            | Each { names: a, sequence: b }
            | Import { path: a, alias: Some(b) }
            | DefineUnit { name: a, size: Some(b) }
            | Off(a, b) => take_all(&[a, b]),
            Try { body: a, name: b, handler: c } | For { names: a, sequence: b, body: c } => {
                take_all(&[a, b, c])
            }
            Call(callee, arguments) => {
                [&[callee], self.items(arguments)].into_iter().for_each(take_all)
            }
            Function { parameters, body } => {
                [self.items(parameters), &[body]].into_iter().for_each(take_all)
            }
        }
    }

    /// The `xs` of `[… for x in xs …]`, which is the one part that does not see the variables.
    pub fn first_sequence(&self, comprehension: Items) -> NodeId {
        match self.node(self.items(comprehension)[1]) {
            Node::Each { sequence, .. } => sequence,
            _ => unreachable!("a comprehension's first clause is a `for`"),
        }
    }

    /// The operator and the operands of `a < b` and the like.
    pub fn comparison(&self, id: NodeId) -> Option<(Binary, NodeId, NodeId)> {
        let Node::Binary(operator, left, right) = self.node(id) else { return None };
        (operator.precedence() == Precedence::Comparison).then_some((operator, left, right))
    }

    /// The `2 m` of `6 / 2 m`, `x^-2m` or `√2m`, where a unit and a product would group differently.
    pub fn quantity_after_operator(&self, id: NodeId) -> Option<NodeId> {
        use Binary::{Divide, FloorDivide, Modulo, Power};
        let operand = match self.node(id) {
            Node::Unary(Unary::SquareRoot, operand) => operand,
            Node::Binary(Divide | FloorDivide | Modulo | Power, _, mut right) => {
                while let Node::Unary(Unary::Negate | Unary::Plus, inner) = self.node(right) {
                    right = inner;
                }
                right
            }
            _ => return None,
        };
        matches!(self.node(operand), Node::Quantity { .. }).then_some(operand)
    }

    /// Whether a node is written as a percentage, or as a sum of them.
    pub fn is_percentage(&self, id: NodeId) -> bool {
        match self.node(self.unbracketed(id)) {
            Node::Percent(_) => true,
            // Were the left side no percentage, the operator would be a share's.
            Node::Binary(Binary::Add | Binary::Subtract, _, last)
            | Node::Unary(Unary::Negate | Unary::Plus, last) => self.is_percentage(last),
            _ => false,
        }
    }

    /// The operator that is meant. In `80 + 19%` the right side is a share of the left.
    pub(super) fn with_share(&self, operator: Binary, left: NodeId, right: NodeId) -> Binary {
        let is_share = || self.is_percentage(right) && !self.is_percentage(left);
        match operator {
            Binary::Add if is_share() => Binary::AddShare,
            Binary::Subtract if is_share() => Binary::SubtractShare,
            _ => operator,
        }
    }

    /// The node inside any number of brackets.
    pub fn unbracketed(&self, mut id: NodeId) -> NodeId {
        while let Node::Group(items) = self.node(id)
            && let &[inner] = self.items(items)
        {
            id = inner;
        }
        id
    }

    pub(super) fn new(
        source: &Arc<Source>,
        [comments, guesses]: [Vec<Span>; 2],
        factors: Vec<Factor>,
        targets: HashMap<u32, Target>,
        depth: usize,
    ) -> Self {
        let (statements, nodes, items) = Default::default();
        Self {
            source: Arc::clone(source),
            statements,
            comments,
            depth,
            factors,
            targets,
            guesses,
            nodes,
            items,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, node: Node, span: Span) -> NodeId {
        self.nodes.push((node, span));
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub(super) fn has_target(&self, unit: Span) -> bool {
        self.targets.contains_key(&unit.start)
    }

    /// Adds a node that runs from one node to another.
    #[inline]
    pub(super) fn join(&mut self, node: Node, first: NodeId, last: NodeId) -> NodeId {
        self.add(node, self.span(first).to(self.span(last)))
    }

    pub(super) fn add_items(&mut self, items: impl IntoIterator<Item = NodeId>) -> Items {
        let start = self.items.len() as u32;
        self.items.extend(items);
        Items { start, end: self.items.len() as u32 }
    }

    /// Adds a list that has no brackets. It has at least one item.
    pub(super) fn add_bare_list(&mut self, items: &[NodeId]) -> NodeId {
        let list = Node::List(self.add_items(items.iter().copied()));
        self.join(list, items[0], items[items.len() - 1])
    }
}

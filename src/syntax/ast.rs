//! The syntax tree.
//!
//! Nodes live in one list and name their children by index, so a tree of any depth is freed without
//! recursion. A leaf holds no text: its span says where its text is.

use crate::operator::{Binary, Unary};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(u32);

/// A sequence of nodes; see [`Ast::items`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Items {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    Number,
    Date,
    Superscript,
    String,
    Bool(bool),
    Nil,
    Pi,
    Name,
    /// An operator or a format, whose text the compiler reads.
    Symbol,
    /// Stands where the parser noted a mistake.
    Missing,

    /// `(a)`. With no item or several, it is only valid before `=>`.
    Group(Items),
    List(Items),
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
    /// `5 km`, or `5km`. The unit is a [`Node::Symbol`].
    Quantity {
        amount: NodeId,
        unit: NodeId,
        is_glued: bool,
    },
    /// `x to km`
    Convert(NodeId, NodeId),
    Percent(NodeId),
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

    /// An index for [`Ast::function`].
    Function(u32),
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
        operator: NodeId,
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
}

#[derive(Debug)]
pub(crate) struct Definition {
    /// As written: the compiler checks that they are names.
    pub parameters: Vec<NodeId>,
    pub body: NodeId,
    /// The names that the body assigns or declares, in order, leaving out inner functions' own.
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub name: Span,
    pub is_outer: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Ast {
    /// Spares most code the search for them.
    pub has_percentages: bool,
    nodes: Vec<(Node, Span)>,
    items: Vec<NodeId>,
    functions: Vec<Definition>,
    /// Bindings that no function has claimed yet.
    bindings: Vec<Binding>,
}

impl Ast {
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

    pub fn function(&self, index: u32) -> &Definition {
        &self.functions[index as usize]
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

    pub(super) fn clear(&mut self) {
        self.has_percentages = false;
        self.nodes.clear();
        self.items.clear();
        self.functions.clear();
        self.bindings.clear();
    }

    #[inline]
    pub(super) fn add(&mut self, node: Node, span: Span) -> NodeId {
        self.nodes.push((node, span));
        NodeId(self.nodes.len() as u32 - 1)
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

    /// Records that the names in a target are assigned or declared.
    pub(super) fn bind(&mut self, target: NodeId, is_outer: bool) {
        match self.node(target) {
            Node::Name => self.bindings.push(Binding { name: self.span(target), is_outer }),
            Node::List(items) => (items.start..items.end)
                .for_each(|item| self.bind(self.items[item as usize], is_outer)),
            _ => {}
        }
    }

    pub(super) fn add_function(
        &mut self,
        head: Span,
        parameters: Vec<NodeId>,
        body: NodeId,
    ) -> NodeId {
        let inside =
            self.bindings.iter().rev().take_while(|binding| binding.name.start >= head.end).count();
        let mut bindings = self.bindings.split_off(self.bindings.len() - inside);
        bindings.sort_by_key(|binding| binding.name.start);
        self.functions.push(Definition { parameters, body, bindings });
        self.add(Node::Function(self.functions.len() as u32 - 1), head.to(self.span(body)))
    }
}

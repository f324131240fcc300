//! A tree of labels: an expression, a program, or the calls of a run.

use crate::base::Span;

pub(crate) struct Branch {
    pub label: String,
    pub span: Option<Span>,
    /// 0 for a root.
    pub depth: usize,
    pub children: Vec<usize>,
}

/// Each branch comes just before those under it, so no walk needs recursion. It may have several roots.
#[derive(Default)]
pub(crate) struct Outline {
    pub branches: Vec<Branch>,
    /// The last branch at each depth.
    path: Vec<usize>,
}

impl Outline {
    /// Adds a branch under the last one that is less deep, and returns its index.
    pub fn add(&mut self, depth: usize, label: String, span: Option<Span>) -> usize {
        let index = self.branches.len();
        self.path.truncate(depth);
        if let Some(&parent) = self.path.last() {
            self.branches[parent].children.push(index);
        }
        self.branches.push(Branch { label, span, depth: self.path.len(), children: Vec::new() });
        self.path.push(index);
        index
    }

    pub fn height(&self) -> usize {
        self.branches.iter().map(|branch| branch.depth + 1).max().unwrap_or(0)
    }
}

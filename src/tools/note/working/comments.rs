//! A comment on a line of its own is prose, and one after a statement describes it.

use super::{Item, Span, Worker};

impl Worker<'_> {
    pub(super) fn comments(&self, start: u32, end: u32) -> &[Span] {
        let before = |place| self.ast.comments.partition_point(|it| it.start < place);
        &self.ast.comments[before(start)..before(end).max(before(start))]
    }

    pub(super) fn words(&self, comment: Span) -> &str {
        let text =
            &self.ast.source.slice(comment)[self.ast.source.slice(comment).ceil_char_boundary(1)..];
        text.strip_prefix(' ').unwrap_or(text)
    }

    /// Shows the comments that have lines of their own, up to a place.
    pub(super) fn prose(&mut self, end: u32) {
        let (ast, mut text) = (self.ast, String::new());
        let is_apart = |start, end: u32| {
            let between = ast.source.slice(Span { start, end: end.max(start) });
            between.matches('\n').count() > 1 && between.trim().is_empty()
        };
        for comment in self.comments(self.position, end).to_vec() {
            if !(comment.start == 0 && ast.source.text.starts_with("#!")) {
                text.extend([
                    if is_apart(self.position, comment.start) { "\n" } else { "" },
                    self.words(comment),
                    "\n",
                ]);
            }
            self.position = comment.end;
        }
        if !text.trim().is_empty() {
            self.add(Item::Prose(text));
        } else if self.position > 0 && is_apart(self.position, end) {
            self.add(Item::Gap);
        }
    }

    /// The comments in a statement and at the end of its line.
    pub(super) fn description(&mut self, span: Span, next: u32) -> String {
        let source = &self.ast.source;
        let end = source.line_span(source.line_number(span.end)).end.min(next);
        let comments = self.comments(span.start, end).to_vec();
        self.position = comments.last().map_or(span.end, |it| it.end.max(span.end));
        let words = comments
            .iter()
            .map(|&it| self.words(it).split("→").next().unwrap_or("").trim_end_matches([' ', '#']));
        words.collect::<Vec<_>>().join(" ")
    }
}

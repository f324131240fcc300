//! The cells of a file, as text.

/// The trimmed cells of all the rows, end to end.
#[derive(Default)]
pub(super) struct Grid {
    pub text: String,
    pub cell_ends: Vec<u32>,
    /// Each row's line, and how many cells there are up to its end.
    pub rows: Vec<(u32, u32)>,
}

impl Grid {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].0 as usize
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> {
        let first = row.checked_sub(1).map_or(0, |before| self.rows[before].1 as usize);
        (first..self.rows[row].1 as usize).map(|cell| {
            let start = cell.checked_sub(1).map_or(0, |before| self.cell_ends[before]);
            &self.text[start as usize..self.cell_ends[cell] as usize]
        })
    }
}

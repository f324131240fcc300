//! The values that are shown apart from their lines.

use super::{DIGITS, Item, Result, Value, Worker};

const MOST_ROWS: usize = 1_000;

impl Worker<'_> {
    /// A picture, or the table that a list of maps or a matrix is.
    pub(super) fn figure(&mut self, value: &Value) -> Result<Option<Item>> {
        let context = self.session.context();
        if let Some(svg) = value.drawing() {
            return Ok(Some(Item::Picture { svg, text: value.to_text(context)? }));
        }
        let is_row = |it: &Value| matches!(it, Value::Map(_)) || value.type_name() == "matrix";
        let contents =
            if value.type_name() == "matrix" { value.contents(context)? } else { value.clone() };
        let Value::List(list) = contents else { return Ok(None) };
        if list.len() == 0 || !list.items().iter().all(is_row) {
            return Ok(None);
        }
        let records: Vec<_> = list.items().iter().take(MOST_ROWS).cloned().collect();
        let mut keys = crate::value::Map::default();
        for key in records
            .iter()
            .filter_map(|it| it.map().ok())
            .flat_map(|it| Vec::from_iter(it.borrow().iter().map(|it| it.0)))
        {
            keys.insert(&key, Value::Nil, context)?;
        }
        let keys: Vec<_> = keys.iter().map(|it| it.0).take(MOST_ROWS).collect();
        let header =
            keys.iter().map(|key| key.to_text(context)).collect::<crate::value::Result<_>>()?;
        let mut rows = Vec::new();
        for record in &records {
            let context = self.session.context();
            let cells = if keys.is_empty() {
                record.to_vec(context)?
            } else {
                keys.iter().map(|key| record.index(key, context).ok().into()).collect()
            };
            let mut text = |cell: &Value| match cell {
                Value::Nil => Ok(String::new()),
                Value::String(text) => Ok(text.to_string()),
                _ => self.show(cell, DIGITS).map(|it| it.text),
            };
            rows.push(cells.iter().map(&mut text).collect::<Result<Vec<_>>>()?);
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.extend(
            (list.len() > MOST_ROWS).then(|| vec![format!("and {} more", list.len() - MOST_ROWS)]),
        );
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        Ok((width > 0).then_some(Item::Table { header, rows }))
    }
}

//! Tables: lists of maps, from and to CSV.

mod cells;
mod columns;
mod grid;
mod layout;
mod reading;
mod totals;

use std::path::Path;

use cells::Decimal;
pub(crate) use cells::lone_cell;

use crate::base::{
    Diagnostic, Limit, Severity, Span, abbreviate, did_you_mean, limits, spreadsheet,
};
use crate::number::Context;
use crate::value::{Args, Builtin, Host, Map, Result, RuntimeError, Truth, Value, claim_text};

pub(super) const ALL: &[Builtin] = &[
    Builtin::hosted(
        "read_csv(path, separator:, decimal:, header:, skip:, text:, totals:)",
        |host, args| {
            let path = Path::new(args.text(0)?);
            let text = host.platform().read_file(path, limits::STRING_BYTES, Limit::String)?;
            parse(&text, host, args)
        },
    )
    .acts()
    .doc("A CSV or TSV file as a list of maps, keyed by its header; `header: false` gives lists.")
    .example(
        r#"write_file("t.csv", "item;cost\ntea;1,5"); read_csv("t.csv")"#,
        r#"[{"item": "tea", "cost": 1.5}]"#,
    ),
    Builtin::hosted(
        "parse_csv(text, separator:, decimal:, header:, skip:, text:, totals:)",
        |host, args| {
            let text = args.text(0)?.trim_start_matches('\u{feff}');
            parse(&text.replace("\r\n", "\n").replace('\r', "\n"), host, args)
        },
    )
    .doc("Like `read_csv`, for a text.")
    .example(r#"parse_csv("007,,2.5", header: false)"#, r#"[["007", nil, 2.5]]"#),
    Builtin::plain("to_csv(rows)", to_csv)
        .doc("A list of maps or of lists as CSV. Text that a spreadsheet would run gets a `'`.")
        .example(r#"write(to_csv([{n: -5, note: "=1+2"}]))"#, "n,note\n-5,'=1+2"),
    Builtin::plain("column(rows, name)", column)
        .doc("One cell from each row, by its name in any letter case, or by its index in a list.")
        .example(r#"column([{Cost: 2}, {Cost: 3}], "cost")"#, "[2, 3]"),
];

fn parse(text: &str, host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let separator = args.option("separator").map(|it| match it.text()?.as_bytes() {
        &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
        _ => Err(RuntimeError::new("a separator is one ASCII character, such as \";\" or \"\\t\"")),
    });
    let decimal = args.option("decimal").map(|it| match &**it.text()? {
        "." => Ok(Decimal::Point),
        "," => Ok(Decimal::Comma),
        _ => Err(RuntimeError::new("the decimal mark is \".\" or \",\"")),
    });
    let options = reading::Options {
        separator: separator.transpose()?,
        decimal: decimal.transpose()?,
        has_header: args.option("header").map(Value::truth).transpose()?,
        skip: args.option("skip").map(Value::count).transpose()?,
        text: match args.option("text") {
            Some(Value::Bool(Truth::True)) => None,
            Some(Value::Bool(Truth::False)) | None => Some(Vec::new()),
            Some(one @ (Value::String(_) | Value::Int(_))) => Some(vec![one.clone()]),
            Some(several) => Some(several.to_vec(args.context)?),
        },
        keeps_totals: args.option("totals").map(Value::truth).transpose()?,
    };
    let table = reading::read(text, &options, args.context)?;
    let message = match (&table.totals[..], table.doubtful_total) {
        _ if options.keeps_totals.is_some() => None,
        ([], None) => None,
        ([], Some(line)) => {
            Some(format!("line {line} of the table is kept, since it is not the total of the rest"))
        }
        ([line], _) => {
            Some(format!("line {line} of the table is a row of totals, and is left out"))
        }
        ([line, more @ ..], _) => Some(format!(
            "line {line} of the table and {} more are totals, and are left out",
            more.len()
        )),
    };
    if let Some(message) = message {
        let help = "`totals: true` keeps such rows, and `totals: false` leaves them out in silence";
        let note = Diagnostic::new(Span::default(), message).help(help);
        host.platform().report(&Diagnostic { severity: Severity::Note, ..note });
    }
    Ok(table.rows)
}

fn cell_text(cell: &Value, context: &Context) -> Result<String> {
    let mut text = String::new();
    match (cell, cell.as_number()) {
        (Value::Nil, _) => {}
        (_, Some(number)) => number.write_in_full(&mut text, context)?,
        _ => text = spreadsheet::guarded(&cell.to_text(context)?),
    }
    Ok(text)
}

fn to_csv(args: Args<'_>) -> Result<Value> {
    let (rows, context) = (args.to_vec(0)?, args.context);
    let mut names = Map::default();
    for row in rows.iter().filter_map(|row| row.map().ok()) {
        row.borrow().iter().try_for_each(|(name, _)| names.insert(&name, Value::Nil, context))?;
    }
    let header: Vec<_> = names.iter().map(|(name, _)| name).collect();
    let cells_of = |row: &Value| match row {
        Value::Map(map) => {
            context.budget.spend(header.len())?;
            header.iter().map(|name| Ok(map.borrow().get(name, context)?.cloned().into())).collect()
        }
        _ if row.is_row() => row.to_vec(context),
        _ => Err(row.is_not("a row: a map or a list")),
    };
    let first = (!header.is_empty()).then(|| Ok(header.clone()));
    let (mut lines, mut length) = (Vec::new(), 0);
    for cells in first.into_iter().chain(rows.iter().map(cells_of)) {
        let line =
            cells?.iter().map(|cell| cell_text(cell, context)).collect::<Result<Vec<_>>>()?;
        length += line.iter().map(|cell| cell.len() + 1).sum::<usize>();
        claim_text(length)?;
        lines.push(line);
    }
    Ok(spreadsheet::write(lines, b',').into())
}

/// Where a name is among a table's, or the only one that is like it but for letter case and spacing.
fn place_of_name(names: &[Value], name: &Value, context: &Context) -> Result<usize> {
    let texts =
        || names.iter().enumerate().filter_map(|(place, it)| Some((place, &**it.text().ok()?)));
    let plain = |text: &str| text.trim().to_lowercase().replace(['_', '\n'], " ");
    let wanted = name.to_text(context)?;
    let mut alike = texts().filter(|it| plain(it.1) == plain(&wanted));
    if let (Some((place, _)), _) | (None, (Some((place, _)), None)) =
        (texts().find(|it| it.1 == wanted), (alike.next(), alike.next()))
    {
        return Ok(place);
    }
    let texts: Vec<_> = texts().map(|it| it.1).collect();
    let all = || format!("the columns are {}", abbreviate(&texts.join(", "), 200));
    Err(RuntimeError::new(format!("there is no column {}", name.preview(40, context)))
        .help(did_you_mean(&wanted, texts.iter().copied()).unwrap_or_else(all)))
}

fn column(args: Args<'_>) -> Result<Value> {
    let context = args.context;
    // The spelling that the last row had, which the next is likely to share.
    let mut key = args[1].clone();
    let cell = |row: Value| {
        if let Value::Map(map) = &row {
            if args[1].is(&key) || map.borrow().get(&args[1], context)?.is_some() {
                key = args[1].clone();
            }
            if map.borrow().get(&key, context)?.is_none() {
                let mut keys: Vec<_> = map.borrow().iter().map(|(key, _)| key).collect();
                key = keys.swap_remove(place_of_name(&keys, &args[1], context)?);
            }
        }
        row.index(&key, context)
    };
    Ok(args.items(0)?.convert(cell)?.into())
}

//! Small helpers for the words of messages, and for showing text safely.

/// The last `count` characters, after `…` if there are more.
pub(crate) fn last_characters(text: &str, count: usize) -> String {
    text.char_indices().nth_back(count).map_or_else(
        || text.to_owned(),
        |(cut, last)| format!("…{}", &text[cut + last.len_utf8()..]),
    )
}

/// The first `count` characters, and `…` if there are more.
pub(crate) fn abbreviate(text: &str, count: usize) -> String {
    text.char_indices()
        .nth(count)
        .map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// Swaps each character that would move a terminal's cursor for one that stands for it.
pub(crate) fn printable(text: &str) -> String {
    let stand_in = |character: char| match character {
        '\t' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('�'),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

/// "did you mean …?", if a candidate is close enough to be a slip of the hand.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let lower = name.to_lowercase();
    let length = name.chars().count();
    let most = if length < 3 { 0 } else { (length / 3).min(3) };
    let near = candidates.into_iter().filter(|candidate| {
        *candidate != name && length <= 64 && candidate.chars().count().abs_diff(length) <= most
    });
    let (distance, best) = near
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .min()?;
    (distance <= most).then(|| format!("did you mean `{best}`?"))
}

/// Text that XML and HTML show as it is.
pub(crate) fn escape_xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// "1 item", "2 items".
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "1,250".
pub(crate) fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// "an int", "a list", "nil".
pub(crate) fn with_article(type_name: &str) -> String {
    match type_name {
        "nil" => "nil".to_owned(),
        "complex" => "a complex number".to_owned(),
        "int" | "infinity" => format!("an {type_name}"),
        _ => format!("a {type_name}"),
    }
}

/// "`a`, `b` or `c`".
pub(crate) fn alternatives(choices: &[impl std::fmt::Display]) -> String {
    let mut quoted: Vec<_> = choices.iter().map(|choice| format!("`{choice}`")).collect();
    let last = quoted.pop().unwrap_or_default();
    if quoted.is_empty() { last } else { format!("{} or {last}", quoted.join(", ")) }
}

//! How a field's name is written in CEL, where `a-b` would be a subtraction.

use std::borrow::Cow;

const KEYWORDS: &str = "as break const continue else false for function if import in let loop \
                        namespace null package return true var void while";

const ESCAPES: [(&str, &str); 4] = [
    ("__", "__underscores__"),
    (".", "__dot__"),
    ("-", "__dash__"),
    ("/", "__slash__"),
];

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// The identifier for a field, or `None` if CEL cannot name it.
pub(super) fn escape(name: &str) -> Option<String> {
    if is_keyword(name) {
        return Some(format!("__{name}__"));
    }
    let is_possible = name.starts_with(|c: char| !c.is_ascii_digit())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-/".contains(c));
    let replace = |name: String, (plain, escaped): (&str, &str)| name.replace(plain, escaped);
    is_possible.then(|| ESCAPES.into_iter().fold(name.to_owned(), replace))
}

/// The field that an identifier stands for.
pub(super) fn unescape(identifier: &str) -> Cow<'_, str> {
    if !identifier.contains("__") {
        return identifier.into();
    }
    let inner = identifier
        .strip_prefix("__")
        .and_then(|it| it.strip_suffix("__"));
    if let Some(keyword) = inner.filter(|it| is_keyword(it)) {
        return keyword.into();
    }
    let (mut name, mut rest) = (String::new(), identifier);
    while let Some(first) = rest.chars().next() {
        let unescaped = (&rest[..first.len_utf8()], &rest[..first.len_utf8()]);
        let found = ESCAPES
            .into_iter()
            .find(|(_, escaped)| rest.starts_with(escaped));
        let (plain, escaped) = found.unwrap_or(unescaped);
        name += plain;
        rest = &rest[escaped.len()..];
    }
    name.into()
}

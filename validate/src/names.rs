//! The forms that Kubernetes demands of names, and of the keys and values of labels.

/// RFC 1123's label, as for a namespace.
pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_lower_case_word(text)
}

/// RFC 1035's label, which starts with a letter.
pub(crate) fn is_dns_1035_label(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase()) && is_dns_label(text)
}

pub(crate) fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_lower_case_word)
}

/// The key of a label, such as `app` or `example.com/app`.
pub(crate) fn is_qualified_name(text: &str) -> bool {
    let (domain, name) = text.split_once('/').unwrap_or(("none", text));
    is_dns_subdomain(domain) && !name.is_empty() && is_label_value(name)
}

pub(crate) fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= 63 && is_alphanumeric_around(text, b"-_."))
}

/// A name to check in place of a prefix such as `generateName`, which may end in a hyphen.
pub(crate) fn complete_prefix(prefix: &str) -> String {
    let Some(stem) = prefix.strip_suffix('-').filter(|stem| !stem.is_empty()) else {
        return prefix.to_owned();
    };
    // The server replaces the character before the hyphen too.
    let mut characters = stem.chars();
    characters.next_back();
    format!("{}a", characters.as_str())
}

fn is_lower_case_word(text: &str) -> bool {
    is_alphanumeric_around(text, b"-") && !text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Letters and digits at both ends, and between them also `marks`.
fn is_alphanumeric_around(text: &str, marks: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_alphanumeric)
        && bytes.last().is_some_and(u8::is_ascii_alphanumeric)
        && bytes
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || marks.contains(byte))
}

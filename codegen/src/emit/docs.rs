//! Turns an API description into doc comments in which it stays text: no link, tag or doctest.

use proc_macro2::TokenStream;
use quote::quote;

/// The `#[doc]` attributes for a description.
pub(super) fn docs(description: &str) -> TokenStream {
    // Without the space, a line that starts with `/` would make the comment a plain one.
    let pad = |line: String| {
        if line.is_empty() {
            line
        } else {
            format!(" {line}")
        }
    };
    let lines = markdown(description).into_iter().map(pad);
    quote! { #(#[doc = #lines])* }
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Prose,
    ListItem,
    Fence,
}

fn markdown(description: &str) -> Vec<String> {
    let text = description
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\t', "    ");
    let mut lines: Vec<String> = Vec::new();
    let mut block = Block::Prose;
    for line in text.trim().lines().map(visible) {
        let trimmed = line.trim();
        let fence = trimmed.strip_prefix("```");
        let bullet = ["- ", "* "]
            .iter()
            .find_map(|mark| trimmed.strip_prefix(mark));
        match (block, fence, bullet) {
            (Block::Fence, Some(rest), _) => {
                lines.push("```".to_owned());
                lines.extend(Some(escape(rest.trim())).filter(|rest| !rest.is_empty()));
                block = Block::Prose;
            }
            (Block::Fence, None, _) => lines.push(line.trim_end().to_owned()),
            (_, Some(language), _) if language.chars().all(char::is_alphanumeric) => {
                lines.extend((block == Block::ListItem).then(String::new));
                lines.push("```text".to_owned());
                block = Block::Fence;
            }
            (_, _, Some(item)) => {
                lines.push(format!("- {}", escape(item.trim())));
                block = Block::ListItem;
            }
            _ if trimmed.is_empty() => {
                lines.push(String::new());
                block = Block::Prose;
            }
            (Block::ListItem, ..) => lines.push(format!("  {}", escape(trimmed))),
            (Block::Prose, ..) => lines.push(escape(trimmed)),
        }
    }
    if block == Block::Fence {
        lines.push("```".to_owned());
    }
    lines
}

/// Spells out what would not show, or would reorder the source around it.
fn visible(line: &str) -> String {
    if line.is_ascii() && !line.bytes().any(|byte| byte.is_ascii_control()) {
        return line.to_owned();
    }
    let mut shown = String::with_capacity(line.len());
    for letter in line.chars() {
        match letter {
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => {
                shown.extend(letter.escape_unicode());
            }
            _ if letter.is_control() => shown.extend(letter.escape_unicode()),
            _ => shown.push(letter),
        }
    }
    shown
}

/// Escapes one line of prose. Code spans stay, and URLs become links.
fn escape(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len() + 8);
    // What opens a block when it starts a line: a heading, a rule, a list or a table.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let (number, mut rest) = line.split_at(digits);
    escaped.push_str(number);
    let openers = if digits == 0 { "#+-=:" } else { ".)" };
    if rest.starts_with(|letter| openers.contains(letter))
        && (digits == 0 || !rest[1..].starts_with(|c| c != ' '))
    {
        escaped.push('\\');
    }
    loop {
        // Most text is plain, and is copied in runs.
        let is_special = |byte: u8| byte == b'h' || is_markup(byte.into());
        let plain = rest.bytes().position(is_special).unwrap_or(rest.len());
        escaped.push_str(&rest[..plain]);
        rest = &rest[plain..];
        let Some(letter) = rest.chars().next() else {
            return escaped;
        };
        if let Some(span) = code_span(rest).filter(|_| !escaped.ends_with('`')) {
            escaped.push_str(span);
            rest = &rest[span.len()..];
            continue;
        }
        if let Some(url) = url(rest) {
            escaped.extend(["<", url, ">"]);
            rest = &rest[url.len()..];
            continue;
        }
        match letter {
            '_' if escaped.ends_with(char::is_alphanumeric)
                && rest[1..].starts_with(char::is_alphanumeric) =>
            {
                escaped.push(letter);
            }
            _ if is_markup(letter) => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
        rest = &rest[letter.len_utf8()..];
    }
}

/// Whether Markdown gives a character a meaning in the middle of a line.
fn is_markup(letter: char) -> bool {
    matches!(
        letter,
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&'
    )
}

fn code_span(text: &str) -> Option<&str> {
    let length = text
        .strip_prefix('`')?
        .find('`')
        .filter(|length| *length > 0)?;
    let (span, after) = text.split_at(length + 2);
    (!after.starts_with('`')).then_some(span)
}

fn url(text: &str) -> Option<&str> {
    text.strip_prefix("http://")
        .or_else(|| text.strip_prefix("https://"))?;
    let ends = |letter: char| letter.is_whitespace() || "<>\"`[]".contains(letter);
    let url = text.split(ends).next()?;
    Some(url.trim_end_matches(['.', ',', ';', ':', ')', '\'']))
}

#[cfg(test)]
mod tests {
    use super::markdown;

    #[test]
    fn markup_is_escaped_and_code_spans_and_urls_stay() {
        let lines = markdown("A <tag>, [link] and `a[0]`: see https://example.com/a_b.");
        assert_eq!(
            lines,
            [r"A \<tag\>, \[link\] and `a[0]`: see <https://example.com/a_b>."]
        );
    }

    #[test]
    fn nothing_becomes_a_doctest() {
        let lines = markdown("Like so:\n\n    indented\n~~~\n```rust\nleft open");
        assert_eq!(
            lines,
            [
                "Like so:",
                "",
                "indented",
                r"\~\~\~",
                "```text",
                "left open",
                "```"
            ]
        );
    }

    #[test]
    fn list_items_keep_their_continuations() {
        let lines = markdown("* one\nmore\n1. two\n\n# three\u{202e}");
        assert_eq!(
            lines,
            ["- one", "  more", r"  1\. two", "", r"\# three\\u{202e}"]
        );
    }
}

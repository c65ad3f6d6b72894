//! Rust identifiers from a document's words, which may be any text.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use sha2::{Digest, Sha256};

use crate::model::Origin;

const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The only plurals of initialisms that `k8s-openapi` keeps whole.
const WHOLE_PLURALS: &[&str] = &[
    "clusterIPs",
    "externalIPs",
    "hostIPs",
    "nonResourceURLs",
    "podCIDRs",
    "podIPs",
    "serverAddressByClientCIDRs",
    "targetWWNs",
];

/// Modules become file names, which have a limit.
const MAX_LENGTH: usize = 120;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Case {
    Snake,
    Camel,
}

/// A word of a document, and the identifier that it gets unless another word has it.
pub(super) struct NameRequest {
    word: String,
    wanted: String,
    /// Of two requests for one identifier, that with the lower rank gets it.
    rank: u8,
}

impl NameRequest {
    pub fn new(word: &str, wanted: String) -> Self {
        let word = word.to_owned();
        Self {
            word,
            wanted,
            rank: 0,
        }
    }

    /// The same request, but one that loses to any other.
    pub fn low_priority(self) -> Self {
        Self { rank: 1, ..self }
    }
}

/// An identifier that this module made. Any other text may not be one.
pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

pub(super) fn idents(names: &[String]) -> Vec<Ident> {
    names.iter().map(|name| ident(name)).collect()
}

/// The name of a field. For Kubernetes' own it is the one that `k8s-openapi` has.
pub(super) fn field(word: &str, origin: Origin) -> String {
    let is_plain =
        word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_ascii_alphanumeric());
    match word {
        "$ref" if origin == Origin::Kubernetes => "ref_path".to_owned(),
        _ if origin == Origin::Kubernetes && is_plain && !WHOLE_PLURALS.contains(&word) => {
            legal(split_at_capitals(word), Case::Snake)
        }
        _ => snake(word),
    }
}

pub(super) fn snake(word: &str) -> String {
    legal(plain(word).to_snake_case(), Case::Snake)
}

pub(super) fn camel(word: &str) -> String {
    legal(plain(word).to_upper_camel_case(), Case::Camel)
}

/// The name of a type, spelt as the document has it if Rust can.
pub(super) fn type_name(word: &str) -> String {
    let is_camel = word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric());
    if is_camel {
        legal(word.to_owned(), Case::Camel)
    } else {
        camel(word)
    }
}

/// The name of the type in the field `step` of the type `stem`.
pub(super) fn joined(stem: &str, step: &str) -> String {
    let (stem, step) = (type_name(stem), plain(step).to_upper_camel_case());
    legal(format!("{}{step}", stem.trim_end_matches('_')), Case::Camel)
}

/// One identifier for each request, all different and none of them reserved.
///
/// A request whose identifier is taken gets a suffix. That depends on its own word alone, so that
/// adding a word renames as little as possible.
pub(super) fn unique(
    requests: impl IntoIterator<Item = NameRequest>,
    case: Case,
    reserved: &[&str],
) -> Vec<String> {
    let requests = Vec::from_iter(requests);
    let mut order: Vec<(usize, &NameRequest)> = requests.iter().enumerate().collect();
    order
        .sort_by_key(|(_, request)| (request.rank, spelling(&request.word, case).0, &request.word));
    let mut taken: BTreeSet<String> = reserved.iter().map(|name| (*name).to_owned()).collect();
    let mut names: BTreeMap<usize, String> = BTreeMap::new();
    for (index, request) in &order {
        if taken.insert(request.wanted.clone()) {
            names.insert(*index, request.wanted.clone());
        }
    }
    for (index, request) in &order {
        let mut suffix = spelling(&request.word, case).1.to_owned();
        let mut digest = Sha256::digest(&request.word);
        while !names.contains_key(index) {
            let stem = request.wanted.trim_end_matches('_');
            let name = match case {
                Case::Snake => format!("{stem}_{suffix}"),
                Case::Camel => format!("{stem}{}", suffix.to_upper_camel_case()),
            };
            if taken.insert(name.clone()) {
                names.insert(*index, name);
            }
            suffix = digest
                .iter()
                .take(3)
                .fold("x".to_owned(), |text, byte| format!("{text}{byte:02x}"));
            digest = Sha256::digest(digest);
        }
    }
    names.into_values().collect()
}

/// As [`unique`], for the names of modules or functions.
pub(super) fn unique_snake<'a>(
    words: impl Iterator<Item = &'a str>,
    reserved: &[&str],
) -> Vec<String> {
    let requests = words.map(|word| NameRequest::new(word, snake(word)));
    unique(requests, Case::Snake, reserved)
}

/// The rank of a word's spelling, lowest for the usual one, and the suffix that names the spelling.
fn spelling(word: &str, case: Case) -> (u8, &'static str) {
    let has = |test: fn(&char) -> bool| word.chars().any(|letter| test(&letter));
    let is_capitalised = word.starts_with(|letter: char| letter.is_ascii_uppercase());
    match () {
        () if word.contains('_') => (4, "snake"),
        () if word.contains('-') => (5, "kebab"),
        () if has(|letter| !letter.is_ascii_alphanumeric()) => (6, "marked"),
        () if is_capitalised && !has(char::is_ascii_lowercase) => (3, "upper"),
        () if is_capitalised => (if case == Case::Camel { 0 } else { 2 }, "pascal"),
        () if has(char::is_ascii_uppercase) => (1, "camel"),
        () => (1, "lower"),
    }
}

/// `_` goes before a capital that follows a non-capital, or that ends a run and precedes one.
fn split_at_capitals(word: &str) -> String {
    let letters: Vec<char> = word.chars().collect();
    let is_capital = |index: usize| letters.get(index).map(char::is_ascii_uppercase);
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).and_then(is_capital);
        let is_boundary =
            before == Some(false) || (before.is_some() && is_capital(index + 1) == Some(false));
        if letter.is_ascii_uppercase() && is_boundary {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// The word in ASCII, with plurals such as `IPs` as one word, and spelt out if it is all symbols.
fn plain(word: &str) -> String {
    if !word.contains(|letter: char| letter.is_ascii_alphanumeric()) {
        return word.chars().map(symbol).collect::<Vec<_>>().join(" ");
    }
    let mut letters: Vec<char> = word
        .chars()
        .map(|c| if c.is_ascii() { c } else { ' ' })
        .collect();
    for end in 2..letters.len() {
        let ends_word = letters
            .get(end + 1)
            .is_none_or(|next| !next.is_ascii_lowercase());
        let (before, rest) = letters.split_at_mut(end);
        if rest.first() == Some(&'s') && ends_word {
            let capitals = before
                .iter()
                .rev()
                .take_while(|letter| letter.is_ascii_uppercase());
            let run = capitals.count();
            before
                .iter_mut()
                .rev()
                .take(run.saturating_sub(1))
                .for_each(char::make_ascii_lowercase);
        }
    }
    letters.into_iter().collect()
}

fn symbol(letter: char) -> String {
    let name = match letter {
        '!' => "not",
        '*' => "star",
        '+' => "plus",
        '-' => "minus",
        '.' => "dot",
        '/' => "slash",
        '<' => "less",
        '=' => "equal",
        '>' => "greater",
        '_' => "underscore",
        '~' => "tilde",
        _ => return format!("u{:x}", u32::from(letter)),
    };
    name.to_owned()
}

fn legal(mut name: String, case: Case) -> String {
    name.truncate(MAX_LENGTH);
    let (empty, before_digit) = match case {
        Case::Camel => ("Empty", "N"),
        Case::Snake => ("empty", "n"),
    };
    match name.chars().next() {
        None => empty.to_owned(),
        Some(first) if first.is_ascii_digit() => format!("{before_digit}{name}"),
        Some(_) if KEYWORDS.contains(&name.as_str()) => format!("{name}_"),
        Some(_) => name,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn built_in_fields_are_named_as_in_the_original() {
        let expected = [
            ("$ref", "ref_path"),
            ("$schema", "schema"),
            ("continue", "continue_"),
            ("x-kubernetes-list-type", "x_kubernetes_list_type"),
            ("Port", "port"),
            ("podCIDRs", "pod_cidrs"),
            ("nonResourceURLs", "non_resource_urls"),
            ("hostIPC", "host_ipc"),
            ("openAPIV3Schema", "open_api_v3_schema"),
            ("fieldsV1", "fields_v1"),
            ("stubPKCS10Request", "stub_pkc_s10_request"),
        ];
        for (word, name) in expected {
            assert_eq!(field(word, Origin::Kubernetes), name);
        }
    }

    #[test]
    fn the_usual_spelling_keeps_the_plain_name() {
        let request = |word: &str| NameRequest::new(word, camel(word));
        let requests = ["keep", "KEEP", "Keep", "", "=~"].map(request);
        let names = unique(requests, Case::Camel, &[]);
        assert_eq!(
            names,
            ["KeepLower", "KeepUpper", "Keep", "Empty", "EqualTilde"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_words_get_distinct_identifiers(words in prop::collection::vec("[aA_sS1é$ -]{0,4}|\\PC{0,6}|self|Self", 0..12)) {
            type Namer = fn(&str) -> String;
            let namers: [(Case, Namer); 3] =
                [(Case::Snake, |word| field(word, Origin::Kubernetes)), (Case::Camel, type_name), (Case::Snake, snake)];
            for (case, namer) in namers {
                let request = |word: &String| NameRequest::new(word, namer(word));
                let names = unique(words.iter().map(request), case, &[]);
                prop_assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), words.len());
                for name in names {
                    prop_assert!(syn::parse_str::<Ident>(&name).is_ok(), "{}", name);
                }
            }
        }
    }
}

//! The markers that are read, and what to write in place of the others. Start at [`find`].

use alloc::{format, string::String};

use crate::schema::{EMBEDDED, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, Type, VALIDATIONS};

/// What follows a marker's name, and so what is done with it.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    Number,
    Count,
    /// Nothing, `true` or `false`.
    Flag,
    Text,
    /// A value of the field's type, in controller-gen's syntax.
    Value,
    /// A list of such values.
    Values,
    Json,
    Rule,
    /// Field names, of which a number must be set that passes this CEL comparison. With it, the
    /// start of the rule's message.
    Fields(&'static str, &'static str),
    /// Nothing. Whether the field is required.
    Presence(bool),
    Immutable,
}

/// A marker's prefix and name, its argument, the keyword that it sets, and the type that it needs.
/// `+k8s:` may stand for the prefix, with the name in camel case.
pub(super) struct Marker(
    pub &'static str,
    pub &'static str,
    pub Argument,
    pub &'static str,
    pub Option<Type>,
);

const KUBEBUILDER: &str = "kubebuilder:";
pub(super) const VALIDATION: &str = "kubebuilder:validation:";

#[rustfmt::skip]
static MARKERS: &[Marker] = {
    use Argument::*;
    let [number, string] = [Some(Type::Number), Some(Type::String)];
    let [list, object] = [Some(Type::Array), Some(Type::Object)];
    &[
        Marker("", "listType", Text, LIST_TYPE, None),
        Marker("", "listMapKey", Text, LIST_KEYS, None),
        Marker("", "mapType", Text, MAP_TYPE, None),
        Marker("", "structType", Text, MAP_TYPE, None),
        Marker("", "optional", Presence(false), "", None),
        Marker("", "required", Presence(true), "", None),
        Marker("", "nullable", Flag, "nullable", None),
        Marker("", "default", Json, "default", None),
        Marker("k8s:", "immutable", Immutable, "", None),
        Marker(KUBEBUILDER, "default", Value, "default", None),
        Marker(KUBEBUILDER, "pruning:PreserveUnknownFields", Flag, PRESERVE, None),
        Marker(VALIDATION, "Optional", Presence(false), "", None),
        Marker(VALIDATION, "Required", Presence(true), "", None),
        Marker(VALIDATION, "Minimum", Number, "minimum", number),
        Marker(VALIDATION, "Maximum", Number, "maximum", number),
        Marker(VALIDATION, "ExclusiveMinimum", Flag, "exclusiveMinimum", number),
        Marker(VALIDATION, "ExclusiveMaximum", Flag, "exclusiveMaximum", number),
        Marker(VALIDATION, "MultipleOf", Number, "multipleOf", number),
        Marker(VALIDATION, "MinLength", Count, "minLength", string),
        Marker(VALIDATION, "MaxLength", Count, "maxLength", string),
        Marker(VALIDATION, "Pattern", Text, "pattern", string),
        Marker(VALIDATION, "MinItems", Count, "minItems", list),
        Marker(VALIDATION, "MaxItems", Count, "maxItems", list),
        Marker(VALIDATION, "UniqueItems", Flag, "uniqueItems", list),
        Marker(VALIDATION, "MinProperties", Count, "minProperties", object),
        Marker(VALIDATION, "MaxProperties", Count, "maxProperties", object),
        Marker(VALIDATION, "Enum", Values, "enum", None),
        Marker(VALIDATION, "Format", Text, "format", None),
        Marker(VALIDATION, "XPreserveUnknownFields", Flag, PRESERVE, None),
        Marker(VALIDATION, "EmbeddedResource", Flag, EMBEDDED, object),
        Marker(VALIDATION, "XEmbeddedResource", Flag, EMBEDDED, object),
        Marker(VALIDATION, "XValidation", Rule, VALIDATIONS, None),
        Marker(VALIDATION, "AtMostOneOf", Fields("<= 1", "at most"), VALIDATIONS, object),
        Marker(VALIDATION, "ExactlyOneOf", Fields("== 1", "exactly"), VALIDATIONS, object),
        Marker(VALIDATION, "AtLeastOneOf", Fields(">= 1", "at least"), VALIDATIONS, object),
    ]
};

/// Markers that Rust says in another way, by how their name starts after its prefix.
#[rustfmt::skip]
static IN_RUST: &[(&str, &str)] = &[
    ("Type", "`#[schemars(with = \"...\")]`"),
    ("Schemaless", "the type `serde_json::Value`"),
    ("XIntOrString", "the type `IntOrString`"),
    ("example", "`#[schemars(example = ...)]`"),
    ("title", "`#[schemars(title = \"...\")]`"),
    ("externalDocs", "`#[schemars(extend(\"externalDocs\" = ...))]`"),
    ("object", "`#[derive(CustomResource)]`"),
    ("deepcopy-gen", "`#[derive(Clone)]`"),
    ("openapi-gen", "`#[derive(JsonSchema)]`"),
    ("resource", "`#[kube(plural, singular, shortname, category, namespaced)]`"),
    ("subresource:status", "`#[kube(status = \"...\")]`"),
    ("subresource:scale", "`#[kube(scale(...))]`"),
    ("printcolumn", "`#[kube(printcolumn = ...)]`"),
    ("selectablefield", "`#[kube(selectable = \"...\")]`"),
    ("metadata", "`#[kube(label(...), annotation(...))]`"),
    ("storageversion", "`#[kube(storage = true)]`"),
    ("unservedversion", "`#[kube(served = false)]`"),
    ("deprecatedversion", "`#[kube(deprecated)]`"),
    ("skip", "`#[schemars(skip)]`"),
    ("union", "an `enum`, or `+kubebuilder:validation:ExactlyOneOf`"),
];

/// The marker that `text`, a line without its `+`, starts with, and the rest of the line.
#[inline]
pub(super) fn find(text: &str) -> Option<(&'static Marker, &str)> {
    for marker @ &Marker(prefix, name, ..) in MARKERS {
        let (initial, tail) = name.split_at(1);
        let twin = format!("k8s:{}{tail}", initial.to_ascii_lowercase());
        let rest = text.strip_prefix(&format!("{prefix}{name}"));
        if let Some(rest) = rest.or(text.strip_prefix(&twin)).map(str::trim_start)
            && (rest.is_empty() || rest.starts_with(['=', ':']))
        {
            return Some((marker, rest));
        }
    }
    None
}

/// Whether `text`, a line without its `+`, is meant as a marker. Without a prefix, that is a known
/// name, or a slip of one such as `listMapKeys`.
#[inline]
pub(super) fn is_meant_as_marker(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    text.starts_with(KUBEBUILDER)
        || text.starts_with("k8s:")
        || matches!(find(text), Some((_, rest)) if !rest.starts_with(':'))
        || ["listtype", "listmapkey", "maptype", "structtype"]
            .iter()
            .any(|it| lower.starts_with(it))
}

impl Marker {
    /// How to write it.
    #[inline]
    pub(super) fn usage(&self) -> String {
        let argument = match self.2 {
            Argument::Number => "=<number>",
            Argument::Count => "=<count>",
            Argument::Text | Argument::Value => "=<value>",
            Argument::Values => "=<value>;<value>",
            Argument::Json => "=<JSON>",
            Argument::Rule => ":rule=\"<CEL>\",message=\"<text>\"",
            Argument::Fields(..) => "=<field>;<field>",
            Argument::Flag | Argument::Presence(_) | Argument::Immutable => "",
        };
        format!("write `+{}{}{argument}`", self.0, self.1)
    }
}

/// What to write in place of `text`, which [`find`] does not know.
#[inline]
pub(super) fn suggest(mut text: &str) -> String {
    for prefix in [VALIDATION, KUBEBUILDER, "k8s:"] {
        text = text.strip_prefix(prefix).unwrap_or(text);
    }
    for (name, rust) in IN_RUST {
        if text.starts_with(name) {
            return format!("in Rust, use {rust}");
        }
    }
    let mut hint = "remove it, or say it with `+kubebuilder:validation:XValidation`".into();
    let mut best = 50;
    for marker in MARKERS {
        for part in text.split('=').next().unwrap_or(text).split(':') {
            let percent = likeness(marker.1.as_bytes(), part.as_bytes());
            if percent >= best {
                (best, hint) = (percent, marker.usage());
            }
        }
    }
    hint
}

/// How much of their start and their end two names share, in percent. A slip changes neither.
#[inline]
fn likeness(a: &[u8], b: &[u8]) -> usize {
    let (mut start, mut end, shorter) = (0, 0, a.len().min(b.len()));
    while start < shorter && a[start].eq_ignore_ascii_case(&b[start]) {
        start += 1;
    }
    while end < shorter && a[a.len() - 1 - end].eq_ignore_ascii_case(&b[b.len() - 1 - end]) {
        end += 1;
    }
    100 * (start + end) / a.len().max(b.len())
}

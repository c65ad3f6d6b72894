//! One difference between two models.

use serde::Serialize;

/// Something that was added (no `from`), removed (no `to`) or changed.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Change {
    /// A group-version, or a definition and then the path of a field.
    pub subject: String,
    pub aspect: Aspect,
    pub from: Option<String>,
    pub to: Option<String>,
    /// In order of gravity. With none, the change is harmless.
    #[serde(skip)]
    pub impacts: Vec<Impact>,
}

/// What a change can break.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Impact {
    /// Rust code that names the subject stops compiling.
    Source,
    /// Apply or patch merges it in another way.
    Merge,
    /// An object that was valid may be refused, or lose a field.
    Stored,
}

/// What about the subject has changed.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    GroupVersion,
    Kind,
    Plural,
    Scope,
    Subresource,
    /// Whether a CRD's version is served, stored or deprecated.
    Serving,
    Type,
    Field,
    Variant,
    Required,
    Nullable,
    ListType,
    MapKeys,
    MapType,
    PatchStrategy,
    UnknownFields,
    EnumValue,
    Rule,
    /// Any other keyword of a schema, such as `default` or `maximum`.
    #[serde(untagged)]
    Keyword(String),
}

impl Change {
    pub fn is_harmless(&self) -> bool {
        self.impacts.is_empty()
    }

    pub(super) fn gravest(&self) -> Option<Impact> {
        self.impacts.first().copied()
    }
}

impl Impact {
    pub const ALL: [Self; 3] = [Self::Source, Self::Merge, Self::Stored];
}

impl Aspect {
    /// The words for it in a sentence.
    pub(super) fn words(&self) -> &str {
        match self {
            Self::GroupVersion => "group-version",
            Self::Kind => "kind",
            Self::Plural => "plural",
            Self::Scope => "scope",
            Self::Subresource => "subresource",
            Self::Serving => "version",
            Self::Type => "type",
            Self::Field => "field",
            Self::Variant => "variant",
            Self::Required => "required-ness",
            Self::Nullable => "nullability",
            Self::ListType => "list type",
            Self::MapKeys => "map keys",
            Self::MapType => "map type",
            Self::PatchStrategy => "patch strategy",
            Self::UnknownFields => "unknown fields",
            Self::EnumValue => "enum value",
            Self::Rule => "rule",
            Self::Keyword(keyword) => keyword,
        }
    }
}

/// The place that is being compared.
#[derive(Clone)]
pub(super) struct Site {
    pub path: String,
    /// Whether the Rust type here is made from this schema. Inside a reused built-in type it is not.
    pub shapes_rust: bool,
    /// Whether it is a field that the new side requires.
    pub is_required: bool,
}

impl Site {
    pub fn of(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            shapes_rust: true,
            is_required: false,
        }
    }

    /// `step` is `.name`, `[*]` or `.*`.
    pub fn then(&self, step: &str) -> Self {
        Self {
            path: format!("{}{step}", self.path),
            is_required: false,
            ..*self
        }
    }
}

impl super::Comparison<'_> {
    /// Records a change, unless the two sides are equal. Of `impacts`, those marked true apply.
    pub(super) fn note(
        &mut self,
        site: &Site,
        aspect: Aspect,
        [from, to]: [Option<String>; 2],
        impacts: &[(Impact, bool)],
    ) {
        if from == to {
            return;
        }
        let applies = |impact: &Impact| {
            impacts.contains(&(*impact, true)) && (site.shapes_rust || *impact != Impact::Source)
        };
        let impacts = Impact::ALL.into_iter().filter(applies).collect();
        self.changes.push(Change {
            subject: site.path.clone(),
            aspect,
            from,
            to,
            impacts,
        });
    }
}

pub(super) fn added(what: impl Into<String>) -> [Option<String>; 2] {
    [None, Some(what.into())]
}

pub(super) fn removed(what: impl Into<String>) -> [Option<String>; 2] {
    [Some(what.into()), None]
}

/// Both sides of something that is on or off.
pub(super) fn switched(sides: [bool; 2], on: &str, off: &str) -> [Option<String>; 2] {
    sides.map(|is_on| Some(if is_on { on } else { off }.to_owned()))
}

/// Both sides, put into words by one function.
pub(super) fn both<T, S: Into<String>>(
    old: T,
    new: T,
    words: impl Fn(T) -> S,
) -> [Option<String>; 2] {
    [old, new].map(|side| Some(words(side).into()))
}

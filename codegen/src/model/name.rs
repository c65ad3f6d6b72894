//! The names of types, in the words of their document.

use serde::Serialize;

/// The parts from which a type's module and identifier are made.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq, Serialize)]
pub struct Name {
    /// Such as `api`, `core`, `v1`.
    pub namespace: Vec<String>,
    /// The last part of a definition's name, or a CRD's kind.
    pub stem: String,
    /// The fields from that definition down to a type without a name of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// Whether the last of those fields is a list or map of this type.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_element: bool,
}

impl Name {
    /// The name of a definition or a kind.
    pub fn new(namespace: Vec<String>, stem: String) -> Self {
        Self {
            namespace,
            stem,
            ..Self::default()
        }
    }

    /// The name of the unnamed type in this one's field.
    pub fn child(&self, step: &str) -> Self {
        let mut child = self.clone();
        child.steps.push(step.to_owned());
        child.is_element = false;
        child
    }

    /// The name of the items or values of the list or map that has this name.
    pub fn element(&self) -> Self {
        Self {
            is_element: true,
            ..self.clone()
        }
    }

    /// What one value of the type is called: its field's name, in the singular for an element.
    pub fn noun(&self) -> String {
        match self.steps.last() {
            Some(field) if self.is_element => singular(field),
            Some(field) => field.clone(),
            None => self.stem.clone(),
        }
    }
}

/// A field's name with its last word in the singular.
///
/// The rules are fixed here, and are not a library's, because a change to them renames users' types.
fn singular(field: &str) -> String {
    // Words that only look like plurals. Those that end in `ss`, `us` or `is` need no entry.
    const UNCHANGED: &str = "aks alias aws cors dns ecs eks gcs https jks jwks k8s kms kubernetes \
                             nats news nfs os postgres qos rds series sns sqs tls";
    // The first ending that matches is replaced.
    const ENDINGS: [(&str, &str); 24] = [
        ("aliases", "alias"),
        ("analyses", "analysis"),
        ("apis", "api"),
        ("buses", "bus"),
        ("caches", "cache"),
        ("children", "child"),
        ("cookies", "cookie"),
        ("indices", "index"),
        ("menus", "menu"),
        ("movies", "movie"),
        ("pus", "pu"),
        ("skus", "sku"),
        ("statuses", "status"),
        ("uris", "uri"),
        ("mojis", "moji"),
        ("ies", "y"),
        ("sses", "ss"),
        ("shes", "sh"),
        ("ches", "ch"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("is", "is"),
        ("s", ""),
    ];
    let start = field.rfind(|letter: char| letter.is_ascii_uppercase() || "_-. ".contains(letter));
    let (before, word) = field.split_at(start.unwrap_or(0));
    let lower = word.to_ascii_lowercase();
    let bare = lower.trim_start_matches(['_', '-', '.', ' ']);
    // A capital `S` ends an initialism, such as `TLS`, and a lone `s` is no word.
    if word.ends_with('S') || bare.len() < 2 || UNCHANGED.split(' ').any(|it| it == bare) {
        return field.to_owned();
    }
    // The plural of an initialism, such as `IPs` or `CPUs`.
    if bare.len() == 2 && word.starts_with(|letter: char| letter.is_ascii_uppercase()) {
        return field.strip_suffix('s').unwrap_or(field).to_owned();
    }
    let Some((ending, replacement)) = ENDINGS.iter().find(|(it, _)| lower.ends_with(it)) else {
        return field.to_owned();
    };
    // The letters that the two endings share keep their case.
    let shared = ending.bytes().zip(replacement.bytes());
    let shared = shared.take_while(|(old, new)| old == new).count();
    let kept = &word[..word.len() - ending.len() + shared];
    format!("{before}{kept}{}", &replacement[shared..])
}

#[cfg(test)]
mod tests {
    use super::singular;

    #[test]
    fn the_last_word_becomes_singular() {
        let pairs = "parentRefs parentRef, rules rule, matches match, hostAliases hostAlias, \
                     addresses address, policies policy, containerStatuses containerStatus, \
                     podIPs podIP, redirect_uris redirect_uri, caches cache, responses response, \
                     indices index, prefixes prefix, gpus gpu, Children Child, émojis émoji, \
                     tls tls, serverTLS serverTLS, egress egress, status status, env env, s s";
        for (plural, expected) in pairs.split(", ").filter_map(|pair| pair.split_once(' ')) {
            assert_eq!(singular(plural), expected);
        }
    }
}

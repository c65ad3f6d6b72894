//! Stands in for a cluster: it has a release, CRDs and old objects, and judges one manifest at a time.

use std::{
    collections::{BTreeMap, HashMap},
    sync::OnceLock,
};

use kubesmith_validate::{Pointer, Problem, Refusal, Release, Validator, closest};
use serde_json::Value;

use super::{Options, Outcome, Verdict, built_in::BuiltIn, problem_at};
use crate::{
    check,
    diagnostic::Diagnostics,
    input::{self, Document, Source},
    model::TypeMeta,
};

pub(super) struct Server<'a> {
    options: &'a Options<'a>,
    release: Release,
    /// Loaded for the first object that is no custom resource.
    built_in: OnceLock<Result<BuiltIn, Diagnostics>>,
    /// By group and kind.
    crds: BTreeMap<(String, String), Crd>,
    /// As JSON text, which is a tenth of the size. The key is group, kind, namespace and name.
    old: HashMap<[String; 4], String>,
}

struct Crd {
    document: Document,
    /// From `--crd`, so that it gets no verdict of its own.
    is_given_apart: bool,
    /// Made for the first object of its kind.
    validator: OnceLock<Result<Validator, Refusal>>,
}

impl<'a> Server<'a> {
    pub fn start(options: &'a Options<'a>) -> Result<Self, Diagnostics> {
        let (version, built_in) = match &options.source {
            Source::Release(release) => (Some(release.version), OnceLock::new()),
            source => {
                let spec = source.load()?;
                (spec.version, OnceLock::from(Ok(BuiltIn::new(&spec)?)))
            }
        };
        let release = version.map_or_else(Release::default, |it| Release::v1(it.minor()));
        let mut server = Self {
            options,
            release,
            built_in,
            crds: BTreeMap::new(),
            old: HashMap::new(),
        };
        for crd in input::crds(options.crds)? {
            server.install(crd, true)?;
        }
        Ok(server)
    }

    /// A CRD among the manifests replaces one that was given apart. Two from one source must agree.
    pub fn install(&mut self, document: Document, is_given_apart: bool) -> Result<(), Diagnostics> {
        let [group, kind] = ["/spec/group", "/spec/names/kind"]
            .map(|it| document.text_at(it).unwrap_or_default().to_owned());
        if let Some(earlier) = self.crds.get(&(group.clone(), kind.clone()))
            && earlier.is_given_apart == is_given_apart
            && !kind.is_empty()
            && earlier.document.value["spec"] != document.value["spec"]
        {
            let other = earlier.document.name();
            let cause = format!("{other} defines {kind} too, and differs");
            let at = Pointer::root().child("spec").child("names").child("kind");
            let problem = Problem::new(&at, cause, "give only one of the two CRDs");
            return Err(document.error(problem).into());
        }
        let crd = Crd {
            document,
            is_given_apart,
            validator: OnceLock::new(),
        };
        self.crds.insert((group, kind), crd);
        Ok(())
    }

    pub fn store(&mut self, old: Document) {
        if let Ok(type_meta) = type_of(&old.value)
            && let Some(key) = self.key(&type_meta, &old.value)
        {
            self.old.insert(key, old.value.to_string());
        }
    }

    /// `None` for an object that is no custom resource, or has no name.
    fn key(&self, TypeMeta { group, kind, .. }: &TypeMeta, object: &Value) -> Option<[String; 4]> {
        let crd = self.crds.get(&(group.clone(), kind.clone()))?;
        let namespace = match object["metadata"]["namespace"].as_str() {
            _ if crd.document.text_at("/spec/scope") == Some("Cluster") => "",
            None | Some("") => self.options.namespace,
            Some(namespace) => namespace,
        };
        Some([group, kind, namespace, object["metadata"]["name"].as_str()?].map(str::to_owned))
    }

    /// The old object that `object` would update.
    fn stored(&self, type_meta: &TypeMeta, object: &Value) -> Option<Value> {
        if self.old.is_empty() {
            return None;
        }
        serde_json::from_str(self.old.get(&self.key(type_meta, object)?)?).ok()
    }

    /// Takes the document's value. Fails only if the built-in types cannot be had.
    pub fn judge(&self, document: &mut Document) -> Result<Verdict, Diagnostics> {
        let text = |pointer: &str| document.text_at(pointer).map(str::to_owned);
        let mut verdict = Verdict {
            api_version: text("/apiVersion"),
            kind: text("/kind"),
            name: text("/metadata/name"),
            ..Verdict::default()
        };
        let unusable_crd = input::is_crd(document).then(|| input::crd_refusal(document));
        let mut object = document.value.take();
        let problems = match (unusable_crd, type_of(&object)) {
            (Some(Some(problem)), _) | (None, Err(problem)) => vec![problem],
            (Some(None), _) => {
                let findings = check::crd(&object, &self.built_in()?.model, self.release);
                verdict.warnings = findings.warnings;
                findings.errors
            }
            (None, Ok(wanted)) => {
                if let Some(crd) = self.crds.get(&(wanted.group.clone(), wanted.kind.clone())) {
                    let old = self.stored(&wanted, &object);
                    verdict.is_update = old.is_some();
                    verdict.outcome = crd.admit(object, old, self.release);
                    return Ok(verdict);
                }
                let release = self.release_name();
                match self.built_in()?.check(&wanted, &mut object, &release) {
                    Some(problems) => problems,
                    None if self.options.skips_unknown_kinds => return Ok(verdict),
                    None => vec![self.unknown_kind(&wanted)],
                }
            }
        };
        verdict.outcome = if problems.is_empty() {
            Outcome::Valid(object)
        } else {
            Outcome::Invalid(problems)
        };
        Ok(verdict)
    }

    /// The errors of the CRDs from `--crd` that an object needed.
    pub fn refused_crds(&self) -> Diagnostics {
        let given_apart = self.crds.values().filter(|crd| crd.is_given_apart);
        let refused =
            given_apart.filter_map(|crd| Some((crd, crd.validator.get()?.as_ref().err()?)));
        refused
            .flat_map(|(crd, refusal)| crd.document.errors(refusal.problems.clone()))
            .collect()
    }

    fn built_in(&self) -> Result<&BuiltIn, Diagnostics> {
        let load = || BuiltIn::new(&self.options.source.load()?);
        let loaded = self.built_in.get_or_init(load);
        loaded.as_ref().map_err(Diagnostics::clone)
    }

    fn release_name(&self) -> String {
        match &self.options.source {
            Source::Release(release) => format!("Kubernetes {}", release.version),
            Source::File(path) => path.display().to_string(),
            Source::Cluster { .. } => "the cluster".to_owned(),
        }
    }

    fn unknown_kind(&self, wanted: &TypeMeta) -> Problem {
        let of_group = self.crds.keys().filter(|(group, _)| *group == wanted.group);
        let (kind, api_version) = (&wanted.kind, wanted.api_version());
        let hint = match closest(kind, of_group.map(|(_, kind)| kind.as_str())) {
            Some(other) => format!("did you mean `{other}`? If not, give its CRD with `--crd`"),
            None => "give its CRD with `--crd`, or pass `--skip-unknown-kinds`".to_owned(),
        };
        let cause = format!("there is no schema for {kind} in `{api_version}`");
        problem_at("kind", cause, hint)
    }
}

impl Crd {
    fn admit(&self, object: Value, old: Option<Value>, release: Release) -> Outcome {
        let compile = || Validator::for_release(&self.document.value, release);
        let Ok(validator) = self.validator.get_or_init(compile) else {
            let cause = "the server refuses the CRD of this kind";
            let hint = format!("fix the errors in {} first", self.document.name());
            return Outcome::Invalid(vec![problem_at("kind", cause, hint)]);
        };
        match validator.admit(object, old) {
            Ok(stored) => Outcome::Valid(stored),
            Err(refusal) => Outcome::Invalid(refusal.problems),
        }
    }
}

fn type_of(object: &Value) -> Result<TypeMeta, Problem> {
    let text = |field: &str| {
        object[field].as_str().filter(|it| !it.is_empty()).ok_or_else(|| {
            // YAML reads such a comment as the start of a key.
            let mut keys = object.as_object().into_iter().flat_map(|members| members.keys());
            let hint = match keys.any(|key| key.starts_with("//")) {
                true => "neither JSON nor YAML has `//` comments",
                false => "a manifest starts with `apiVersion` and `kind`; leave other files, such as a chart's values, out",
            };
            problem_at(field, format!("the document has no `{field}`"), hint)
        })
    };
    let (api_version, kind) = (text("apiVersion")?, text("kind")?);
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    Ok(TypeMeta {
        group: group.to_owned(),
        version: version.to_owned(),
        kind: kind.to_owned(),
    })
}

//! Walks two versions of a type side by side.

use std::collections::BTreeMap;

use super::Impact::{Merge, Source, Stored};
use super::change::{Site, added, both, removed, switched};
use super::shapes::{self, Resolved};
use super::{Aspect, Comparison};
use crate::model::{Body, Field, MapType, Node, Presence, Representation, Shape, Struct, TypeDef};

impl<'a> Comparison<'a> {
    pub(super) fn definitions(&mut self, site: &Site, old: &'a TypeDef, new: &'a TypeDef) {
        if let (Body::Alias(old), Body::Alias(new)) = (&old.body, &new.body) {
            return self.elements(site, old, new);
        }
        let names = both(&old.body, &new.body, shapes::body_name);
        let is_stricter = !shapes::body_admits(&new.body, &old.body);
        self.retyped(site, names, is_stricter);
        self.map_types(site, [old.map_type, new.map_type], [None, None]);
        let bodies = [Some(&old.body), Some(&new.body)];
        self.constraints(site, &old.constraints, &new.constraints, bodies);
        self.bodies(site, old, new);
    }

    fn bodies(&mut self, site: &Site, old: &'a TypeDef, new: &'a TypeDef) {
        let built_in = |definition: &TypeDef| match &definition.representation {
            Representation::BuiltIn(id) => format!("the built-in {id}"),
            _ => "a type of its own".to_owned(),
        };
        match (&old.body, &new.body) {
            (Body::Struct(old_struct), Body::Struct(new_struct)) => {
                if site.shapes_rust {
                    self.retyped(site, both(old, new, built_in), false);
                }
                let is_reused = [old, new]
                    .iter()
                    .any(|it| matches!(it.representation, Representation::BuiltIn(_)));
                let inside = Site {
                    shapes_rust: site.shapes_rust && !is_reused,
                    ..site.clone()
                };
                self.structs(&inside, old_struct, new_struct);
            }
            (Body::Union(old), Body::Union(new)) => {
                for (name, pair) in pair_by_name(&old.variants, &new.variants, |it| &it.name) {
                    let site = site.then(&format!(".{name}"));
                    match pair {
                        [Some(old), Some(new)] => self.elements(&site, &old.node, &new.node),
                        [Some(_), None] => {
                            let impacts = [(Source, true), (Stored, true)];
                            self.note(&site, Aspect::Variant, removed(name), &impacts);
                        }
                        [None, _] => self.note(&site, Aspect::Variant, added(name), &[]),
                    }
                }
            }
            _ => {}
        }
    }

    fn structs(&mut self, site: &Site, old: &'a Struct, new: &'a Struct) {
        self.resources(site, old.resource.as_ref(), new.resource.as_ref());
        if let (Some(old), Some(new)) = (&old.extra, &new.extra) {
            self.elements(&site.then(".*"), old, new);
        }
        let (kept, keeps) = (old.extra.is_some(), new.extra.is_some());
        let states = switched([kept, keeps], "kept", "pruned");
        let impacts = [(Source, kept), (Stored, kept)];
        self.note(site, Aspect::UnknownFields, states, &impacts);

        for (name, [old, new]) in pair_by_name(&old.fields, &new.fields, |it| &it.name) {
            let site = site.then(&format!(".{name}"));
            match [
                old.filter(|_| self.old.serves(&site)),
                new.filter(|_| self.new.serves(&site)),
            ] {
                [Some(old), Some(new)] => self.fields(&site, old, new),
                [Some(old), None] => {
                    let impacts = [(Source, true), (Stored, self.new.is_crd() && !keeps)];
                    let what = self.old.resolve(&old.node).name();
                    self.note(&site, Aspect::Field, removed(what), &impacts);
                }
                [None, Some(new)] => {
                    // Where unknown fields were kept, an object may hold anything under this name.
                    let impacts = [(Stored, must_be_given(new) || kept)];
                    let required = if new.required { "required " } else { "" };
                    let what = format!("{required}{}", self.new.resolve(&new.node).name());
                    self.note(&site, Aspect::Field, added(what), &impacts);
                }
                [None, None] => {}
            }
        }
    }

    fn fields(&mut self, site: &Site, old: &'a Field, new: &'a Field) {
        let holders = both(old.presence, new.presence, |presence| match presence {
            Presence::Always => "T",
            Presence::Optional | Presence::Nullable => "Option<T>",
            Presence::OptionalNullable => "Option<Option<T>>",
        });
        if old.required != new.required {
            let states = switched([old.required, new.required], "required", "optional");
            let [was, is] = holders;
            let impacts = [(Source, was != is), (Stored, must_be_given(new))];
            self.note(site, Aspect::Required, states, &impacts);
        } else if site.shapes_rust {
            self.retyped(site, holders, false);
        }
        // In a document, a field is nullable because it is optional.
        if old.required == new.required || self.old.is_crd() {
            self.nullability(site, &old.node, &new.node, false);
        }
        let strategies = [old, new].map(|field| {
            let rule = field.patch.as_ref()?;
            Some(match &rule.merge_key {
                Some(key) => format!("{} by {key}", rule.strategy),
                None => rule.strategy.clone(),
            })
        });
        self.note(site, Aspect::PatchStrategy, strategies, &[(Merge, true)]);
        let site = Site {
            is_required: new.required,
            ..site.clone()
        };
        self.nodes(&site, &old.node, &new.node);
    }

    /// Compares the items of lists or the values of maps, which are an `Option` if nullable.
    fn elements(&mut self, site: &Site, old: &'a Node, new: &'a Node) {
        self.nullability(site, old, new, true);
        self.nodes(site, old, new);
    }

    fn nullability(&mut self, site: &Site, old: &Node, new: &Node, shapes_rust: bool) {
        let states = switched([old.nullable, new.nullable], "nullable", "not nullable");
        let impacts = [(Source, shapes_rust), (Stored, old.nullable)];
        self.note(site, Aspect::Nullable, states, &impacts);
    }

    fn nodes(&mut self, site: &Site, old: &'a Node, new: &'a Node) {
        let (was, is) = (self.old.resolve(old), self.new.resolve(new));
        match (&old.shape, &new.shape) {
            (Shape::List(old_item, old_kind), Shape::List(new_item, new_kind)) => {
                self.list_kinds(site, old_kind, new_kind);
                self.elements(&site.then("[*]"), old_item, new_item);
            }
            (Shape::Map(old), Shape::Map(new)) => self.elements(&site.then(".*"), old, new),
            _ => self.retyped(site, both(&was, &is, Resolved::name), !is.admits(&was)),
        }
        let parts = [was.part(), is.part()];
        let own = [
            old.map_type.or(was.part().and_then(|it| it.map_type)),
            new.map_type.or(is.part().and_then(|it| it.map_type)),
        ];
        let inherited = [&was, &is].map(|it| it.definition.and_then(|named| named.map_type));
        self.map_types(site, own, inherited);
        let bodies = parts.map(|part| part.map(|it| &it.body));
        self.constraints(site, &was.constraints(), &is.constraints(), bodies);
        if let [Some(old), Some(new)] = parts {
            self.bodies(site, old, new);
        }
    }

    /// Notes a change of the Rust type. `is_stricter` says whether it refuses a value that was fine.
    fn retyped(&mut self, site: &Site, names: [Option<String>; 2], is_stricter: bool) {
        let impacts = [(Source, true), (Stored, is_stricter)];
        self.note(site, Aspect::Type, names, &impacts);
    }

    /// `inherited` holds where a side states none.
    fn map_types(
        &mut self,
        site: &Site,
        stated: [Option<MapType>; 2],
        inherited: [Option<MapType>; 2],
    ) {
        let ([old, new], [old_type, new_type]) = (stated, inherited);
        let is_atomic = |map_type: Option<MapType>| map_type == Some(MapType::Atomic);
        let differs = is_atomic(old.or(old_type)) != is_atomic(new.or(new_type));
        let names = stated.map(|map_type| Some(map_type?.name().to_owned()));
        self.note(site, Aspect::MapType, names, &[(Merge, differs)]);
    }
}

fn must_be_given(field: &Field) -> bool {
    field.required && field.node.constraints.default.is_none()
}

fn pair_by_name<'a, T>(
    old: &'a [T],
    new: &'a [T],
    name: impl Fn(&'a T) -> &'a String,
) -> BTreeMap<&'a str, [Option<&'a T>; 2]> {
    let mut pairs: BTreeMap<&str, [Option<&T>; 2]> = BTreeMap::new();
    for item in old {
        pairs.entry(name(item)).or_default()[0] = Some(item);
    }
    for item in new {
        pairs.entry(name(item)).or_default()[1] = Some(item);
    }
    pairs
}

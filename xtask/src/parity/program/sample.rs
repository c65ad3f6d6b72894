//! Random objects for a descriptor. Values come from small pools, so that keys often meet.

use fastrand::Rng;
use ours::kubesmith::Descriptor;
use ours::kubesmith::descriptor::{Body, ListType, Shape};
use serde_json::{Map, Value, json};

/// Two objects: sometimes the same, and sometimes the same but for one field.
pub fn pair(descriptor: &Descriptor<'_>, rng: &mut Rng) -> [Value; 2] {
    let [first, mut second] = [(); 2].map(|()| Sampler { rng, budget: 150 }.named(descriptor, 0));
    match (rng.u8(..8), &first, &mut second) {
        (0, ..) => second = first.clone(),
        (1, Value::Object(first), Value::Object(second)) => {
            let kept = rng.choice(second.keys()).cloned();
            second.retain(|name, _| Some(name) == kept.as_ref());
            for (name, value) in first {
                second.entry(name).or_insert(value.clone());
            }
        }
        _ => {}
    }
    [first, second]
}

struct Sampler<'a> {
    rng: &'a mut Rng,
    /// How many more optional fields the deeper levels may have.
    budget: usize,
}

impl Sampler<'_> {
    fn named(&mut self, descriptor: &Descriptor<'_>, depth: u32) -> Value {
        match descriptor.body {
            Body::Struct => self.structure(descriptor, depth),
            Body::Plain(shape) => self.shape(shape, depth),
            _ => {
                let variant = descriptor.fields.get(self.rng.usize(..descriptor.fields.len()));
                self.shape(variant.unwrap().node.shape, depth)
            }
        }
    }

    fn structure(&mut self, descriptor: &Descriptor<'_>, depth: u32) -> Value {
        let mut members = Map::new();
        if let Some(meta) = descriptor.type_meta.filter(|_| self.rng.bool()) {
            members.insert("apiVersion".into(), json!(meta.api_version));
            members.insert("kind".into(), json!(meta.kind));
        }
        if self.rng.u8(..8) == 0 {
            members.insert("notAField".into(), json!([{ "a": null }]));
        }
        for field in descriptor.fields {
            let is_wanted = match field.required {
                true => self.rng.u8(..50) > 0,
                false => depth == 0 && self.rng.u8(..4) > 0 || self.budget > 0 && self.rng.u32(..=depth) == 0,
            };
            if is_wanted {
                self.budget = self.budget.saturating_sub(1);
                let value = match self.rng.u8(..40) {
                    0 => Value::Null,
                    _ => self.shape(field.node.shape, depth + 1),
                };
                members.insert(field.name.into(), value);
            }
        }
        Value::Object(members)
    }

    fn shape(&mut self, shape: Shape<'_>, depth: u32) -> Value {
        let pool = match shape {
            Shape::Bool => json!([true, false]),
            Shape::Int32 => json!([0, 1, -2, i32::MAX]),
            Shape::Int64 => json!([0, 1, i64::MIN]),
Shape::UInt64 => json!([0, 1, u64::MAX]),
            Shape::Number => json!([0, 1, 1.0, -2.5, 1e30]),
            Shape::String => json!(["a", "a", "b", "b", "c", "", "ö \"\\\n"]),
            Shape::Bytes => json!(["", "YQ==", "/+/+"]),
            Shape::Time | Shape::MicroTime => json!([
                "2025-03-04T05:06:07Z",
                "2025-03-04T00:06:07.999999999+02:00",
                "1969-12-31T23:59:59.5Z",
                "0001-01-01T00:00:00Z",
            ]),
            // No two have one value, because our quantities compare by value.
            Shape::Quantity => json!(["1", "500m", "1.5Gi", 3, 0.25, ""]),
            Shape::IntOrString => json!([0, 80, "80", "25%"]),
            Shape::Object | Shape::Any => {
                json!([{}, { "a": 1.0, "b": { "c": [2] } }, { "a": null, "b": { "d": { "e": null } } }, "a", [1]])
            }
            Shape::List(item, list_type) => {
                // Long lists are merged through an index.
                let count = if depth == 1 && self.rng.u8(..4) == 0 { 20 } else { self.rng.usize(..4) };
                return (0..count).map(|_| self.item(item.node().shape, list_type, depth)).collect();
            }
            Shape::Map(member) => {
                let names = ["a", "b", "c"].map(|name| self.rng.bool().then_some(name));
                let members = names.into_iter().flatten();
                return members.map(|name| (name, self.shape(member.node().shape, depth))).collect();
            }
            Shape::Named(descriptor) => return self.named(&descriptor, depth),
        };
        self.rng.choice(pool.as_array().unwrap()).unwrap().clone()
    }

    /// Stays clear of the two ways in which we match items differently on purpose: by the keys that
    /// the original ignores, and by a key's default.
    fn item(&mut self, shape: Shape<'_>, list_type: ListType<'_>, depth: u32) -> Value {
        let mut item = self.shape(shape, depth);
        for key in if let ListType::Map(keys) = list_type { keys } else { &[] } {
            match key.name {
                "protocol" => item[key.name] = self.rng.choice([json!("TCP"), Value::Null]).unwrap(),
                "whenUnsatisfiable" => item[key.name] = json!("DoNotSchedule"),
                _ if key.default.is_some() && item[key.name] == "" => item[key.name] = Value::Null,
                _ => {}
            }
        }
        item
    }
}

//! Builds JSON values from descriptors, in the form that the types write and their schemas accept.

use fastrand::Rng;
use kubesmith_runtime::Descriptor;
use kubesmith_runtime::descriptor::{Body, Field, ListType, Node, Shape, Storage};
use serde_json::{Map, Value, json};

/// A value with every field set and two items in every list and map. A type that holds itself does
/// so once.
pub fn full(descriptor: &Descriptor<'_>) -> Value {
    Sampler::new(&mut Rng::with_seed(0), true).named(descriptor)
}

/// A value with some optional fields set, and up to two items in each list and map.
pub fn random(descriptor: &Descriptor<'_>, rng: &mut Rng) -> Value {
    Sampler::new(rng, false).named(descriptor)
}

struct Sampler<'a> {
    rng: &'a mut Rng,
    is_full: bool,
    enclosing: Vec<String>,
    /// Makes every string and integer differ, so that no key or set member repeats.
    serial: i32,
}

impl<'a> Sampler<'a> {
    fn new(rng: &'a mut Rng, is_full: bool) -> Self {
        Self {
            rng,
            is_full,
            enclosing: Vec::new(),
            serial: 0,
        }
    }

    fn named(&mut self, descriptor: &Descriptor<'_>) -> Value {
        let is_repeat = self.enclosing.iter().any(|name| name == descriptor.name);
        self.enclosing.push(descriptor.name.to_owned());
        let value = match descriptor.body {
            Body::Struct => self.structure(descriptor, is_repeat),
            Body::Enum => json!(self.rng.choice(descriptor.wire_names)),
            Body::Union { .. } => match self
                .rng
                .choice(descriptor.fields.iter().collect::<Vec<_>>())
            {
                Some(variant) => self.shape(variant.node.shape),
                None => Value::Null,
            },
            Body::Plain(shape) => self.shape(shape),
        };
        self.enclosing.pop();
        value
    }

    fn structure(&mut self, descriptor: &Descriptor<'_>, is_repeat: bool) -> Value {
        let mut members = Map::new();
        if let Some(meta) = descriptor.type_meta {
            members.insert("apiVersion".to_owned(), json!(meta.api_version));
            members.insert("kind".to_owned(), json!(meta.kind));
        }
        for field in descriptor.fields {
            let is_wanted = !is_repeat && (self.is_full || self.rng.bool());
            if is_wanted || is_always_written(&field) {
                members.insert(field.name.to_owned(), self.shape(field.node.shape));
            }
        }
        if let Some(extra) = descriptor.extra.filter(|_| !is_repeat) {
            members.insert(self.text(), self.shape(extra.shape));
        }
        Value::Object(members)
    }

    fn shape(&mut self, shape: Shape<'_>) -> Value {
        self.serial += 1;
        let serial = self.serial;
        match shape {
            Shape::Bool => json!(self.is_full || self.rng.bool()),
            Shape::Int32 => json!(serial),
            Shape::Int64 | Shape::UInt64 => json!(i64::from(serial) << 24),
            Shape::Number => json!(f64::from(serial) + 0.5),
            Shape::String => json!(self.text()),
            Shape::Bytes => json!(self.rng.choice(["", "YQ==", "YWI=", "/+/+"])),
            Shape::Time => json!(format!("2025-03-04T05:06:{:02}Z", serial % 60)),
            Shape::MicroTime => json!(format!("2025-03-04T05:06:07.{:06}Z", serial % 999_999 + 1)),
            Shape::Quantity => json!(format!("{serial}{}", ["", "m", "Gi"][self.rng.usize(..3)])),
            Shape::IntOrString if self.rng.bool() => json!(serial),
            Shape::IntOrString => json!(self.text()),
            Shape::Object | Shape::Any => json!({ self.text(): { "list": [serial, "two"] } }),
            Shape::List(item, list_type) => (0..self.count())
                .map(|_| self.item(&item.node(), list_type))
                .collect(),
            Shape::Map(value) => {
                let members =
                    (0..self.count()).map(|_| (self.text(), self.shape(value.node().shape)));
                Value::Object(members.collect())
            }
            Shape::Named(descriptor) => self.named(&descriptor),
        }
    }

    /// An item has all its keys, as a server would add those that it lacks.
    fn item(&mut self, item: &Node<'_>, list_type: ListType<'_>) -> Value {
        let mut value = self.shape(item.shape);
        if let (ListType::Map(keys), Some(descriptor), Some(members)) =
            (list_type, item.descriptor(), value.as_object_mut())
        {
            for field in keys.iter().filter_map(|key| descriptor.field(key.name)) {
                members.insert(field.name.to_owned(), self.shape(field.node.shape));
            }
        }
        value
    }

    fn count(&mut self) -> usize {
        if self.is_full {
            2
        } else {
            self.rng.usize(..=2)
        }
    }

    fn text(&mut self) -> String {
        self.serial += 1;
        let awkward = if self.is_full {
            ""
        } else {
            ["", "", " \"ö\\\n"][self.rng.usize(..3)]
        };
        format!("text{}{awkward}", self.serial)
    }
}

fn is_always_written(field: &Field<'_>) -> bool {
    field.required || matches!(field.storage, Storage::Plain | Storage::Nullable)
}

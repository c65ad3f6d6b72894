//! Seeded random JSON, with few enough distinct values that two objects often overlap.

use k8s_openapi::kubesmith::descriptor::{Body, Key, ListType, Shape, Storage};
use serde_json::{Map, Value, json};

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.usize(..end)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// About half of the items, in any order.
    pub fn some(&mut self, mut items: Vec<Value>) -> Vec<Value> {
        self.0.shuffle(&mut items);
        items.retain(|_| self.0.bool());
        items
    }

    /// About half of the members of an object.
    pub fn some_members(&mut self, object: Value) -> Value {
        let mut members = object.as_object().unwrap().clone();
        members.retain(|_, _| self.0.bool());
        members.into()
    }

    /// A value that the shape's CRD schema accepts.
    pub fn value(&mut self, shape: Shape<'_>) -> Value {
        match shape {
            Shape::Bool => self.0.bool().into(),
            Shape::Int32 | Shape::Int64 | Shape::UInt64 | Shape::Number => self.below(3).into(),
            Shape::String => self.pick(&["a", "b", "c", "TCP"]).into(),
            Shape::Bytes => self.pick(&["YQ==", "Yg=="]).into(),
            Shape::Time => self
                .pick(&["2024-01-01T00:00:00Z", "2025-01-01T00:00:00Z"])
                .into(),
            Shape::MicroTime => "2024-01-01T00:00:00.000001Z".into(),
            Shape::Quantity => self.pick(&["1", "500m", "2Gi"]).into(),
            Shape::IntOrString => self.pick(&[json!(80), json!("80"), json!("http")]),
            Shape::Object | Shape::Any => self.some_members(json!({ "a": 1, "b": { "c": [2] } })),
            Shape::Map(member) => {
                let members = json!({ "a": self.value(member.node().shape), "b": self.value(member.node().shape) });
                self.some_members(members)
            }
            Shape::List(item, list_type) => {
                let mut items = Vec::new();
                for _ in 0..self.below(4) {
                    let item = self.value(item.node().shape);
                    let repeats = |other: &Value| match list_type {
                        ListType::Map(keys) => keys
                            .iter()
                            .all(|key| key_of(&item, key) == key_of(other, key)),
                        ListType::Set => item == *other,
                        ListType::Atomic | ListType::Unmarked => false,
                    };
                    if !items.iter().any(repeats) {
                        items.push(item);
                    }
                }
                items.into()
            }
            Shape::Named(descriptor) => {
                if let Body::Plain(shape) = descriptor.body {
                    return self.value(shape);
                }
                let mut members = Map::new();
                for field in descriptor.fields {
                    let odds = descriptor.fields.len().isqrt() + 1;
                    if field.storage == Storage::Plain || self.below(odds) == 0 {
                        let mut value = self.value(field.node.shape);
                        // A required struct that is empty counts as unset in a merge.
                        while field.storage == Storage::Plain && value == json!({}) {
                            value = self.value(field.node.shape);
                        }
                        members.insert(field.name.into(), value);
                    }
                }
                members.into()
            }
        }
    }

    /// A valid Deployment with fields that the server defaults, canonicalises or leaves out.
    pub fn deployment(&mut self, name: &str) -> Value {
        let mut containers = vec![self.container("app")];
        for name in ["proxy", "logs", "debug"] {
            if self.0.bool() {
                containers.insert(self.below(containers.len() + 1), self.container(name));
            }
        }
        let pod = json!({
            "hostPID": self.0.bool(),
            "securityContext": self.pick(&[json!({}), json!({ "runAsUser": 1 }), json!({ "fsGroup": 0 })]),
            "nodeSelector": self.some_members(json!({ "disk": "ssd", "zone": "a" })),
            "imagePullSecrets": self.some(vec![json!({ "name": "a" }), json!({ "name": "b" })]),
            "tolerations": self.some(vec![
                json!({ "key": "a", "operator": "Exists" }),
                json!({ "key": "a", "operator": "Exists", "effect": "NoExecute" }),
                json!({ "key": "a", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 0 }),
            ]),
            "volumes": self.some(vec![
                json!({ "name": "scratch", "emptyDir": {} }),
                json!({ "name": "token", "projected": { "sources": [{ "serviceAccountToken": { "path": "t" } }] } }),
            ]),
        });
        let mut pod = self.some_members(pod);
        pod["containers"] = containers.into();
        let spec = json!({ "replicas": self.below(3), "paused": self.0.bool(), "strategy": {} });
        let mut spec = self.some_members(spec);
        spec["selector"] = json!({ "matchLabels": { "app": "web" } });
        spec["template"] = json!({ "metadata": { "labels": { "app": "web" } }, "spec": pod });
        let metadata = json!({
            "labels": self.some_members(json!({ "a": "1", "b": "" })),
            "finalizers": self.some(vec![json!("a.io/a"), json!("a.io/b"), json!("a.io/c")]),
        });
        let mut metadata = self.some_members(metadata);
        metadata["name"] = name.into();
        json!({ "metadata": metadata, "spec": spec })
    }

    fn container(&mut self, name: &str) -> Value {
        let value = self.pick(&["", "1", "1000m"]);
        let limits = json!({ "cpu": self.pick(&["0.5", "500m", "1"]), "memory": "1024Mi" });
        let container = json!({
            "args": self.some(vec![json!("-a"), json!("-b")]),
            "resources": self.pick(&[json!({}), json!({ "limits": limits })]),
            "ports": self.some(vec![
                json!({ "containerPort": 53 }),
                json!({ "containerPort": 53, "protocol": "UDP" }),
                json!({ "containerPort": 80, "protocol": "TCP" }),
            ]),
            "env": self.some(vec![
                json!({ "name": "A", "value": value }),
                json!({ "name": "B", "valueFrom": { "fieldRef": { "fieldPath": "metadata.name" } } }),
                json!({ "name": "C", "valueFrom": { "resourceFieldRef": { "resource": "limits.cpu" } } }),
            ]),
        });
        let mut container = self.some_members(container);
        container["name"] = name.into();
        container["image"] = self.pick(&["web:1", "web:2"]).into();
        container
    }
}

fn key_of(item: &Value, key: &Key<'_>) -> Option<Value> {
    item.get(key.name)
        .cloned()
        .or(key.default.map(|default| default.to_json()))
}

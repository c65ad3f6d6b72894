//! Proves on a real server that a finished CRD stores unchanged whatever its Rust types write, and
//! refuses what they cannot read. Start at [`prove`].
//!
//! `cargo xtask vendoring` also compiles this file under each `kube`. So it uses only `kube`,
//! `k8s-openapi`, schemars and serde, and the feature `schemars08` says which schemars that is.

#![allow(
    unexpected_cfgs,
    dead_code,
    reason = "see above; some types only give a schema"
)]

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::net::Ipv4Addr;
use std::num::{NonZeroI32, NonZeroU8};
use std::time::Duration;

use k8s_openapi::api::core::v1::{EnvVar, ObjectReference};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::kubesmith;
use kube::{CustomResource, CustomResourceExt};
#[cfg(not(feature = "schemars08"))]
use schemars::Schema;
#[cfg(feature = "schemars08")]
use schemars::schema::Schema;
use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

macro_rules! types {
    ($($type:item)*) => {$(
        #[derive(Deserialize, JsonSchema, Serialize)]
        $type
    )*};
}

types! {
    #[derive(Eq, Ord, PartialEq, PartialOrd)]
    enum Tier { Gold, Silver }
    enum Speed {
        /// Quick.
        Fast,
        /// Careful.
        Slow,
    }
    #[derive(Eq, Ord, PartialEq, PartialOrd)]
    struct Part { name: String, count: Option<u8> }
    struct Probe { port: IntOrString, other: Option<IntOrString> }
    struct Unit;
    struct Pair(u8, String);
    #[serde(deny_unknown_fields)]
    struct Closed { size: u16 }
    struct Defaults {
        #[serde(default)]
        tier: Option<Tier>,
        #[serde(default = "seven")]
        size: u32,
        twice: Option<Option<bool>>,
    }
    struct Free { always: Value, maybe: Option<Value>, list: Vec<Value> }
    struct Tree { title: String, children: Vec<Tree>, next: Option<Box<Tree>> }
    struct Stamp(#[schemars(schema_with = "date_time")] Time);

    enum Source {
        /// Where it is.
        Url(String),
        Inline { text: String, tier: Option<Tier> },
    }
    enum External { Every, Nearest, Only(Vec<String>), Range(u8, u8), Sized { size: u32 } }
    #[serde(tag = "type")]
    enum Internal { Memory, Disk { path: String }, Bucket { name: String, tier: Tier }, Other(Part) }
    #[serde(tag = "type")]
    enum Clashing {
        Text { value: String },
        Count { value: u8 },
        Flag { value: bool },
        Many { value: Vec<i16> },
        Nested { value: Part },
        Ratio { value: f64 },
    }
    #[serde(tag = "type")]
    enum Defaulted {
        With {
            #[serde(default = "seven")]
            size: u32,
        },
        Without { name: String },
    }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Nothing, One(u32), Two(u8, u8), Named { name: String }, Inner(Internal) }
    #[serde(tag = "type")]
    enum Embedding { Variable(EnvVar), Variables { list: Vec<EnvVar> }, Target { to: ObjectReference } }
    #[serde(tag = "op")]
    enum Formula { Constant { value: i32 }, Not { of: Box<Formula> }, All { of: Vec<Formula> } }

    #[serde(untagged)]
    enum Scalars { Text(String), Count(u16), Flag(bool) }
    #[serde(untagged)]
    enum Numbers { Whole(i32), Fraction(f64) }
    #[serde(untagged)]
    enum CountOrTier { Count(u8), Tier(Tier) }
    #[serde(untagged)]
    enum ShortOrLong { Short(String), Long(Part) }
    #[serde(untagged)]
    enum OneOrMany { Nothing, One(Part), Many(Vec<Part>) }
    #[serde(untagged)]
    enum Structs { Path { path: String }, Port { port: u16 } }
    #[serde(untagged)]
    enum StructOrMap { Known(Part), Other(BTreeMap<String, Vec<u8>>) }
    #[serde(untagged)]
    enum NameOrLabels { Name { name: String }, Labels(BTreeMap<String, String>) }
    #[serde(untagged)]
    enum Sizes { Small { size: u8 }, Named { size: String } }

    struct WithValues { name: String, #[serde(flatten)] rest: BTreeMap<String, Value> }
    struct WithStruct { id: u8, #[serde(flatten)] part: Part }
    struct WithEnum { id: u8, #[serde(flatten)] source: Source }
    struct WithAll { #[serde(flatten)] store: Internal, #[serde(flatten)] rest: Map<String, Value> }

    /// +kubebuilder:pruning:PreserveUnknownFields
    #[serde(tag = "kind")]
    struct Unlisted { name: String, #[serde(skip_deserializing)] count: u8 }

    /// +kubebuilder:validation:AtMostOneOf=replicas;max-size
    struct Marked {
        /// The host's name.
        /// +kubebuilder:validation:Pattern=`^[a-z +.-]+$`
        /// +kubebuilder:validation:MaxLength=20
        /// +required
        host: String,
        /// +k8s:minimum=1
        /// +optional
        replicas: Option<i32>,
        /// +kubebuilder:validation:Enum=1;2
        #[serde(rename = "max-size")]
        max_size: Option<u8>,
        /// +listType=set
        /// +k8s:maxItems=2
        /// +kubebuilder:validation:items:MinLength=1
        aliases: Option<Vec<String>>,
        ports: Option<Vec<Option<IntOrString>>>,
    }
}

/// Defines the structs whose last field schemars 0.8 forgets, with an attribute on that field.
macro_rules! flattened {
    ($($with:tt)*) => {types! {
        struct WithTexts { name: String, #[serde(flatten)] $($with)* rest: BTreeMap<String, String> }
        struct WithEnums { #[serde(flatten)] source: Source, #[serde(flatten)] $($with)* store: Internal }
        struct WithOption { id: u8, #[serde(flatten)] $($with)* source: Option<Source> }
    }};
}

#[cfg(not(feature = "schemars08"))]
flattened!();
#[cfg(feature = "schemars08")]
flattened!(#[schemars(with = "BTreeMap<String, serde_json::Value>")]);

fn seven() -> u32 {
    7
}

/// The schema that schemars gives the times of chrono and jiff.
fn date_time(_: &mut SchemaGenerator) -> Schema {
    serde_json::from_value(json!({"type": "string", "format": "date-time"})).unwrap()
}

/// Each place in which a shape is tried.
#[derive(JsonSchema)]
struct Places<T> {
    plain: T,
    option: Option<T>,
    list: Vec<T>,
    map: BTreeMap<String, T>,
    options: Vec<Option<T>>,
}

// `T`, with `structural` on it. A doc comment here would hide the markers of `T`.
#[cfg(not(feature = "schemars08"))]
#[derive(JsonSchema)]
#[schemars(transform = kubesmith::structural)]
struct Repaired<T>(T);

#[cfg(feature = "schemars08")]
struct Repaired<T>(T);

// This is what `schema_with` does, which cannot name a generic parameter.
#[cfg(feature = "schemars08")]
impl<T: JsonSchema> JsonSchema for Repaired<T> {
    fn schema_name() -> String {
        format!("Repaired_{}", T::schema_name())
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        kubesmith::structural_schema::<T>(generator)
    }
}

/// How much the server refuses of what a shape cannot read.
#[derive(Clone, Copy, PartialEq)]
enum Refuses {
    All,
    /// All, if `structural` saw the shape before `kube` did.
    AllIfStructural,
    /// All, but schemars 0.8 cannot describe the shape, and has to be told that it is open.
    AllUnderSchemars1,
    /// A structural schema cannot say more than the listed values.
    Listed,
    /// Markers or a pattern refuse more than Rust does, so the samples are not varied.
    More,
}

struct Shape {
    name: &'static str,
    refuses: Refuses,
    /// What Rust writes after reading a value, if it can read it.
    rewrite: fn(&Value) -> Option<Value>,
    samples: Vec<Value>,
    refused: Vec<Value>,
}

fn rewrite<T: DeserializeOwned + Serialize>(value: &Value) -> Option<Value> {
    serde_json::to_value(T::deserialize(value).ok()?).ok()
}

/// A row is `name: Type, what is refused, [samples] [values to refuse];`.
macro_rules! shapes {
    (finish_is_enough { $($easy:tt)* } needs_structural { $($hard:tt)* }) => {
        shapes!(@struct EasyShapes, Same, $($easy)*);
        shapes!(@struct AllShapes, Same, $($easy)* $($hard)*);
        shapes!(@struct RepairedShapes, Repaired, $($easy)* $($hard)*);
        shapes!(@rows $($easy)* $($hard)*);
    };
    (@struct $struct:ident, $wrap:ident, $($name:ident: $type:ty, $_r:ident, $_s:tt $_b:tt;)*) => {
        #[derive(JsonSchema)]
        struct $struct { $($name: Option<Places<$wrap<$type>>>,)* }
    };
    (@rows $($name:ident: $type:ty, $refuses:ident, $samples:tt $refused:tt;)*) => {
        fn shapes() -> Vec<Shape> {
            let values = |text: &str| serde_json::from_str(text).expect(text);
            vec![$(Shape {
                name: stringify!($name),
                refuses: Refuses::$refuses,
                rewrite: rewrite::<$type>,
                samples: values(stringify!($samples)),
                refused: values(stringify!($refused)),
            }),*]
        }
    };
}

type Same<T> = T;

shapes! {
    finish_is_enough {
        byte: u8, All, [0, 255] [256, -1];
        short: i16, All, [-32768, 32767] [32768, -32769];
        int: i32, All, [-2147483648, 2147483647] [2147483648, -2147483649];
        unsigned: u32, All, [0, 4294967295] [4294967296];
        long: u64, All, [0, 9223372036854775807] [-1];
        wide: i128, All, [-9223372036854775807, 5] [0.5];
        positive: NonZeroU8, All, [1, 255] [0, 256];
        nonzero: NonZeroI32, All, [-1, 1] [0];
        float: f32, All, [0.5, 3] ["1"];
        letter: char, All, ["a", "é"] ["", "ab"];
        unit: (), All, [null] [{}, 1];
        unit_struct: Unit, All, [null] [{}];
        address: Ipv4Addr, All, ["10.0.0.1"] ["10.0.0", []];
        stamp: Stamp, All, ["2025-03-04T12:00:00Z"] ["noon", []];
        duration: Duration, All, [{"secs": 1, "nanos": 5}] [{"secs": 1}];
        probe: Probe, Listed, [{"port": 80}, {"port": "http", "other": 1}] [{"port": 2147483648}];
        port: IntOrString, Listed, [80, "http"] [true, 2147483648];
        quantity: Quantity, More, ["500m"] ["banana"];
        limits: BTreeMap<String, Option<Quantity>>, More, [{"cpu": "1", "memory": null}] [{"cpu": "a"}];
        steps: Vec<Quantity>, More, [["1", "2"]] [[null]];
        unlisted: Unlisted, Listed, [{"name": "a"}] [{}];
        tier: Tier, All, ["Gold", "Silver"] ["Tin"];
        speed: Speed, All, ["Fast", "Slow"] ["Warp"];
        closed: Closed, All, [{"size": 1}] [{}];
        defaults: Defaults, All, [{}, {"tier": "Gold", "size": 1, "twice": true}] [{"tier": "Tin"}];
        value: Value, All, [null, 1, "a", [{"a": null}], {"a": {"b": [1]}, "c": null}] [];
        values: BTreeMap<String, Value>, All, [{"a": {"b": 1}, "c": [{"d": 1}], "e": null}] [[]];
        tree: Tree, Listed,
            [{"title": "a", "children": [{"title": "b", "children": [{"title": "c", "children": []}]}],
              "next": {"title": "d", "children": []}}]
            [{"children": []}];
        array: [u8; 2], All, [[1, 2]] [[1], [1, 2, 3]];
        no_items: [u8; 0], All, [[]] [[1]];
        twins: (u8, u8), All, [[1, 1]] [[1], [1, 256]];
        pair: Pair, Listed, [[1, "a"]] [[1], [true, "a"], [256, "a"]];
        triple: (bool, Part, Option<Tier>), Listed, [[true, {"name": "a"}, null]] [[1, {}, null]];
        variables: (EnvVar, EnvVar), Listed, [[{"name": "a"}, {"name": "a"}]] [[]];
        by_number: BTreeMap<i8, Part>, Listed, [{"-1": {"name": "a"}}] [{"1": {}}];
        by_tier: BTreeMap<Tier, u8>, Listed, [{"Gold": 1}] [{"Gold": 256}];
        names: BTreeSet<String>, All, [["a", "b"]] [["a", "a"]];
        ports: HashSet<u16>, All, [[1]] [[1, 1], [65536]];
        parts: BTreeSet<Part>, All, [[{"name": "a"}, {"name": "b", "count": 1}]] [[{}]];
        maybe_tiers: BTreeSet<Option<Tier>>, All, [[null, "Gold"]] [["Tin"]];
        source: Source, All,
            [{"Url": "u"}, {"Inline": {"text": "t"}}]
            [{}, {"Url": "u", "Inline": {"text": "t"}}];
        result: Result<u8, String>, All, [{"Ok": 1}, {"Err": "e"}] [{"Ok": "e"}];
        scalars: Scalars, AllIfStructural, ["a", 1, true] [];
        numbers: Numbers, AllIfStructural, [1, 0.5] [];
        count_or_tier: CountOrTier, All, [1, "Gold"] [256, "Tin"];
        short_or_long: ShortOrLong, AllIfStructural, ["a", {"name": "a"}] [{"name": 1}];
        one_or_many: OneOrMany, All, [null, {"name": "a"}, [{"name": "a"}]] ["a", {}];
        structs: Structs, All, [{"path": "a"}, {"port": 1}] [{}];
        name_or_labels: NameOrLabels, Listed, [{"name": "a"}, {"other": "b"}] [];
        with_values: WithValues, All, [{"name": "a", "b": {"c": 1}, "d": null}] [{}];
        with_struct: WithStruct, All, [{"id": 1, "name": "a"}] [{"id": 1}];
        with_enum: WithEnum, All, [{"id": 1, "Url": "u"}] [{"id": 1}];
        marked: Marked, More,
            [{"host": "a +b", "replicas": 1, "aliases": ["b"], "ports": [1, null]}, {"host": "a", "max-size": 2}]
            [{"host": "A"}, {"host": "a", "replicas": -5}, {"host": "a", "max-size": 3},
             {"host": "a", "aliases": ["a", "b", "c"]}, {"host": "a", "aliases": ["a", "a"]},
             {"host": "a", "aliases": [""]}, {"host": "a", "replicas": 1, "max-size": 1}];
    }
    needs_structural {
        free: Free, All, [{"always": null, "maybe": {"a": {}}, "list": [null, {"a": 1}]}] [{}];
        external: External, All,
            ["Every", {"Only": ["a"]}, {"Range": [1, 2]}, {"Sized": {"size": 1}}]
            ["Only", {}, 5, {"Only": ["a"], "other": 1}];
        internal: Internal, All,
            [{"type": "Memory"}, {"type": "Disk", "path": "a"},
             {"type": "Bucket", "name": "a", "tier": "Gold"}, {"type": "Other", "name": "a"}]
            [{"type": "Disk", "name": "b"}, {"type": "Tape"}];
        clashing: Clashing, All,
            [{"type": "Text", "value": "a"}, {"type": "Count", "value": 1},
             {"type": "Flag", "value": true}, {"type": "Many", "value": [1]},
             {"type": "Nested", "value": {"name": "a"}}, {"type": "Ratio", "value": 0.5}]
            [{"type": "Text", "value": 1}, {"type": "Count", "value": 0.5}];
        defaulted: Defaulted, All, [{"type": "With"}, {"type": "Without", "name": "a"}] [];
        adjacent: Adjacent, Listed,
            [{"t": "Nothing"}, {"t": "One", "c": 1}, {"t": "Two", "c": [1, 2]},
             {"t": "Named", "c": {"name": "a"}}, {"t": "Inner", "c": {"type": "Disk", "path": "a"}}]
            [{"t": "One"}, {"t": "One", "c": "a"}, {"t": "Two", "c": [1]},
             {"t": "Inner", "c": {"type": "Disk"}}];
        embedding: Embedding, Listed,
            [{"type": "Variable", "name": "a"}, {"type": "Variables", "list": [{"name": "a"}]},
             {"type": "Target", "to": {"name": "a"}}]
            [{"type": "Variable"}, {"type": "Variables", "list": [{"name": "a"}, {"name": "a"}]}];
        formula: Formula, Listed,
            [{"op": "Not", "of": {"op": "All", "of": [{"op": "Constant", "value": 1}]}},
             {"op": "All", "of": [{"op": "Not", "of": {"op": "Constant", "value": 1}}]}]
            [{"op": "Not"}, {"op": "All", "of": 1}];
        struct_or_map: StructOrMap, Listed, [{"name": "a"}, {"name": [1], "other": [1]}] [1];
        sizes: Sizes, All, [{"size": 1}, {"size": "a"}] [{"size": 256}, {"size": true}];
        with_enums: WithEnums, AllUnderSchemars1, [{"Url": "u", "type": "Memory"}] [{"type": "Memory"}];
        with_all: WithAll, Listed, [{"type": "Disk", "path": "a", "b": {"c": 1}}] [{"type": "Disk"}];
        with_texts: WithTexts, Listed, [{"name": "a", "b": "c"}] [{}];
        with_option: WithOption, Listed, [{"id": 1}, {"id": 1, "Url": "u"}] [{}];
    }
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "shapes.example.com", version = "v1", kind = "Finished")]
struct FinishedSpec {
    #[schemars(with = "EasyShapes")]
    shapes: Value,
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "shapes.example.com", version = "v1", kind = "Whole")]
struct WholeSpec {
    #[schemars(with = "Repaired<AllShapes>")]
    shapes: Value,
}

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "shapes.example.com", version = "v1", kind = "Each")]
struct EachSpec {
    #[schemars(with = "RepairedShapes")]
    shapes: Value,
}

/// A seeded generator of variations on the samples.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }

    /// Replaces, removes or adds one part of `value`.
    fn vary(&mut self, value: &mut Value, others: &[Value]) {
        let scalars = json!([
            null,
            true,
            0,
            -1,
            300,
            70000,
            5000000000_u64,
            0.5,
            "",
            "a",
            "Gold",
            [],
            {}
        ]);
        let other = &others[self.below(others.len())];
        match (value, self.below(6)) {
            (Value::Object(members), choice @ 1..) if !members.is_empty() => {
                let name = members
                    .keys()
                    .nth(self.below(members.len()))
                    .unwrap()
                    .clone();
                match (choice, other) {
                    (1, _) => drop(members.remove(&name)),
                    (2, Value::Object(more)) => members.extend(more.clone().into_iter().take(1)),
                    _ => self.vary(&mut members[&name], others),
                }
            }
            (Value::Array(items), 2..) if !items.is_empty() => {
                let index = self.below(items.len());
                self.vary(&mut items[index], others);
            }
            (value, _) => *value = scalars[self.below(13)].clone(),
        }
    }
}

/// One value of a shape in one of its [`Places`].
struct Trial<'a> {
    shape: &'a Shape,
    place: &'static str,
    value: Value,
    expected: Expected,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expected {
    Unchanged,
    Refused,
    /// Pruning may make the value readable.
    RefusedOrReadable,
}

fn trials<'a>(
    shape: &'a Shape,
    is_structural: bool,
    variations: usize,
    dice: &mut Dice,
) -> Vec<Trial<'a>> {
    let places = ["plain", "option", "list", "map", "options"];
    let mut all = Vec::new();
    let mut add = |place: &'static str, value: Value, expected| {
        all.push(Trial {
            shape,
            place,
            value,
            expected,
        });
    };
    for place in places {
        for sample in &shape.samples {
            add(
                place,
                (shape.rewrite)(sample).expect(shape.name),
                Expected::Unchanged,
            );
        }
        for value in &shape.refused {
            add(place, value.clone(), Expected::Refused);
        }
    }
    add("option", Value::Null, Expected::Unchanged);
    add("options", Value::Null, Expected::Unchanged);
    let refuses_all = shape.refuses == Refuses::All
        || (shape.refuses == Refuses::AllUnderSchemars1 && !cfg!(feature = "schemars08"))
        || (shape.refuses == Refuses::AllIfStructural && is_structural);
    for _ in (0..variations).filter(|_| shape.refuses != Refuses::More) {
        let mut value = shape.samples[dice.below(shape.samples.len())].clone();
        dice.vary(&mut value, &shape.samples);
        match ((shape.rewrite)(&value), places[dice.below(places.len())]) {
            // Serde reads a variant's index as its tag, and a flattened map then repeats that.
            (Some(written), _) if shape.name == "with_all" && written["type"].is_number() => {}
            (Some(written), place) => add(place, written, Expected::Unchanged),
            // A list's item that has no single type cannot be kept from being null.
            (None, "list" | "option" | "options") if value.is_null() => {}
            (None, place) if refuses_all => add(place, value, Expected::RefusedOrReadable),
            _ => {}
        }
    }
    all
}

impl Trial<'_> {
    fn pointer(&self) -> String {
        let inside = match self.place {
            "list" | "options" => "/0",
            "map" => "/key",
            _ => "",
        };
        format!("/spec/shapes/{}/{}{inside}", self.shape.name, self.place)
    }

    /// Adds the value to `object`, with a sample in the shape's other places.
    fn add_to(&self, object: &mut Value) {
        let sample = (self.shape.rewrite)(&self.shape.samples[0]);
        object["spec"]["shapes"][self.shape.name] = json!({
            "plain": sample, "option": sample, "list": [sample], "map": {"key": sample},
            "options": [sample],
        });
        *object.pointer_mut(&self.pointer()).unwrap() = self.value.clone();
    }

    fn is_right(&self, stored: Option<&Value>) -> bool {
        match (self.expected, stored) {
            (Expected::Unchanged, Some(stored)) => is_same(stored, &self.value),
            (Expected::RefusedOrReadable, Some(stored)) => (self.shape.rewrite)(stored).is_some(),
            (Expected::RefusedOrReadable, None) => self.place == "map",
            _ => false,
        }
    }
}

/// Equality, in which `3.0` is `3`.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(left), Value::Object(right)) => {
            let has = |(name, a)| right.get(name).is_some_and(|b| is_same(a, b));
            left.len() == right.len() && left.iter().all(has)
        }
        _ if left.is_f64() && right.is_number() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        _ => left == right,
    }
}

/// Sends a request to the server, as `xtask::server::Client::relay` does.
type Relay<'a> = &'a mut dyn FnMut(Value) -> Value;

/// Offers one trial of each shape in one object, and returns the failures. The trials that the
/// server names in a refusal are taken out, until it answers with the rest.
fn offer(relay: Relay<'_>, request: &Value, mut trials: Vec<&Trial<'_>>) -> Vec<String> {
    let mut failures = Vec::new();
    let mut fail = |trial: &Trial<'_>, outcome: &str| {
        let (kind, at) = (&request["object"]["kind"], trial.pointer());
        let (value, expected) = (&trial.value, trial.expected);
        failures.push(format!(
            "{kind} {at}: {value} should be {expected:?}: {outcome}"
        ));
    };
    while !trials.is_empty() {
        let mut request = request.clone();
        trials
            .iter()
            .for_each(|trial| trial.add_to(&mut request["object"]));
        let answer = relay(request);
        let Some(message) = answer["message"].as_str() else {
            for trial in trials {
                let stored = answer.pointer(&trial.pointer());
                if !trial.is_right(stored) {
                    fail(trial, &format!("stored as {}", json!(stored)));
                }
            }
            break;
        };
        let count = trials.len();
        trials.retain(|trial| {
            let named = message.find(&format!("spec.shapes.{}.", trial.shape.name));
            if let (Some(at), Expected::Unchanged) = (named, trial.expected) {
                fail(trial, &message[at..].chars().take(200).collect::<String>());
            }
            named.is_none()
        });
        assert!(trials.len() < count, "{message}");
    }
    failures
}

/// Installs three CRDs in `group`: one from `finish` alone, one with `structural` around all
/// shapes, and one with it on each. Tries the samples and this many variations of each shape, and
/// returns the number of trials.
///
/// # Panics
/// With every value that the server treats wrongly.
pub fn prove(group: &str, variations: usize, relay: Relay<'_>) -> usize {
    let (shapes, mut dice) = (shapes(), Dice(15));
    let mut kinds = Vec::new();
    for mut crd in [Finished::crd(), Whole::crd(), Each::crd()] {
        crd.spec.group = group.into();
        crd.metadata.name = Some(format!("{}.{group}", crd.spec.names.plural));
        let crd = kubesmith::finish(crd).unwrap();
        assert!(kubesmith::finish(crd.clone()).unwrap() == crd);
        let schema = json!(crd.spec.versions[0].schema)["openAPIV3Schema"].take();
        let declared = &schema["properties"]["spec"]["properties"]["shapes"]["properties"];
        let present = shapes.iter().filter(|it| declared.get(it.name).is_some());
        let kind = &crd.spec.names.kind;
        let all = present.map(|shape| trials(shape, kind != "Finished", variations, &mut dice));
        let object =
            json!({"apiVersion": format!("{group}/v1"), "kind": kind, "metadata": {"name": "a"}});
        kinds.push((relay(json!({"install": crd})), object, Vec::from_iter(all)));
    }
    let (mut failures, mut count) = (Vec::new(), 0);
    // The server delays each create while a CRD is new, so the applies go first.
    for verb in ["apply", "create"] {
        for (collection, object, all) in &kinds {
            let request = json!({verb: collection, "object": object});
            let is_sent = |it: &&Trial<'_>| verb == "create" || it.expected == Expected::Unchanged;
            let mut queues = Vec::from_iter(all.iter().map(|trials| trials.iter().filter(is_sent)));
            loop {
                let batch = Vec::from_iter(queues.iter_mut().filter_map(Iterator::next));
                if batch.is_empty() {
                    break;
                }
                count += batch.len();
                failures.extend(offer(relay, &request, batch));
            }
        }
    }
    failures.sort();
    failures.dedup();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    count
}

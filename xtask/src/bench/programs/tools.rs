//! Times what only kubesmith has, each beside the nearest thing.

#[path = "../turns.rs"]
mod turns;

use std::hint::black_box;

use kube::CustomResourceExt;
use kube_quantity::ParsedQuantity;
use ours::api::apps::v1::Deployment;
use ours::api::core::v1::{Pod, Service};
use ours::kubesmith::{Lean, Lossless, Quantity, extract, finish, partial, would_change};
use turns::{Results, decode, encode, read};

const MANAGER: &str = "controller";

macro_rules! app {
    ($module:ident, $types:ident) => {
        mod $module {
            use $types::{api::core::v1, apimachinery::pkg::apis::meta::v1::Condition};

            #[derive(Clone, Debug, kube::CustomResource, schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
            #[kube(group = "example.com", version = "v1", kind = "App", namespaced)]
            pub struct AppSpec {
                replicas: Option<i32>,
                template: v1::PodTemplateSpec,
                service: Option<v1::ServiceSpec>,
                conditions: Vec<Condition>,
            }
        }
    };
}

app!(on_theirs, k8s_openapi);
app!(on_ours, ours);

fn main() {
    let mut results = Results::default();
    macro_rules! each {
        ($($group:ident::$kind:ident: $lean:literal),*) => {$({
            let (input, text) = (stringify!($kind), read(stringify!($kind)));
            let plain = || decode::<$kind>(&text);
            let cleared = || {
                let mut object = decode::<k8s_openapi::api::$group::v1::$kind>(&text);
                object.metadata.managed_fields = None;
                object
            };
            results.race($lean, input, cleared, || decode::<Lean<$kind>>(&text));
            results.race("`Lossless` decode", input, plain, || decode::<Lossless<$kind>>(&text));
            let mut edited = decode::<Lossless<$kind>>(&text);
            edited.metadata.labels.get_or_insert_default().insert("edited".into(), "yes".into());
            results.race("`Lossless` edit and encode", input, plain, || encode(&edited));
            let live = plain();
            let desired = extract(&live, MANAGER).unwrap();
            assert!(!would_change(&live, &desired, MANAGER));
            results.race("`extract`", input, plain, || extract(black_box(&live), MANAGER));
            results.race("`would_change`", input, plain, || would_change(black_box(&live), &desired, MANAGER));
        })*};
    }
    each!(apps::Deployment: "`Lean` workload", core::Pod: "`Lean` workload", core::Service: "`Lean` Service");

    let text = String::from_utf8(patch("web")).unwrap();
    results.race("`partial!` and encode", "", || decode::<Deployment>(&text), || patch(black_box("web")));

    results.race("`App::crd()`", "", on_theirs::App::crd, on_ours::App::crd);
    results.race("`finish(App::crd())`", "", on_theirs::App::crd, || finish(on_ours::App::crd()).unwrap());

    for (input, texts) in [("CPU", ["100m", "2", "1500m", "0.25"]), ("memory", ["128Mi", "1Gi", "512Ki", "2G"])] {
        let quantities = texts.map(|text| Quantity(text.into()));
        let theirs = || {
            let parsed = black_box(texts).map(|text| ParsedQuantity::try_from(text).unwrap());
            parsed.into_iter().reduce(|sum, next| sum + next).unwrap().to_string()
        };
        results.race("quantity arithmetic", input, theirs, || Quantity::checked_sum(black_box(&quantities)).unwrap());
    }
    results.print();
}

fn patch(name: &str) -> Vec<u8> {
    encode(&partial!(Deployment {
        metadata: { name: name, labels: { "app": name } },
        spec: { replicas: 2, selector: { match_labels: { "app": name } }, template: {
            metadata: { labels: { "app": name } },
            spec: { containers: [{
                name: name, image: "registry.example.com/web:1.4.2", args: ["--listen", ":8080"],
                env: [{ name: "MODE", value: "production" }],
                resources: { requests: { "cpu": "100m", "memory": "128Mi" } },
                liveness_probe: { http_get: { path: "/healthz", port: 8080 } },
            }] },
        } },
    }))
}

//! What an API server would say to the `App` CRD and to objects of it.

#[path = "../../operator/src/app.rs"]
mod app;

use k8s_openapi::kubesmith::finish;
use kube::CustomResourceExt;
use kubesmith_validate::{Release, Validator};
use serde_json::Value;

use self::app::{App, AppStatus};

const SAMPLE: &str = include_str!("../../operator/app.yaml");

fn server() -> Validator {
    Validator::new(&finish(App::crd()).unwrap()).unwrap()
}

fn sample() -> App {
    serde_saphyr::from_str(SAMPLE).unwrap()
}

#[test]
fn the_oldest_supported_release_accepts_the_crd() {
    Validator::for_release(&finish(App::crd()).unwrap(), Release::v1(29)).unwrap();
}

#[test]
fn the_sample_is_stored_with_its_defaults() {
    let stored = server().create(&sample()).unwrap();
    let container = &stored["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(container["ports"][0]["protocol"], "TCP");
}

#[test]
fn a_quantity_must_be_one() {
    let app: Value = serde_saphyr::from_str(&SAMPLE.replace("0.25", "banana")).unwrap();
    let refusal = server().create(&app).unwrap_err();
    assert!(
        refusal.problems[0]
            .at
            .as_str()
            .ends_with("/resources/requests/cpu"),
        "{refusal}"
    );
}

#[test]
fn an_update_of_the_app_cannot_write_its_status() {
    let mut app = sample();
    app.status = Some(AppStatus::default());
    let stored = server().update(&sample(), &app).unwrap();
    assert_eq!(stored.get("status"), None);
}

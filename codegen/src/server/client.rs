//! A blocking JSON client for the test server.
//!
//! A path may carry a query. A refusal is a [`Response`] like any other, since tests ask for them;
//! an `Err` means that there was no answer.

use std::fmt::Display;
use std::io::{BufRead as _, BufReader};

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;
use ureq::{
    Agent, Body, http,
    tls::{PemItem, RootCerts, parse_pem},
};

use super::{PATIENCE, wait_for};
use crate::input::http::tls;

const JSON: &str = "application/json";

/// A connection to one server, as its administrator.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: String,
    authorization: String,
}

/// What the server answered.
#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    /// A string, if the answer is not JSON.
    pub body: Value,
}

impl Client {
    /// The path of the collection of CRDs.
    pub const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

    pub(super) fn new(port: u16, token: &str, pem: &[u8]) -> Self {
        let certificates = parse_pem(pem).filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        });
        let roots = RootCerts::new_with_certs(&certificates.collect::<Vec<_>>());
        let config = Agent::config_builder()
            .tls_config(tls(roots))
            .http_status_as_error(false)
            .accept_encoding("identity")
            .proxy(None)
            .timeout_global(Some(PATIENCE));
        Self {
            agent: config.build().into(),
            url: format!("https://127.0.0.1:{port}"),
            authorization: format!("Bearer {token}"),
        }
    }

    /// The address of the server.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Reads an object, a collection or any other path.
    pub fn get(&self, path: &str) -> Result<Response> {
        self.send("GET", path, JSON, "")
    }

    /// Adds an object to a collection.
    pub fn create(&self, collection: &str, object: &Value) -> Result<Response> {
        self.send("POST", collection, JSON, object)
    }

    /// What [`create`](Self::create) would answer, with unknown fields refused. Nothing is stored.
    pub fn dry_run(&self, collection: &str, object: &Value) -> Result<Response> {
        let path = with_query(collection, "dryRun=All&fieldValidation=Strict");
        self.create(&path, object)
    }

    /// Replaces the object at a path.
    pub fn replace(&self, path: &str, object: &Value) -> Result<Response> {
        self.send("PUT", path, JSON, object)
    }

    /// Server-side apply. Add `?force=true` to the path to take fields from other managers.
    pub fn apply(&self, path: &str, manager: &str, object: &Value) -> Result<Response> {
        let path = with_query(path, &format!("fieldManager={manager}"));
        self.send("PATCH", &path, "application/apply-patch+yaml", object)
    }

    /// Sends a JSON merge patch.
    pub fn patch(&self, path: &str, patch: &Value) -> Result<Response> {
        self.send("PATCH", path, "application/merge-patch+json", patch)
    }

    /// Deletes an object or a collection.
    pub fn delete(&self, path: &str) -> Result<Response> {
        self.send("DELETE", path, JSON, "")
    }

    /// The events of a collection after a resource version, as they come.
    pub fn watch(
        &self,
        collection: &str,
        resource_version: &str,
    ) -> Result<impl Iterator<Item = Result<Value>> + use<>> {
        let query = format!("watch=true&resourceVersion={resource_version}");
        let response = self.open("GET", &with_query(collection, &query), JSON, "")?;
        let status = response.status();
        ensure!(status.is_success(), "cannot watch {collection}: {status}");
        let lines = BufReader::new(response.into_body().into_reader()).lines();
        Ok(lines.map(|line| Ok(serde_json::from_str(&line?)?)))
    }

    /// Creates or updates a CRD and waits until it is served. Gives the path of its collection, in
    /// the first served version and, if it is namespaced, in `default`.
    ///
    /// After an update, the old schema may stay in force for a moment.
    pub fn install_crd(&self, crd: &Value) -> Result<String> {
        let text = |pointer: &str| {
            let text = crd.pointer(pointer).and_then(Value::as_str);
            text.with_context(|| format!("the CRD has no {pointer}"))
        };
        let path = format!("{}/{}?force=true", Self::CRDS, text("/metadata/name")?);
        self.apply(&path, "installer", crd)?.success()?;

        let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
        let served = versions.find(|version| version["served"] == true);
        let version = served
            .and_then(|it| it["name"].as_str())
            .context("no version is served")?;
        let scope = if text("/spec/scope")? == "Namespaced" {
            "namespaces/default/"
        } else {
            ""
        };
        let (group, plural) = (text("/spec/group")?, text("/spec/names/plural")?);
        let collection = format!("/apis/{group}/{version}/{scope}{plural}");
        wait_for(&collection, || {
            Ok(self.get(&collection)?.is_success().then_some(()))
        })?;
        Ok(collection)
    }

    /// Serves a program that has no client of its own. `{"install": CRD}` gives the collection.
    /// `{"create" or "apply": COLLECTION, "object": OBJECT}` gives the answer to a dry run.
    pub fn relay(&self, request: &Value) -> Result<Value> {
        let object = &request["object"];
        if let Some(collection) = request["create"].as_str() {
            let path = format!("{collection}?dryRun=All");
            Ok(self.create(&path, object)?.body)
        } else if let Some(collection) = request["apply"].as_str() {
            let name = object["metadata"]["name"].as_str().unwrap_or_default();
            let path = format!("{collection}/{name}?dryRun=All");
            Ok(self.apply(&path, "relay", object)?.body)
        } else {
            Ok(self.install_crd(&request["install"])?.into())
        }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        media_type: &str,
        body: impl Display,
    ) -> Result<Response> {
        let response = self.open(method, path, media_type, body)?;
        let status = response.status().as_u16();
        let bytes = response.into_body().into_with_config().read_to_vec()?;
        let body = serde_json::from_slice(&bytes);
        Ok(Response {
            status,
            body: body.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
        })
    }

    fn open(
        &self,
        method: &str,
        path: &str,
        media_type: &str,
        body: impl Display,
    ) -> Result<http::Response<Body>> {
        let request = http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", &self.authorization)
            .header("Accept", JSON)
            .header("Content-Type", media_type);
        self.agent
            .run(request.body(body.to_string())?)
            .with_context(|| format!("no answer to {method} {path}"))
    }
}

impl Response {
    /// Whether the status is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The body, or an error with the server's reason.
    pub fn success(self) -> Result<Value> {
        ensure!(
            self.is_success(),
            "the server answered {}: {}",
            self.status,
            self.message()
        );
        Ok(self.body)
    }

    /// The reason that a refusal gives.
    pub fn message(&self) -> &str {
        self.body["message"]
            .as_str()
            .or(self.body.as_str())
            .unwrap_or_default()
    }
}

fn with_query(path: &str, query: &str) -> String {
    let separator = if path.contains('?') { '&' } else { '?' };
    format!("{path}{separator}{query}")
}

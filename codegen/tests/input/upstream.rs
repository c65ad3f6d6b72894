//! A stand-in for upstream, on loopback.

use std::{
    io::{BufRead as _, BufReader, Write as _},
    net::TcpListener,
    thread,
};

pub const SPEC: &str = r#"{
    "swagger": "2.0",
    "info": { "title": "Kubernetes", "version": "unversioned" },
    "definitions": {
        "io.k8s.api.core.v1.Future": { "properties": { "warp": { "type": "string" } } },
        "io.k8s.api.core.v1.PodSpec": { "properties": { "evictionResponders": { "type": "string" } } },
        "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": { "properties": { "name": { "type": "string" } } }
    }
}"#;

/// Has 1.98.0 and 1.99.2. For other releases it misbehaves, in the ways that real servers do. It
/// also answers as a proxy for plain HTTP.
pub fn upstream() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (count, mut stream) in listener.incoming().map(Result::unwrap).enumerate() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let start = head[0].strip_suffix("/api/openapi-spec/swagger.json HTTP/1.1");
            let (status, body) = match (start.unwrap().rsplit('/').next().unwrap(), count) {
                ("v1.98.0" | "v1.99.2" | "v1.20.0", _) | ("v1.95.0", 2..) => (200, SPEC),
                ("v1.97.0", _) => (200, "<html>Log in</html>"),
                ("v1.96.0", _) => (200, r#"{"definitions":{}}"#),
                ("v1.95.0", 0) => (429, ""),
                ("v1.95.0" | "v1.94.0", _) => (503, ""),
                _ => (404, ""),
            };
            let headers = "Connection: close\r\nRetry-After: 0";
            write!(stream, "HTTP/1.1 {status} \r\n{headers}\r\n\r\n{body}").unwrap();
        }
    });
    url
}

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
        "io.k8s.api.core.v1.Future": { "properties": { "warp": { "type": "string" } } }
    }
}"#;

/// Has 1.98.0 and 1.99.2, and gives a login page for 1.97.0.
pub fn upstream() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let tag = head[0].strip_suffix("/api/openapi-spec/swagger.json HTTP/1.1");
            let (status, body) = match tag.unwrap() {
                "GET /v1.98.0" | "GET /v1.99.2" => (200, SPEC),
                "GET /v1.97.0" => (200, "<html>Log in</html>"),
                _ => (404, ""),
            };
            write!(
                stream,
                "HTTP/1.1 {status} \r\nConnection: close\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    url
}

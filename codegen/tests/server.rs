//! `kubesmith with-server`, with a mirror of the envtest archives on loopback.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::io::{BufRead as _, BufReader, Write as _};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use flate2::{Compression, write::GzEncoder};
use kubesmith::input::pins;
use kubesmith::server::binaries::{self, Binaries};
use serde_json::json;
use sha2::{Digest as _, Sha512};
use tempfile::TempDir;

const WIDGET: &str = include_str!("vendor/fixtures/widget.yaml");

/// A mirror, and a cache that is empty at first.
struct Mirror {
    index: String,
    folder: TempDir,
}

impl Mirror {
    /// Serves an archive for each tag. That of `v1.90.0` is not the one that the index lists.
    fn of(archives: Vec<(String, Vec<u8>)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (mut files, mut index) = (BTreeMap::new(), json!({}));
        for (tag, mut archive) in archives {
            let hash = pins::hexadecimal(&Sha512::digest(&archive));
            for platform in ["linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64"] {
                index["releases"][&tag][format!("envtest-{tag}-{platform}.tar.gz")] =
                    json!({ "hash": hash, "selfLink": format!("{url}/{tag}") });
            }
            archive.extend((tag == "v1.90.0").then_some(0));
            files.insert(format!("/{tag}"), archive);
        }
        files.insert(
            "/index".to_owned(),
            serde_saphyr::to_string(&index).unwrap().into(),
        );
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let body = &files[head[0].split(' ').nth(1).unwrap()];
                write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n").unwrap();
                stream.write_all(body).unwrap();
            }
        });
        Self {
            index: format!("{url}/index"),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    /// The command, which finds neither `micromamba` nor a `kubectl` of this machine.
    fn with_server(&self, arguments: &[&str]) -> Command {
        let tools = self.folder.path().join("tools");
        if fs::create_dir(&tools).is_ok() {
            for tool in ["sh", "rm", "sleep"] {
                std::os::unix::fs::symlink(Path::new("/bin").join(tool), tools.join(tool)).unwrap();
            }
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_kubesmith"));
        command
            .arg("with-server")
            .args(arguments)
            .current_dir(&self.folder)
            .env_clear();
        command
            .env("PATH", tools)
            .env("HOME", self.folder.path())
            .env("TMPDIR", self.folder.path());
        command.env("KUBECONFIG", self.folder.path().join("no-kubeconfig"));
        command.env("KUBESMITH_CACHE", self.folder.path().join("cache"));
        command.env("KUBESMITH_ENVTEST_INDEX", &self.index);
        command
    }

    /// The exit status, and all that was printed.
    fn run(&self, arguments: &[&str]) -> (i32, String) {
        let output = self.with_server(arguments).output().unwrap();
        let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        (output.status.code().unwrap(), printed)
    }
}

/// An archive whose programs are these shell scripts.
fn archive(scripts: &[(&str, String)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, script) in scripts {
        let (text, mut header) = (format!("#!/bin/sh\n{script}\n"), tar::Header::new_gnu());
        header.set_size(text.len() as u64);
        tar.append_data(
            &mut header,
            format!("controller-tools/envtest/{name}"),
            text.as_bytes(),
        )
        .unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// Its servers only say their version and end, which the command reports.
fn mirror_of_stubs() -> Mirror {
    let stub = |tag: &str| {
        let script = format!("echo Kubernetes {tag}");
        (
            tag.to_owned(),
            archive(&[("kube-apiserver", script.clone()), ("etcd", script)]),
        )
    };
    Mirror::of(
        ["v1.90.0", "v1.91.2", "v1.91.10", "v1.92.0-beta.0"]
            .map(stub)
            .into(),
    )
}

#[test]
fn the_newest_patch_is_downloaded_once() {
    let mirror = mirror_of_stubs();
    for (version, tag, downloads) in [
        ("1.91", "v1.91.10", true),
        ("1.91", "v1.91.10", false),
        ("1.91.2", "v1.91.2", true),
    ] {
        let (status, printed) = mirror.run(&[version, "--", "true"]);
        assert!(
            status == 1 && printed.contains(&format!("Kubernetes {tag}")),
            "{printed}"
        );
        assert_eq!(printed.contains("Downloading"), downloads, "{printed}");
    }
}

#[test]
fn an_archive_with_another_hash_is_not_kept() {
    let mirror = mirror_of_stubs();
    let (status, printed) = mirror.run(&["1.90", "--", "true"]);
    assert!(
        status == 1 && printed.contains("and the index says"),
        "{printed}"
    );
    assert!(!mirror.folder.path().join("cache").exists());
}

#[test]
fn a_release_that_cannot_be_had_names_every_way_to_get_one() {
    let (status, printed) = mirror_of_stubs().run(&["1.92", "--", "true"]);
    assert_eq!(status, 1);
    for way in [
        "lists no Kubernetes 1.92",
        "micromamba",
        "KUBEBUILDER_ASSETS",
    ] {
        assert!(printed.contains(way), "{printed}");
    }
}

/// Its archive leads to real programs.
fn mirror_of_a_real_server() -> (Mirror, String) {
    let real = Binaries::matching_the_pin(pins::newest().unwrap().into()).unwrap();
    let programs = [
        ("kube-apiserver", real.api_server),
        ("etcd", real.etcd),
        ("kubectl", binaries::kubectl().unwrap()),
    ];
    let scripts = programs.map(|(name, path)| (name, format!("exec {path:?} \"$@\"")));
    let mirror = Mirror::of(vec![(format!("v{}", real.release), archive(&scripts))]);
    (mirror, real.release.version.to_string())
}

#[track_caller]
fn assert_stopped(printed: &str) {
    let (_, address) = printed.split_once("is at https://").unwrap();
    assert!(TcpStream::connect(address.lines().next().unwrap()).is_err());
}

#[test]
#[ignore = "needs an API server"]
fn the_command_has_its_crds_and_gives_the_exit_status() {
    let (mirror, version) = mirror_of_a_real_server();
    let as_saved = "metadata:\n  resourceVersion: '7'\n  managedFields: [{ manager: someone }]";
    fs::write(
        mirror.folder.path().join("crd.yaml"),
        WIDGET.replace("metadata:", as_saved),
    )
    .unwrap();
    let script = "kubectl get widgets && kubectl api-versions && exit 7";
    let (status, printed) = mirror.run(&[&version, "--crd", "crd.yaml", "--", "sh", "-c", script]);
    assert_eq!(status, 7, "{printed}");
    assert!(
        printed.contains("example.com/v1") && !printed.contains("alpha"),
        "{printed}"
    );
    assert_stopped(&printed);
}

#[test]
#[ignore = "needs an API server"]
fn a_signal_ends_the_command_and_the_server() {
    let (mirror, version) = mirror_of_a_real_server();
    let mut command = mirror.with_server(&[
        &version,
        "--",
        "sh",
        "-c",
        "kill -TERM $PPID; exec sleep 600",
    ]);
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(128 + 15));
    assert_stopped(&String::from_utf8_lossy(&output.stderr));
}

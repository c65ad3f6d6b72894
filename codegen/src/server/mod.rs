//! A real `kube-apiserver` and `etcd` on loopback, for `with-server` and for our own tests.
//!
//! Start at [`Server`]. There is no kubelet and no controller, so objects are stored but nothing
//! acts on them.

pub mod binaries;
mod client;
pub mod command;
mod conda;
mod envtest;
mod process;

use std::{
    fs,
    io::{Read as _, Write as _},
    net::{Ipv4Addr, TcpListener, TcpStream},
    ops::Deref,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use crate::version::Release;
use anyhow::{Context as _, Error, Result, bail};
use serde_json::{Value, json};
use tempfile::{Builder, TempDir};

pub use self::client::{Client, Response};
use self::{binaries::Binaries, process::Process};

/// Generous, because a busy machine is no failure.
const PATIENCE: Duration = Duration::from_secs(180);
/// The server writes its own certificate and key here when it starts.
const CERTIFICATE: &str = "certs/apiserver.crt";
const KEY: &str = "certs/apiserver.key";

/// A running API server, and by `Deref` a [`Client`] of it.
///
/// It stops when dropped, and also when this process ends in any other way, so it may be kept in a
/// `static`.
pub struct Server {
    client: Client,
    binaries: Binaries,
    processes: Processes,
    folder: TempDir,
}

/// Which API groups and feature gates are on.
#[derive(Clone, Copy)]
enum Features {
    /// Those of a cluster that nobody has configured.
    Default,
    /// Alpha ones too, so that the server has every type of its release's spec.
    All,
}

/// In the order of stopping.
struct Processes {
    api_server: Process,
    etcd: Process,
}

impl Server {
    /// Starts a server with the API groups and features that clusters have by default, and waits
    /// until it is ready.
    pub fn start_plain(release: Release) -> Result<Self> {
        Self::start_retrying(&Binaries::find(release)?, Features::Default)
    }

    /// Starts the server that our checks compare with: a pin's own, with every feature on.
    pub fn start(release: impl Into<Release>) -> Result<Self> {
        Self::start_retrying(&Binaries::matching_the_pin(release.into())?, Features::All)
    }

    /// Starts a server of the newest pinned release.
    pub fn start_newest() -> Result<Self> {
        Self::start(crate::input::pins::newest()?)
    }

    /// The exact release that is running.
    pub fn release(&self) -> Release {
        self.binaries.release
    }

    /// A kubeconfig whose current context, `test`, is this server. Pass it as `KUBECONFIG`.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// A `kubectl` that knows no cluster but this one.
    pub fn kubectl(&self) -> Result<Command> {
        let mut command = Command::new(binaries::kubectl()?);
        command.env("KUBECONFIG", self.kubeconfig());
        command.env("KUBECACHEDIR", self.folder.path().join("kubectl"));
        Ok(command)
    }

    /// The Swagger 2.0 document that the server serves.
    pub fn openapi(&self) -> Result<Value> {
        // The parts of its three delegates are merged in the background.
        let parts = [
            "/api/v1/",
            "/apis/apiextensions.k8s.io/",
            "/apis/apiregistration.k8s.io/",
        ];
        wait_for("the whole OpenAPI document", || {
            let spec = self.get("/openapi/v2")?.body;
            Ok(parts
                .iter()
                .all(|path| spec["paths"].get(path).is_some())
                .then_some(spec))
        })
    }

    /// Saves what both programs have logged so far in a file that outlives them.
    pub fn keep_log(&self) -> Result<PathBuf> {
        self.processes.keep_log(self.release())
    }

    /// Keeps the log, and says in the error where it is.
    pub fn with_log(&self, error: Error) -> Error {
        self.processes.with_log(self.release(), error)
    }

    /// A port is free when chosen, but another program may take it before the server does.
    fn start_retrying(binaries: &Binaries, features: Features) -> Result<Self> {
        let lost_a_port = |error: &Error| error.to_string().contains("address already in use");
        match Self::start_once(binaries, features) {
            Err(error) if lost_a_port(&error) => Self::start_once(binaries, features),
            outcome => outcome,
        }
    }

    fn start_once(binaries: &Binaries, features: Features) -> Result<Self> {
        let release = binaries.release;
        let folder = Builder::new().prefix("kubesmith-server-").tempdir()?;
        let token = write_token(folder.path())?;
        let [etcd_port, peer_port, port] = free_ports()?;

        let flags = etcd_flags(etcd_port, peer_port);
        let etcd = Process::spawn(&binaries.etcd, &flags, folder.path())?;
        let flags = api_server_flags(etcd_port, port, features);
        let api_server = Process::spawn(&binaries.api_server, &flags, folder.path())?;
        let mut processes = Processes { api_server, etcd };
        let client = connect(&mut processes, folder.path(), port, &token)
            .map_err(|error| processes.with_log(release, error))?;

        let server = Self {
            client,
            binaries: binaries.clone(),
            processes,
            folder,
        };
        let content = server.kubeconfig_content(&token);
        fs::write(server.kubeconfig(), content.to_string())?;
        Ok(server)
    }

    fn kubeconfig_content(&self, token: &str) -> Value {
        let authority = self.folder.path().join(CERTIFICATE).display().to_string();
        let cluster = json!({ "server": self.url(), "certificate-authority": authority });
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{ "name": "test", "cluster": cluster }],
            "users": [{ "name": "test", "user": { "token": token } }],
            "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "test" } }],
        })
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if thread::panicking()
            && let Ok(log) = self.keep_log()
        {
            eprintln!("the server's log is in {}", log.display());
        }
    }
}

impl Processes {
    fn keep_log(&self, release: Release) -> Result<PathBuf> {
        let prefix = format!("kubesmith-{release}-");
        let file = Builder::new().prefix(&prefix).suffix(".log").tempfile()?;
        let (mut file, path) = file.keep()?;
        let (etcd, api_server) = (self.etcd.log()?, self.api_server.log()?);
        write!(file, "== etcd\n{etcd}\n== kube-apiserver\n{api_server}")?;
        Ok(path)
    }

    fn with_log(&self, release: Release, error: Error) -> Error {
        match self.keep_log(release) {
            Ok(log) => anyhow::anyhow!("{error:#}\nthe server's log is in {}", log.display()),
            Err(_) => error,
        }
    }
}

/// Calls `attempt` until it gives a value, fails, or has had its time.
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(value) = attempt()? {
            return Ok(value);
        }
        thread::sleep(Duration::from_millis(50));
    }
    bail!("gave up waiting for {what} after {} s", PATIENCE.as_secs())
}

fn connect(processes: &mut Processes, folder: &Path, port: u16, token: &str) -> Result<Client> {
    wait_for("the API server to be ready", || {
        processes.etcd.ensure_running()?;
        processes.api_server.ensure_running()?;
        let listens = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok();
        let (true, Ok(certificate)) = (listens, fs::read(folder.join(CERTIFICATE))) else {
            return Ok(None);
        };
        let client = Client::new(port, token, &certificate);
        // The namespace is made by a loop that readiness does not wait for.
        let answers = |path: &str| client.get(path).is_ok_and(|response| response.is_success());
        Ok((answers("/readyz") && answers("/api/v1/namespaces/default")).then_some(client))
    })
}

/// Other users of this machine can reach the port, so the token is secret and random.
fn write_token(folder: &Path) -> Result<String> {
    use std::os::unix::fs::PermissionsExt as _;
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    let mut random = [0; 32];
    fs::File::open("/dev/urandom")?.read_exact(&mut random)?;
    let token = crate::input::pins::sha256(&random);
    fs::write(
        folder.join("tokens.csv"),
        format!("{token},admin,admin,system:masters\n"),
    )?;
    Ok(token)
}

fn free_ports() -> Result<[u16; 3]> {
    let bind = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("no loopback port is free");
    // All three are held at once, or the system could hand out one port twice.
    let held = [bind()?, bind()?, bind()?];
    let [a, b, c] = held.each_ref().map(TcpListener::local_addr);
    Ok([a?.port(), b?.port(), c?.port()])
}

fn etcd_flags(port: u16, peer_port: u16) -> Vec<String> {
    vec![
        "--data-dir=etcd".into(),
        "--unsafe-no-fsync".into(),
        format!("--listen-client-urls=http://127.0.0.1:{port}"),
        format!("--advertise-client-urls=http://127.0.0.1:{port}"),
        format!("--listen-peer-urls=http://127.0.0.1:{peer_port}"),
        format!("--initial-advertise-peer-urls=http://127.0.0.1:{peer_port}"),
        format!("--initial-cluster=default=http://127.0.0.1:{peer_port}"),
    ]
}

fn api_server_flags(etcd_port: u16, port: u16, features: Features) -> Vec<String> {
    let mut flags = vec![
        format!("--etcd-servers=http://127.0.0.1:{etcd_port}"),
        "--bind-address=127.0.0.1".into(),
        "--advertise-address=127.0.0.1".into(),
        format!("--secure-port={port}"),
        "--cert-dir=certs".into(),
        "--endpoint-reconciler-type=none".into(),
        "--token-auth-file=tokens.csv".into(),
        "--authorization-mode=AlwaysAllow".into(),
        "--service-cluster-ip-range=10.0.0.0/16".into(),
        // Any key will do, and the serving key is written before this one is read.
        format!("--service-account-key-file={KEY}"),
        format!("--service-account-signing-key-file={KEY}"),
        "--service-account-issuer=https://kubernetes.default.svc".into(),
        "--disable-admission-plugins=ServiceAccount".into(),
    ];
    if let Features::All = features {
        // With these the definitions equal upstream's. WatchList needs a newer etcd than 3.4.16.
        flags.push("--runtime-config=api/all=true".into());
        flags.push(
            "--feature-gates=AllAlpha=true,AllBeta=true,OpenAPIEnums=false,WatchList=false".into(),
        );
    }
    flags
}

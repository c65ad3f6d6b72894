//! `cargo xtask fetch` and `unpin`: a version comes in, and `specs/` gains or loses a release.

use anyhow::Result;
use kubesmith::{
    input::{
        download::{UPSTREAM_VARIABLE, download, upstream},
        pins::{self, Pin, SERVER_ORIGIN},
    },
    version::{KubernetesVersion, Release},
};
use serde_json::Value;

use crate::{server::Server, specs::Specs};

/// Pin a Kubernetes release in specs/
#[derive(clap::Args)]
pub struct Args {
    /// The release, such as 1.34.3; 1.34 downloads 1.34.0, or takes any server of that minor
    pub version: Release,

    /// Capture the spec from a real API server instead of downloading it
    #[arg(long)]
    pub from_server: bool,
}

/// Drop a Kubernetes release from specs/
#[derive(clap::Args)]
pub struct UnpinArgs {
    /// The release, such as 1.29
    pub version: KubernetesVersion,
}

/// Pins a release.
pub fn run(args: &Args) -> Result<()> {
    let (pin, bytes) = if args.from_server {
        capture(args.version)?
    } else {
        from_upstream(&upstream(), args.version)?
    };
    let summary = format!(
        "Pinned Kubernetes {} as specs/{}",
        pin.release,
        pin.file_name()
    );
    Specs::of_checkout().pin(pin, &bytes)?;
    println!("{summary}. Now run `cargo xtask regen`.");
    Ok(())
}

/// Drops a release.
pub fn unpin(args: &UnpinArgs) -> Result<()> {
    Specs::of_checkout().unpin(args.version)?;
    println!(
        "Dropped Kubernetes {}. Now run `cargo xtask regen`.",
        args.version
    );
    Ok(())
}

/// A pin for these bytes, whose content is `spec`.
fn describe(release: Release, origin: &str, bytes: &[u8], spec: &Value) -> Pin {
    Pin {
        release,
        origin: origin.to_owned(),
        sha256: pins::sha256(bytes),
        definitions_sha256: pins::fingerprint(spec),
    }
}

/// Downloads a release from upstream or a mirror, and gives its pin and its bytes.
pub fn from_upstream(upstream: &str, release: Release) -> Result<(Pin, Vec<u8>)> {
    let ways_out = format!("capture it with --from-server, or set {UPSTREAM_VARIABLE} to a mirror");
    let release = release.or_first_patch();
    let found = download(upstream, release, &ways_out)?;
    Ok((
        describe(release, &found.url, &found.bytes, &found.document.value),
        found.bytes,
    ))
}

fn capture(release: Release) -> Result<(Pin, Vec<u8>)> {
    let server = Server::start(release)?;
    let mut spec = server.openapi().map_err(|error| server.with_log(error))?;
    // Sorted and indented, so that two captures are equal and a new patch is a readable diff.
    spec.sort_all_objects();
    let bytes = format!("{spec:#}\n").into_bytes();
    Ok((
        describe(server.release(), SERVER_ORIGIN, &bytes, &spec),
        bytes,
    ))
}

//! `cargo xtask matrix`: the compiled types of each pinned release against that release's server.
//!
//! Start at [`run`]. The types live in a `probe` process, since one program cannot hold two
//! versions of them. What is expected comes from the pinned spec as it is, not from the model.
//!
//! A spec that was captured from a server gets that same patch from conda-forge. A check that fails
//! or cannot run gives exit status 1, and the message says where the server's log is kept. Of
//! `componentstatuses` only `etcd-0` is read, as listing them makes the server call the ports of a
//! scheduler and a controller manager.

mod definitions;
mod embedding;
mod listing;
mod managers;
mod metadata;
mod probe;
mod report;
mod sample;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, iter,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context as _, Result, anyhow, ensure};
use kubesmith::{
    input::{
        Spec,
        pins::{Pin, SERVER_ORIGIN},
    },
    version::{KubernetesVersion, Release},
};

use self::{
    definitions::Definitions,
    probe::{Probe, Program},
    report::{Check, Format, Row, Tally},
};
use crate::{server::Server, specs::Specs};

/// More servers at once would need more memory than a small machine has.
const MAX_SERVERS: usize = 3;

/// Build each pinned release and check it against its real API server
#[derive(clap::Args)]
pub struct Args {
    /// Check only this pinned release; may be repeated
    #[arg(long, value_name = "VERSION")]
    kubernetes: Vec<Release>,

    /// The form of the table; all three are also written to target/matrix/
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
}

/// The probe of each release, or why it could not be built.
type Programs = BTreeMap<KubernetesVersion, Result<Program, String>>;

/// Checks the releases, prints the table, and fails if anything in it did.
pub fn run(args: &Args) -> Result<()> {
    let specs = Specs::of_checkout();
    let pins = specs.pins()?;
    let chosen = choose(&pins, &args.kubernetes)?;
    let ends: Vec<&Pin> = pins.first().into_iter().chain(pins.last()).collect();
    let folder = output_folder()?;

    let start = Instant::now();
    let mut programs = Programs::new();
    for pin in chosen.iter().chain(&ends) {
        programs.entry(pin.version()).or_insert_with(|| {
            eprintln!("{}: building the types", pin.version());
            Program::build(pin.version(), &folder).map_err(|error| format!("{error:#}"))
        });
    }
    let building = start.elapsed();

    let rows = side_by_side(&chosen, |pin| {
        let mut row = Row::new(pin.release);
        let outcome = specs
            .load(pin)
            .and_then(|spec| check(pin, &spec, &programs, &ends, &mut row));
        row.error = outcome.err().map(|error| format!("{error:#}"));
        eprint!("{}", row.problems());
        row
    })?;
    print_times(building, start.elapsed() - building);

    for format in Format::ALL {
        fs::write(folder.join(format.file_name()), format.render(&rows)?)?;
    }
    print!("{}", args.output.render(&rows)?);
    let failed = rows.iter().filter(|row| !row.passed()).count();
    ensure!(failed == 0, "{failed} of {} releases failed", rows.len());
    Ok(())
}

fn choose<'a>(pins: &'a [Pin], wanted: &[Release]) -> Result<Vec<&'a Pin>> {
    ensure!(!pins.is_empty(), "no release is pinned");
    for release in wanted {
        let pinned: Vec<String> = pins.iter().map(|pin| pin.release.to_string()).collect();
        ensure!(
            pins.iter().any(|pin| release.admits(pin.release)),
            "{release} is not pinned; choose from {}, or run `cargo xtask fetch {release}`",
            pinned.join(", ")
        );
    }
    let is_wanted =
        |pin: &&Pin| wanted.is_empty() || wanted.iter().any(|it| it.admits(pin.release));
    Ok(pins.iter().filter(is_wanted).collect())
}

/// Checks one release to a core, as each check waits in turn for its probe and its server.
fn side_by_side(pins: &[&Pin], check: impl Fn(&Pin) -> Row + Sync) -> Result<Vec<Row>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = iter::from_fn(|| pins.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.map(|pin| check(pin)).collect::<Vec<Row>>()
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores.min(MAX_SERVERS))
            .map(|_| scope.spawn(work))
            .collect();
        let mut rows = Vec::new();
        for worker in workers {
            rows.extend(worker.join().map_err(|_| anyhow!("a check panicked"))?);
        }
        rows.sort_by_key(|row| row.release);
        Ok(rows)
    })
}

fn output_folder() -> Result<PathBuf> {
    let metadata = cargo_metadata::MetadataCommand::new()
        .current_dir(crate::root())
        .no_deps()
        .exec()?;
    let folder = metadata.target_directory.join("matrix");
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {folder}"))?;
    Ok(folder.into())
}

fn print_times(building: Duration, checking: Duration) {
    eprintln!(
        "built in {} s, checked in {} s",
        building.as_secs(),
        checking.as_secs()
    );
}

/// Fills in the row of one release. An error means that the remaining checks could not run.
fn check(pin: &Pin, spec: &Spec, programs: &Programs, ends: &[&Pin], row: &mut Row) -> Result<()> {
    let start_probe = |pin: &Pin| -> Result<Probe> {
        let program = programs
            .get(&pin.version())
            .context("the types were not built")?;
        program
            .as_ref()
            .map_err(|error| anyhow!("{error}"))?
            .start()
    };
    let definitions = Definitions::of(&spec.document.value)?;
    let mut probe = start_probe(pin)?;
    let mut others = ends
        .iter()
        .map(|pin| start_probe(pin))
        .collect::<Result<Vec<_>>>()?;
    row.record(Check::Types, sample::round_trip(&definitions, &mut probe)?);

    // Servers are not packaged for every patch that upstream has a spec of.
    let release = if pin.origin == SERVER_ORIGIN {
        pin.release
    } else {
        pin.version().into()
    };
    eprintln!("{}: starting the server", pin.version());
    let server = Server::start(release)?;
    row.release = server.release();
    let outcome = check_server(&server, spec, &mut probe, &mut others, row);
    if outcome.is_err() || !row.passed() {
        row.log = Some(server.keep_log()?);
    }
    outcome
}

fn check_server(
    server: &Server,
    spec: &Spec,
    probe: &mut Probe,
    others: &mut [Probe],
    row: &mut Row,
) -> Result<()> {
    let definitions = &Definitions::of(&spec.document.value)?;
    // First, as each CRD adds to what is served.
    row.record(
        Check::Spec,
        same_definitions(definitions, &Definitions::of(&server.openapi()?)?),
    );

    let traffic = listing::traffic(server, definitions)?;
    row.record(Check::Objects, listing::lossless(&traffic, probe)?);
    row.record(Check::Skew, listing::readable(&traffic, others)?);

    let embedded = embedding::embed_all(server, definitions, probe)?;
    row.record(Check::Crds, embedded.accepted);
    let (keyed, atomic) = embedded.metadata.tally(&fallbacks(spec)?);
    row.record(Check::Keys, keyed);
    row.record(Check::Atomic, atomic);
    row.record(
        Check::Filled,
        embedding::store_filled(server, definitions, probe, &embedded.kinds)?,
    );
    row.record(Check::Managers, managers::merge_by_key(server, probe));
    Ok(())
}

fn same_definitions(pinned: &Definitions<'_>, served: &Definitions<'_>) -> Tally {
    let mut tally = Tally::default();
    for (name, definition) in pinned.iter() {
        let equal = served.get(name) == Some(definition);
        tally.count(
            name,
            if equal {
                Ok(())
            } else {
                Err(anyhow!("is not served as pinned"))
            },
        );
    }
    for (name, _) in served.iter().filter(|(name, _)| pinned.get(name).is_none()) {
        tally.count(name, Err(anyhow!("is served but not pinned")));
    }
    tally
}

/// The lists that the quirk table turns atomic, as `definition.field`.
fn fallbacks(Spec { document, .. }: &Spec) -> Result<BTreeSet<String>> {
    let model = kubesmith::models::kubernetes(document)?;
    let fallbacks = model
        .quirks
        .iter()
        .filter(|quirk| quirk.effect == kubesmith::model::Effect::AtomicFallback);
    Ok(fallbacks.map(ToString::to_string).collect())
}

//! `kubesmith schema`: prints the CRD schema of one type.

use std::process::ExitCode;

use clap::ValueEnum;
use kubesmith::diagnostic::{Diagnostic, Diagnostics};
use kubesmith::input::{Source, SourceArgs};
use kubesmith::model::{Model, TypeId};
use kubesmith::{lookup, reflect, select};
use kubesmith_runtime::schema::Descriptions;

const EXAMPLES: &str = "\
Examples:
  kubesmith schema PodSpec
  kubesmith schema api::core::v1::Event --kubernetes 1.31 -o json
  kubesmith schema com.example.v1.Widget --spec widgets.json --descriptions none";

/// Print the CRD schema of a type.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A short name (PodSpec), a Rust path or a definition name.
    #[arg(value_name = "TYPE")]
    name: String,
    #[command(flatten)]
    source: SourceArgs,
    #[arg(short, long, value_enum, default_value = "json")]
    output: Format,
    /// How many API descriptions to keep.
    #[arg(long, value_enum, default_value = "brief")]
    descriptions: Detail,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    Yaml,
}

#[derive(Clone, Copy, ValueEnum)]
enum Detail {
    /// All of them.
    Full,
    /// The top levels, as in a derived CRD.
    Brief,
    None,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let source = args.source.source().map_or_else(Source::newest, Ok)?;
    let (model, built_in) = kubesmith::models::of_document(&source.load()?.document)?;
    let id = lookup::find(&model, &args.name)?;
    let descriptions = match args.descriptions {
        Detail::Full => Descriptions::Full,
        Detail::Brief => Descriptions::Brief,
        Detail::None => Descriptions::None,
    };
    let schema = reflect::crd_schema(&model, &built_in, &id, descriptions)?;
    fallbacks(&model, &id).print();
    match args.output {
        Format::Json => super::print(format_args!("{schema:#}\n"))?,
        Format::Yaml => super::print(serde_saphyr::to_string(&schema)?)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A warning for each list in the schema that merges upstream and cannot in a CRD.
fn fallbacks(model: &Model, id: &TypeId) -> Diagnostics {
    let used = select::reachable(model, [id.clone()]);
    let fallbacks = model
        .quirks
        .iter()
        .filter(|quirk| quirk.effect == kubesmith::model::Effect::AtomicFallback);
    let warnings = fallbacks.filter(|quirk| used.types.contains_key(&quirk.definition));
    warnings
        .map(|quirk| Diagnostic::warning(format!("{quirk} is an atomic list here"), quirk.why))
        .collect()
}

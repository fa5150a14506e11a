//! The tuner's options, which `cargo xtask tune` takes too.

use clap::value_parser;

#[derive(clap::Args)]
pub(crate) struct Tuning {
    /// Tune only these engines, such as sort-keys or scan [default: all]
    #[arg(value_delimiter = ',')]
    pub(crate) engines: Vec<String>,
    /// Try no new candidate after this long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = value_parser!(u32).range(1..))]
    pub(crate) budget: u32,
    /// Use 2^N elements [default: 26 on a GPU, 22 elsewhere]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(10..=30))]
    pub(crate) log2_len: Option<u32>,
    /// Start from a slow policy, to show how much of the speed the search recovers
    #[arg(long)]
    pub(crate) bad_start: bool,
    /// Save nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
}

//! The arguments, and their `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

use crate::export;
use crate::format::ReadingOptions;
use crate::model::Split;

const EXIT_STATUS: &str =
    "Exit status: 0 done; 1 done with everything sound, but damage was reported; 2 not done.";

/// Browse, check and export handwriting datasets. With no command, opens the window.
#[derive(Parser)]
#[command(name = "glyphscope", version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    #[command(flatten)]
    pub open: OpenArgs,
}

#[derive(Subcommand)]
pub enum CliCommand {
    /// Count samples, classes and files, and report the damage that indexing finds
    Info {
        #[command(flatten)]
        open: OpenArgs,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a line for each sample
    List {
        #[command(flatten)]
        open: OpenArgs,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Read every pixel, and report damage, blanks, duplicates, leaks and odd sizes
    Check {
        #[command(flatten)]
        open: OpenArgs,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Rank samples by how much better another class fits them, worst first
    Suspects {
        #[command(flatten)]
        open: OpenArgs,
        /// How many to print
        #[arg(long, value_name = "N", default_value_t = 100)]
        top: usize,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Write samples as TFRecord, PNG folders, NumPy, GNT or IDX
    Export(Box<ExportArgs>),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub open: OpenArgs,
    /// A new or empty folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    /// Apply the rejections and new labels of a review file, or of a folder of them
    #[arg(long, value_name = "FILE")]
    pub review: Option<PathBuf>,
    /// Export even if some marks of the review cannot be read, or find no sample
    #[arg(long, requires = "review")]
    pub skip_lost_marks: bool,
    #[command(flatten)]
    pub filter: FilterArgs,
    #[command(flatten)]
    pub options: export::Options,
}

/// What to open.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct OpenArgs {
    /// Files, folders, zips or URLs
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Use the built-in synthetic demo set
    #[arg(long, conflicts_with = "paths")]
    pub demo: bool,
    /// Scan every file afresh, and neither use nor write saved indexes
    #[arg(long)]
    pub rescan: bool,
    /// How to read them.
    #[command(flatten)]
    pub reading: ReadingOptions,
}

#[derive(Args)]
pub struct FilterArgs {
    /// Keep a class by its label, number or U+5B89, or else each character of TEXT; repeatable
    #[arg(long, value_name = "TEXT", help_heading = "Filters", allow_negative_numbers = true)]
    pub class: Vec<String>,
    /// Keep a split; repeatable
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Filters")]
    pub split: Vec<Split>,
    /// Keep files by name, or by the end of their path if GLOB has a /; repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Filters")]
    pub file: Vec<String>,
    /// Keep a writer, such as 1001; repeatable
    #[arg(long, value_name = "NAME", help_heading = "Filters")]
    pub writer: Vec<String>,
}

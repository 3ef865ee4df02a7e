//! Turns options back into the flags that parse into them.
//!
//! No flag is named here. clap knows the flag of each field and serde knows its value, so a new field
//! of [`Options`] needs nothing in this file unless it serializes as a list or an object.

use std::path::Path;

use clap::{Arg, Args, Command, ValueHint};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::options::Options;
use super::size::Size;

impl Options {
    /// The flags that parse into these options. Those that have their default are left out.
    pub fn arguments(&self) -> Vec<String> {
        arguments_for(&self.without_idle_options())
    }

    /// An option that only qualifies another does nothing alone, but the parser would refuse it.
    fn without_idle_options(&self) -> Self {
        let mut options = self.clone();
        if options.holdout.is_none() {
            options.by = None;
        }
        if options.labels.is_none() {
            options.skip_unlisted = false;
        }
        options
    }
}

/// The flags that parse into `options`. Those that have their default are left out.
pub fn arguments_for<T: Args + Default + Serialize>(options: &T) -> Vec<String> {
    let values = json!(options);
    let defaults = json!(T::default());
    let mut arguments = Vec::new();
    for definition in T::augment_args(Command::new("export")).get_arguments() {
        let field = definition.get_id().as_str();
        if values[field] == defaults[field] && !definition.is_required_set() {
            continue;
        }
        let flag = definition.get_long().expect("every option has a long flag");
        arguments.push(format!("--{flag}"));
        if definition.get_action().takes_values() {
            arguments.push(value_argument(definition, &values[field]));
        }
    }
    arguments
}

/// A serialized value as it is typed.
fn value_argument(definition: &Arg, value: &Value) -> String {
    if let Some(text) = value.as_str() {
        let is_path = definition.get_value_hint() == ValueHint::AnyPath;
        return if is_path { path_argument(Path::new(text)) } else { text.to_owned() };
    }
    if let Ok(size) = Size::deserialize(value) {
        return size.to_string();
    }
    match value.as_f64() {
        // JSON would spell 100 as `100.0`.
        Some(number) if value.is_f64() => number.to_string(),
        _ => value.to_string(),
    }
}

/// A path as an argument that cannot be taken for a flag.
pub fn path_argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}

#[cfg(test)]
mod tests {
    use clap::{Parser, ValueEnum};

    use super::*;
    use crate::export::options::{Fit, HoldoutBy, Schema, Target};
    use crate::model::Resample;

    #[derive(Parser)]
    struct ExportCommand {
        #[command(flatten)]
        options: Options,
    }

    fn parsed_back(options: &Options) -> Options {
        ExportCommand::try_parse_from(["export".to_owned()].into_iter().chain(options.arguments()))
            .unwrap()
            .options
    }

    #[test]
    fn arguments_parse_back_to_equal_options() {
        // With no `..`, a new option cannot be forgotten here.
        let everything = Options {
            to: Target::Tfrecord,
            size: Some(Size { width: 48, height: 32 }),
            fit: Fit::Stretch,
            resample: Resample::Linear,
            invert: true,
            transpose: true,
            grey: true,
            rescale: true,
            keep_doubtful: true,
            ignore_unused_labels: true,
            labels: Some("my 标签.txt".into()),
            skip_unlisted: true,
            per_class: Some(7),
            holdout: Some(1.0 / 3.0),
            by: Some(HoldoutBy::Writer),
            shuffle: true,
            seed: u64::MAX,
            schema: Schema::Float,
            shard_size: Some(0.25),
            gzip: true,
        };
        for &to in Target::value_variants() {
            for options in [Options { to, ..Options::default() }, Options { to, ..everything.for_target() }] {
                assert_eq!(parsed_back(&options), options);
            }
        }
    }

    #[test]
    fn arguments_parse_whatever_a_dialog_leaves_set() {
        let idle = Options { by: Some(HoldoutBy::Class), skip_unlisted: true, ..Options::default() };
        assert_eq!(parsed_back(&idle), Options::default());
        let dashed = Options { labels: Some("-map.txt".into()), ..Options::default() };
        assert_eq!(parsed_back(&dashed).labels, Some("./-map.txt".into()));
    }
}

//! The JSON object that `info` and `check` print, and that the window saves.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::check::Report;
use crate::dataset::{Census, Dataset, Part};

#[derive(Serialize)]
struct Object<'a> {
    samples: usize,
    /// Sound records that are no samples.
    other_records: u64,
    doubtful: u64,
    classes: Vec<Value>,
    files: Vec<Value>,
    notes: Vec<String>,
    findings: Findings<'a>,
}

/// Spelled out one at a time, because there may be a million.
struct Findings<'a>(&'a Dataset, &'a Report);

impl Serialize for Findings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.findings(self.0))
    }
}

pub fn write_json(out: &mut dyn Write, dataset: &Dataset, report: &Report) -> io::Result<()> {
    let file = |part: &Part| {
        json!({
            "path": part.path().to_string_lossy(),
            "format": part.plan.format.name(),
            "split": part.split(),
            "samples": part.samples,
            "other_records": part.others,
            "writer": part.plan.writer,
            "label_file": part.plan.label_source.as_ref().map(|labels| labels.path.to_string_lossy()),
            "notes": part.about.notes.iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    };
    let census = Census::of(dataset, 0..dataset.len());
    let class =
        |class: &crate::dataset::ClassCount| json!({"label": class.label.text(), "count": class.count});
    let object = Object {
        samples: census.samples,
        other_records: dataset.parts().iter().map(|part| u64::from(part.others)).sum(),
        doubtful: dataset.doubtful().len(),
        classes: census.classes.iter().map(class).collect(),
        files: dataset.parts().iter().map(file).collect(),
        notes: dataset.notes().iter().map(ToString::to_string).collect(),
        findings: Findings(dataset, report),
    };
    serde_json::to_writer(&mut *out, &object)?;
    writeln!(out)
}

//! The JSON object that `info` and `check` print, and that the window saves.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::report::Report;
use crate::dataset::{Census, ClassCount, Part, PassedOver};
use crate::model::Topic;

#[derive(Serialize)]
struct ReportJson<'a> {
    samples: usize,
    /// Sound records that are no samples.
    other_records: usize,
    doubtful: usize,
    classes: Vec<serde_json::Value>,
    files: Vec<serde_json::Value>,
    passed_over: Vec<serde_json::Value>,
    notes: Vec<String>,
    #[serde(serialize_with = "serialize_findings")]
    findings: &'a Report,
}

impl Report {
    /// Writes the dataset's counts, classes, files and findings as one line of JSON.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let dataset = self.dataset();
        let census = Census::of(dataset, dataset.entries().iter());
        let object = ReportJson {
            samples: census.samples,
            other_records: dataset.parts().iter().map(Part::other_record_count).sum(),
            doubtful: dataset.doubtful().len(),
            classes: census.classes.iter().map(class_json).collect(),
            files: dataset.parts().iter().map(part_json).collect(),
            passed_over: dataset.passed_over().iter().map(passed_over_json).collect(),
            notes: dataset.notes().iter().map(ToString::to_string).collect(),
            findings: self,
        };
        serde_json::to_writer(&mut *out, &object)?;
        writeln!(out)
    }
}

/// Makes and writes one finding at a time, because there may be a million.
fn serialize_findings<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.findings())
}

fn class_json(class: &ClassCount) -> serde_json::Value {
    json!({"label": class.label.text(), "count": class.count})
}

fn passed_over_json(files: &PassedOver) -> serde_json::Value {
    json!({"path": files.path.to_string_lossy(), "reason": files.reason.to_string(), "count": files.count})
}

fn part_json(part: &Part) -> serde_json::Value {
    let notes: Vec<String> = part.notes().iter().map(ToString::to_string).collect();
    json!({
        "path": part.path().to_string_lossy(),
        "format": part.format(),
        "split": part.split(),
        "samples": part.sample_count(),
        "other_records": part.other_record_count(),
        "writer": part.writer(),
        "label_file": part.label_file().map(|path| path.to_string_lossy()),
        "labels_from": part.origin_of(Topic::Labels).map(ToString::to_string),
        "notes": notes,
    })
}

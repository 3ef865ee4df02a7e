//! All that the library says about some files.

use glyphscope::{Dataset, FindingKind, OpenOptions, Progress};

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub label: String,
    pub width: usize,
    pub pixels: Vec<u8>,
}

#[derive(Default)]
pub struct Reading {
    /// Those that can be decoded, each with whether it is doubtful.
    pub samples: Vec<(Sample, bool)>,
    /// From indexing, and from decoding.
    pub findings: Vec<FindingKind>,
}

impl Reading {
    pub fn of(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        let options =
            OpenOptions { cache: folder.path().join(".cache"), rescan: true, ..OpenOptions::default() };
        let dataset = Dataset::open(&[folder.path().into()], &options, &Progress::default()).unwrap();
        let findings = dataset.findings().map(|finding| finding.kind).collect();
        let mut reading = Self { samples: Vec::new(), findings };
        for id in dataset.samples() {
            let Ok(image) = dataset.image(id) else {
                reading.findings.push(FindingKind::Unreadable);
                continue;
            };
            let sample =
                Sample { label: dataset.label(id).to_string(), width: image.width, pixels: image.pixels };
            reading.samples.push((sample, dataset.is_doubtful(id)));
        }
        reading
    }

    pub fn has(&self, wanted: &Sample) -> bool {
        self.samples.iter().any(|(sample, _)| sample == wanted)
    }

    /// The samples that are not doubtful.
    pub fn trusted(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|(_, doubtful)| !doubtful).map(|(sample, _)| sample)
    }

    pub fn reports_damage(&self) -> bool {
        !self.findings.is_empty()
    }

    pub fn labels(&self) -> String {
        self.samples.iter().map(|(sample, _)| &*sample.label).collect()
    }
}

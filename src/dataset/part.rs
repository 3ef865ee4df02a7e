//! One file of a dataset, or one IDX pair, or one folder of images.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::format::{LabelChoices, PartInfo, PartPlan, Reader};
use crate::model::{
    Colour, ColumnName, Error, Label, Message, PartColumn, Result, SampleRange, Split, Topic, Value, msg,
};

/// Records that one reader serves: a file, an IDX pair or a folder of images.
#[derive(Clone)]
pub struct Part {
    pub(super) plan: Arc<PartPlan>,
    pub(super) info: Arc<PartInfo>,
    pub(super) columns: Vec<PartColumn>,
    pub(super) entries: SampleRange,
    pub(super) samples: u32,
    pub(super) other_records: u32,
    /// Its findings, as positions among the dataset's.
    pub(super) findings: Range<usize>,
    /// The name of its set, if its numbered classes are kept apart from those of other sets.
    pub(super) class_prefix: Option<Arc<str>>,
    /// Worked out when it is first needed, and shared by every snapshot.
    pub(super) paper: Arc<OnceLock<Colour>>,
    /// Set once a transparent image has been read, and shared by every snapshot.
    pub(super) has_transparency: Arc<AtomicBool>,
    /// As `paper`. Review files know the part by it.
    pub(super) file_id: Arc<OnceLock<String>>,
}

impl Part {
    /// A part with no records yet, whose entries and findings will start at these positions.
    pub(super) fn new(plan: &Arc<PartPlan>, first_entry: u32, first_finding: usize) -> Self {
        Self {
            plan: plan.clone(),
            info: Arc::default(),
            columns: plan.columns.clone(),
            entries: SampleRange::new(first_entry..first_entry),
            samples: 0,
            other_records: 0,
            findings: first_finding..first_finding,
            class_prefix: None,
            paper: Arc::default(),
            has_transparency: Arc::default(),
            file_id: Arc::default(),
        }
    }

    /// The file or folder. A zip member's path is the zip's, a slash and the member's name.
    pub fn path(&self) -> &Path {
        &self.plan.path
    }

    /// The last name of its path.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// The format's name in reports, such as `gnt`.
    pub fn format(&self) -> &'static str {
        self.plan.format
    }

    /// The split that its name, or that of a folder above it, announces.
    pub fn split(&self) -> Option<Split> {
        self.plan.split
    }

    /// The writer, if the whole part has one.
    pub fn writer(&self) -> Option<String> {
        Some(self.shared_value(&ColumnName::WRITER)?.as_text()?.to_owned())
    }

    /// A second file that holds the labels.
    pub fn label_file(&self) -> Option<&Path> {
        self.plan.label_file.as_ref().map(|file| file.path.as_path())
    }

    /// Where else the labels of its set could come from. Only image files have such choices.
    pub fn label_choices(&self) -> Option<&LabelChoices> {
        self.plan.label_choices.as_deref()
    }

    /// The ids of its samples, its other records and its stretches of damage.
    pub fn entries(&self) -> SampleRange {
        self.entries
    }

    /// How many images it has.
    pub fn sample_count(&self) -> usize {
        self.samples as usize
    }

    /// How many of its sound records are no samples.
    pub fn other_record_count(&self) -> usize {
        self.other_records as usize
    }

    /// What was assumed or changed in order to show it.
    pub fn notes(&self) -> &[Message] {
        &self.info.notes
    }

    /// Says that its transparent images are laid on paper, once one of them has been read.
    pub(crate) fn transparency_note(&self) -> Option<Message> {
        self.has_transparency.load(Relaxed).then(|| {
            msg!("Transparent images are laid on white paper, or on black paper where their ink is light.")
        })
    }

    /// Where one thing about it came from, as a phrase such as "the names of the folders".
    pub fn origin_of(&self, topic: Topic) -> Option<&Message> {
        let latest =
            self.plan.decisions.iter().chain(&self.info.decisions).rfind(|decision| decision.topic == topic);
        latest.map(|decision| &decision.origin)
    }

    /// What a class number stands for here if the part's classes are kept apart: `mnist/3` for 3.
    pub(super) fn class_kept_apart(&self, number: i64) -> Option<Label> {
        Some(Label::named_number(number, &format!("{}/{number}", self.class_prefix.as_ref()?)))
    }

    /// Whether its format can store classes as numbers, which a class-name file would name.
    pub(crate) fn may_have_numbered_classes(&self) -> bool {
        self.plan.names_folder.is_some()
    }

    /// Whether [`ReadingOptions::orientation`](crate::ReadingOptions::orientation) applies to it.
    pub(crate) fn can_be_transposed(&self) -> bool {
        self.info.can_be_transposed
    }

    /// The unpacked size of its file, once it has been scanned to the end. A folder has none.
    pub(crate) fn file_size(&self) -> Option<u64> {
        self.info.file_size
    }

    /// Whether its values are not bytes, and are mapped onto 0-255 when they are read.
    pub(crate) fn is_rescaled(&self) -> bool {
        self.info.layout.scaled.is_some()
    }

    /// Fails if its records or its labels may no longer be what the scan found.
    pub(crate) fn verify_unchanged(&self) -> Result<()> {
        if let Some(file) = &self.plan.label_file {
            file.verify().map_err(|fault| Error::input(&file.path, fault.message()))?;
        }
        self.reader().verify_unchanged()
    }

    /// Whether its samples have values of their own for a column, and not one for all or none.
    pub(crate) fn varies_in(&self, name: &ColumnName) -> bool {
        self.shared_value(name).is_none()
    }

    /// The value that all its records have for a column of the format, unless each has its own.
    pub(super) fn shared_value(&self, name: &ColumnName) -> Option<Value<'_>> {
        self.column(name).map_or(Some(Value::Missing), PartColumn::shared_value)
    }

    pub(super) fn column(&self, name: &ColumnName) -> Option<&PartColumn> {
        self.columns.iter().find(|column| column.name == *name)
    }

    pub(super) fn reader(&self) -> &dyn Reader {
        &*self.plan.reader
    }
}

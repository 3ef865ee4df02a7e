//! The lines of `list` and `suspects`: a sample's values in some columns, as JSON or parted by tabs.

use std::io::{self, Write};
use std::sync::Arc;

use crate::dataset::Dataset;
use crate::format::Details;
use crate::model::{Column, ColumnName, EntryKind, Result, SampleId, Value, printable};

/// Every row starts with these. In JSON they are `null` where they have no meaning.
const LEADING_COLUMNS: [ColumnName; 6] = [
    ColumnName::PATH,
    ColumnName::RECORD,
    ColumnName::OFFSET,
    ColumnName::LABEL,
    ColumnName::WIDTH,
    ColumnName::HEIGHT,
];

/// Only reading a record gives these two.
const KEY: ColumnName = ColumnName::fixed("key");
const PREVIEW: ColumnName = ColumnName::fixed("preview");

#[derive(Clone, Copy, PartialEq)]
pub enum RowStyle {
    Json,
    Text,
}

impl RowStyle {
    pub fn from_json_flag(json: bool) -> Self {
        if json { Self::Json } else { Self::Text }
    }
}

pub struct RowWriter {
    style: RowStyle,
    leading: Vec<NamedColumn>,
    /// These appear only in the rows for which they say something.
    trailing: Vec<NamedColumn>,
}

struct NamedColumn {
    name: ColumnName,
    /// `None` for [`KEY`] and [`PREVIEW`].
    column: Option<Arc<dyn Column>>,
    /// The name in quotes and a colon, spelled once for millions of rows.
    json_key: String,
}

impl NamedColumn {
    fn new(dataset: &Dataset, name: ColumnName) -> Result<Self> {
        let column = if name == KEY || name == PREVIEW { None } else { Some(dataset.column(&name)?) };
        Ok(Self { json_key: format!("{}:", serde_json::Value::from(name.as_str())), name, column })
    }

    fn value<'a>(&'a self, id: SampleId, record: &'a RecordValues) -> Value<'a> {
        match &self.column {
            Some(column) => column.value(id),
            None if self.name == KEY => record.key.as_deref().into(),
            None => record.preview.as_deref().into(),
        }
    }
}

/// What a row shows of a record's stored bytes.
#[derive(Default)]
pub struct RecordValues {
    key: Option<String>,
    /// Only for a record that is no sample.
    preview: Option<String>,
}

impl RecordValues {
    pub fn new(details: &Details, kind: EntryKind) -> Self {
        let field = |(name, value): &(String, String)| {
            if name == "value" { value.clone() } else { format!("{name}={value}") }
        };
        let preview = || details.fields.iter().map(field).collect::<Vec<_>>().join("; ");
        Self { key: details.key.clone(), preview: (kind == EntryKind::Other).then(preview) }
    }
}

impl RowWriter {
    /// Writes the usual columns, and then `more`.
    pub fn new(dataset: &Dataset, more: &[ColumnName], style: RowStyle) -> Result<Self> {
        let usual = [KEY, ColumnName::DOUBTFUL, ColumnName::SIZE, PREVIEW];
        let find = |name: &ColumnName| NamedColumn::new(dataset, name.clone());
        let mut leading = LEADING_COLUMNS.to_vec();
        if style == RowStyle::Json {
            leading.extend([ColumnName::SPLIT, ColumnName::WRITER]);
            leading.extend(dataset.loaded_column_names());
        }
        Ok(Self {
            style,
            leading: leading.iter().map(find).collect::<Result<_>>()?,
            trailing: usual.iter().chain(more).map(find).collect::<Result<_>>()?,
        })
    }

    pub fn write(&self, out: &mut impl Write, id: SampleId, record: &RecordValues) -> io::Result<()> {
        match self.style {
            RowStyle::Json => self.write_json(out, id, record),
            RowStyle::Text => self.write_text(out, id, record),
        }
    }

    fn trailing_values<'a>(
        &'a self,
        id: SampleId,
        record: &'a RecordValues,
    ) -> impl Iterator<Item = (&'a NamedColumn, Value<'a>)> {
        let values = self.trailing.iter().map(move |column| (column, column.value(id, record)));
        values.filter(|(_, value)| !matches!(value, Value::Missing | Value::Flag(false)))
    }

    fn write_json(&self, out: &mut impl Write, id: SampleId, record: &RecordValues) -> io::Result<()> {
        let leading = self.leading.iter().map(|column| (column, column.value(id, record)));
        let mut before = b"{";
        for (column, value) in leading.chain(self.trailing_values(id, record)) {
            out.write_all(before)?;
            out.write_all(column.json_key.as_bytes())?;
            serde_json::to_writer(&mut *out, &value.bare())?;
            before = b",";
        }
        out.write_all(b"}\n")
    }

    /// `a.gnt⇥7⇥40210⇥安⇥66x85`, and then whatever else there is to say.
    fn write_text(&self, out: &mut impl Write, id: SampleId, record: &RecordValues) -> io::Result<()> {
        let [path, number, offset, label, width, height] =
            std::array::from_fn(|position| self.leading[position].value(id, record));
        let path = path.as_path().map(|path| path.to_string_lossy()).unwrap_or_default();
        let label = if label.is_missing() { "-".into() } else { label };
        write!(out, "{}\t{number}\t{offset}\t{label}\t", printable(&path))?;
        if width.is_missing() {
            let size = self.trailing_values(id, record).find(|(column, _)| column.name == ColumnName::SIZE);
            write!(out, "{} bytes", size.map_or(Value::Integer(0), |(_, size)| size))?;
        } else {
            write!(out, "{width}x{height}")?;
        }
        for (NamedColumn { name, .. }, value) in self.trailing_values(id, record) {
            match value {
                _ if *name == ColumnName::SIZE => {}
                // It goes on from the score: `0.52, more like 宝`.
                _ if *name == ColumnName::SUGGESTION => write!(out, ", more like {value}")?,
                Value::Flag(_) => write!(out, "\t{name}")?,
                Value::Number(number) => write!(out, "\t{number:.2}")?,
                _ => write!(out, "\t{}", printable(&value.to_string()))?,
            }
        }
        writeln!(out)
    }
}

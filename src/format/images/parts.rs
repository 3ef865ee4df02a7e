//! Makes a part of each folder, or of each split in a folder that holds several.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::collection::{Collection, Folder, Origin, Picture};
use super::labels::Labeller;
use super::reader::ImageReader;
use crate::format::label_choices::LabelChoices;
use crate::format::options::LabelKind;
use crate::format::plan::{NamesFolder, PartPlan};
use crate::model::{ColumnName, ColumnType, Label, Message, PartColumn, Split, Topic, Value, msg};

pub const FORMAT_NAME: &str = "images";

pub struct PartMaker<'a> {
    collection: &'a Collection,
    labeller: &'a Labeller,
    /// One type for each column, which suits its values in every part.
    column_types: BTreeMap<&'a ColumnName, ColumnType>,
}

impl<'a> PartMaker<'a> {
    pub fn new(collection: &'a Collection, labeller: &'a Labeller) -> Self {
        let mut column_types = BTreeMap::new();
        for (name, text) in collection.pictures.iter().flat_map(|picture| &picture.cells) {
            let own = if *name == ColumnName::WRITER { ColumnType::Text } else { type_of(text) };
            let so_far = column_types.entry(name).or_insert(own);
            *so_far = common_type(*so_far, own);
        }
        Self { collection, labeller, column_types }
    }

    pub fn plans_for(&self, folder: &Folder, choices: &Arc<LabelChoices>) -> Vec<PartPlan> {
        let mut by_split: BTreeMap<Option<Split>, Vec<&Picture>> = BTreeMap::new();
        for position in folder.pictures.clone() {
            let picture = &self.collection.pictures[position];
            by_split.entry(self.collection.split_of(position)).or_default().push(picture);
        }
        let mut plans = Vec::new();
        for (split, pictures) in by_split {
            let mut plan =
                PartPlan { split, label_choices: Some(choices.clone()), ..self.plan(folder, &pictures) };
            self.record_decisions(&mut plan, folder, &pictures);
            plans.push(plan);
        }
        plans
    }

    fn plan(&self, folder: &Folder, pictures: &[&Picture]) -> PartPlan {
        let mut reader = ImageReader { files: Vec::new(), labels: Vec::new() };
        let mut label_file = folder.manifest.clone();
        let mut side_files = folder.lists.clone();
        for picture in pictures {
            reader.files.push(picture.file.clone());
            let Some((text, origin)) = &picture.label else {
                reader.labels.push(Label::Absent);
                continue;
            };
            reader.labels.push(self.labeller.label(folder.set, text, origin));
            match origin {
                Origin::List(column) => _ = label_file.get_or_insert_with(|| column.file.clone()),
                Origin::TextFile(file) => side_files.push(file.clone()),
                _ => {}
            }
        }
        let name = match folder.path.file_name() {
            Some(name) => name.to_string_lossy().into_owned(),
            None => folder.names.last().cloned().unwrap_or_else(|| pictures[0].file.name()),
        };
        // Class names lie beside the list that has the numbers.
        let names_folder = match &label_file {
            Some(list) => list.folder().to_owned(),
            None => folder.top.clone(),
        };
        PartPlan {
            path: folder.path.clone(),
            name,
            label_file,
            side_files,
            columns: self.columns(pictures),
            names_folder: Some(NamesFolder::new(names_folder)),
            decisions: Vec::new(),
            ..PartPlan::new(FORMAT_NAME, reader)
        }
    }

    fn columns(&self, pictures: &[&Picture]) -> Vec<PartColumn> {
        let mut columns = Vec::new();
        for (&name, &value_type) in &self.column_types {
            let texts: Vec<Option<&str>> = pictures.iter().map(|picture| picture.cell(name)).collect();
            let value =
                |text: &Option<&str>| text.map_or(Value::Missing, |text| parse_value(text, value_type));
            if texts.iter().any(|text| *text != texts[0]) {
                columns.push(PartColumn::per_record(name.clone(), value_type, texts.iter().map(value)));
            } else if texts[0].is_some() {
                columns.push(PartColumn::shared(name.clone(), value_type, value(&texts[0])));
            }
        }
        columns
    }

    fn record_decisions(&self, plan: &mut PartPlan, folder: &Folder, pictures: &[&Picture]) {
        if let Some((_, origin)) =
            pictures.iter().find(|picture| picture.has_label()).and_then(|it| it.label.as_ref())
        {
            let origin = match self.labeller.kind(folder.set, origin) {
                LabelKind::Classes => msg!("{0}, as classes", describe(origin)),
                LabelKind::Transcripts => msg!("{0}, as transcripts", describe(origin)),
            };
            plan.decide(Topic::Labels, origin);
        }
        if plan.split.is_some() {
            let origin = pictures[0].split.as_ref().map_or(&Origin::Folder, |(_, origin)| origin);
            plan.decide(Topic::Split, describe(origin));
        }
        if let Some(origin) = &folder.writer_origin {
            plan.decide(Topic::Writers, describe(origin));
        }
    }
}

/// A phrase that can follow the word "from".
fn describe(origin: &Origin) -> Message {
    match origin {
        Origin::Pattern => msg!("the paths of the images, by the label pattern"),
        Origin::List(column) => match &column.name {
            Some(name) => msg!("the column “{0}” of {1}", name, column.file.name()),
            None => msg!("the name of the list {0}", column.file.name()),
        },
        Origin::TextFile(_) => msg!("a text file beside each image"),
        Origin::Folder | Origin::ExportedFolder => msg!("the names of the folders"),
        Origin::Manifest => msg!("the manifest of the export"),
        Origin::Undecided => msg!("lists that could not be used"),
    }
}

/// `007` is text, because as a number it would lose its zeros.
fn type_of(text: &str) -> ColumnType {
    let is_whole = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
        ColumnType::Flag
    } else if text.parse::<i64>().is_ok_and(|number| number.to_string() == text) {
        ColumnType::Integer
    } else if !is_whole && text.parse::<f32>().is_ok_and(f32::is_finite) {
        ColumnType::Number
    } else {
        ColumnType::Text
    }
}

fn common_type(first: ColumnType, second: ColumnType) -> ColumnType {
    match (first, second) {
        _ if first == second => first,
        (ColumnType::Integer | ColumnType::Number, ColumnType::Integer | ColumnType::Number) => {
            ColumnType::Number
        }
        _ => ColumnType::Text,
    }
}

fn parse_value(text: &str, value_type: ColumnType) -> Value<'static> {
    match value_type {
        ColumnType::Flag => text.eq_ignore_ascii_case("true").into(),
        ColumnType::Integer => text.parse::<i64>().ok().into(),
        ColumnType::Number => text.parse::<f32>().ok().into(),
        _ => text.to_owned().into(),
    }
}

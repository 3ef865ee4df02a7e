//! What a format must do before any record is read: recognise its files, and open them as parts.

use std::path::PathBuf;
use std::sync::Arc;

use super::options::ReadingOptions;
use super::plan::PartPlan;
use crate::model::{Error, Finding, Message};
use crate::source::{Input, Listing, Source};

pub trait Format: Sync {
    /// The name in reports.
    fn name(&self) -> &'static str;

    /// Whether a lower-case file name promises this format. Content alone decides what a file is.
    fn is_named(&self, name: &str) -> bool;

    /// Whether the file starts as this format does.
    fn recognise(&self, input: &mut Input) -> bool;

    /// Whether this format's records turn up within the first `reach` bytes, after a bad start.
    fn recognise_damaged(&self, _input: &mut Input, _reach: u64) -> bool {
        false
    }

    /// Whether each file is a single picture, which may as well be a plot or a preview.
    fn is_one_picture(&self) -> bool {
        false
    }

    /// What the other file of a pair may be called, the likeliest first. A server cannot be asked for
    /// a list of its files.
    fn partner_names(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// Groups this format's files into parts, each with a reader. For a file that it leaves out, it
    /// gives the reason.
    fn open(&self, files: &[Arc<Source>], opening: &mut Opening);
}

/// What a file is, by its content.
pub enum Identity {
    /// The source is the unpacked one, if the file was compressed.
    Data(&'static dyn Format, Arc<Source>),
    Zip(Arc<Source>),
    /// Nothing that can be opened.
    Foreign(Foreign),
}

/// A file of no format that is read.
pub struct Foreign {
    /// What it is, and what to do about it.
    pub why: Message,
    pub holds: Holds,
}

/// What a [`Foreign`] file seems to hold, by its content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    /// Other files, as a tar archive does, or records of samples.
    Samples,
    /// Arrays or tables, which may be samples or labels.
    Arrays,
    /// One image.
    Picture,
    /// Text that names image files or describes what is in them.
    Annotations,
    /// Any other table or list, which may be one of labels.
    List,
    /// Other text, a document or a program.
    NoData,
    /// Nothing, or an error page: what a failed download leaves.
    FailedDownload,
    /// Its bytes cannot be had.
    Unreadable,
    /// Bytes of no known kind.
    Unknown,
}

/// What formats may look at while they open their files, and where they leave the results.
pub struct Opening<'a> {
    pub options: &'a ReadingOptions,
    /// Finds the files beside one that was opened, such as its label file.
    pub listing: &'a Listing,
    /// Tells what such a file is.
    pub identify: fn(&Arc<Source>) -> Identity,
    /// The listed files that no format has used so far. Pictures are opened last, and only they see these.
    pub other_files: Vec<Arc<Source>>,
    /// Ends the opening, because one of the user's options cannot be followed.
    pub refusal: Option<Error>,
    /// Whether some format has followed the user's label file or column, or has said why it cannot.
    pub has_followed_label_choice: bool,
    pub plans: Vec<PartPlan>,
    /// About files that are used in spite of a fault.
    pub findings: Vec<Finding>,
    /// About the opening as a whole, such as an offer to read the files in another way.
    pub notes: Vec<Message>,
    pub set_aside: Vec<(PathBuf, SetAside)>,
}

/// Why a format does not use a file.
pub enum SetAside {
    /// It has the same content as this file, which is used.
    CopyOf(PathBuf),
    /// It is of the format, and nothing suggests that it holds samples or labels.
    Stray(Message),
    /// It should have given samples or labels, and is damaged or no data at all.
    Unusable(Message),
    /// It is sound and seems to hold samples, which are not read.
    UnusedSamples(Message),
    /// It is sound and seems to hold labels, which no sample gets.
    UnusedLabels(Message),
}

impl<'a> Opening<'a> {
    pub fn new(
        options: &'a ReadingOptions,
        listing: &'a Listing,
        identify: fn(&Arc<Source>) -> Identity,
    ) -> Self {
        Self {
            options,
            notes: Vec::new(),
            listing,
            identify,
            other_files: Vec::new(),
            refusal: None,
            has_followed_label_choice: false,
            plans: Vec::new(),
            findings: Vec::new(),
            set_aside: Vec::new(),
        }
    }

    pub fn set_aside(&mut self, file: &Source, why: SetAside) {
        self.set_aside.push((file.path.clone(), why));
    }
}

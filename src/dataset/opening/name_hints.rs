//! What the name of a file suggests about it, where its content leaves that open.

use std::path::Path;

use crate::format::export_layout::SUMMARY_FILE;
use crate::model::{Split, file_name, words};

/// Words in the names of files that describe a dataset or the work on it.
const PAPERWORK_WORDS: &[&str] = &[
    "readme",
    "license",
    "licence",
    "licenses",
    "copying",
    "copyright",
    "notice",
    "changelog",
    "citation",
    "authors",
    "credits",
    "requirements",
    "notes",
    "todo",
    "md",
    "sha",
    "checksum",
    "checksums",
    "log",
    "config",
    "settings",
    "review",
    "lock",
    "thumbs",
];
const PAPERWORK_NAMES: &[&str] = &[
    SUMMARY_FILE,
    "dataset_info.json",
    "dataset_infos.json",
    "dataset_dict.json",
    "features.json",
    "state.json",
    "dataset-metadata.json",
    "package.json",
    "cmakelists.txt",
];
const MODEL_WORDS: &[&str] = &["model", "weights", "checkpoint", "ckpt", "tfevents"];
const MODEL_SUFFIXES: &[&str] = &["pth", "pb", "onnx", "safetensors", "tflite", "caffemodel"];
/// Models are saved in these formats as often as data is.
const MODEL_OR_DATA_SUFFIXES: &[&str] = &["pt", "h5", "hdf5", "pkl", "pickle"];
const DATA_WORDS: &[&str] = &[
    "data",
    "dataset",
    "set",
    "image",
    "images",
    "img",
    "imgs",
    "x",
    "samples",
    "batch",
    "shard",
    "part",
    "digits",
    "letters",
    "chars",
    "characters",
    "words",
    "lines",
    "trainset",
    "testset",
];
/// `mnist.h5` is the set, and `mnist_cnn.h5` was trained on it.
const SET_NAMES: &[&str] =
    &["mnist", "emnist", "kmnist", "qmnist", "fashion", "usps", "svhn", "cifar", "hwdb", "casia", "iam"];
const PROGRAM_AND_MEDIA_SUFFIXES: &[&str] = &[
    "exe", "dll", "dylib", "pyc", "ipynb", "doc", "ppt", "ttf", "ttc", "otf", "mp4", "mov", "avi", "mp3",
    "wav",
];
const LABEL_WORDS: &[&str] = &[
    "label",
    "labels",
    "y",
    "target",
    "targets",
    "gt",
    "truth",
    "groundtruth",
    "annotation",
    "annotations",
    "xml",
    "transcripts",
    "transcriptions",
];
const CLASS_NAME_WORDS: &[&str] = &["dict", "map", "mapping", "meta", "names", "classes", "charset", "vocab"];

pub struct NameHints {
    /// In lower case, without `.gz` and the like.
    pub plain: String,
    words: Vec<String>,
}

impl NameHints {
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name::without_compression(&name);
        Self { plain: name.to_lowercase(), words: words(name) }
    }

    /// A README, a licence, a list of checksums and the like.
    pub fn is_paperwork(&self) -> bool {
        PAPERWORK_NAMES.contains(&self.plain.as_str())
            || self.has_any(PAPERWORK_WORDS) && !self.suggests_labels()
    }

    /// Trained models use the same formats as data does, and programs and films are as large.
    pub fn is_model_or_media(&self) -> bool {
        let is_named_so = self.has_any(MODEL_WORDS) && !self.suggests_labels()
            || self.has_suffix(MODEL_SUFFIXES) && !self.suggests_data()
            || self.has_suffix(PROGRAM_AND_MEDIA_SUFFIXES);
        is_named_so && !self.has_split()
    }

    /// Such as `best.pt` or `svm.pkl`, and not `train.pt` or `images.h5`.
    pub fn is_probable_model(&self) -> bool {
        self.may_be_model() && !self.suggests_data()
    }

    /// Whether models are saved with its suffix. PyTorch's `.pth.tar` is no archive.
    pub fn may_be_model(&self) -> bool {
        self.has_suffix(MODEL_SUFFIXES)
            || self.has_suffix(MODEL_OR_DATA_SUFFIXES)
            || self.plain.ends_with(".pth.tar")
    }

    fn suggests_data(&self) -> bool {
        let stem = words(self.plain.rsplit_once('.').map_or("", |(stem, _)| stem));
        let is_set =
            stem.iter().all(|word| SET_NAMES.contains(&word.as_str()) || word.parse::<u64>().is_ok());
        is_set
            || self.has_any(DATA_WORDS)
            || self.has_split()
            || self.suggests_labels()
            || self.suggests_class_names()
    }

    fn has_suffix(&self, wanted: &[&str]) -> bool {
        self.plain.rsplit_once('.').is_some_and(|(_, suffix)| wanted.contains(&suffix))
    }

    pub fn suggests_labels(&self) -> bool {
        self.has_any(LABEL_WORDS) || self.plain.contains("label") || self.plain.contains("idx1")
    }

    pub fn suggests_class_names(&self) -> bool {
        self.has_any(CLASS_NAME_WORDS)
    }

    pub fn has_split(&self) -> bool {
        self.words.iter().any(|word| Split::from_word(word).is_some())
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&word.as_str()))
    }
}

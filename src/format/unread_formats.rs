//! Well-known formats that are not read: how to tell each, and what to do with it.

use super::opener::{Foreign, Holds};
use crate::model::{Message, msg};

#[derive(Clone, Copy)]
enum Kind {
    /// With the tool that unpacks it.
    Archive(&'static str),
    /// With the Python package that reads it.
    Arrays(&'static str),
    /// Records of image files, with the Python package that reads them.
    Records(&'static str),
    Features,
    CifarPickle,
    Spreadsheet,
    Picture,
    NoData,
}

use Kind::{Archive, Arrays, CifarPickle, Features, NoData, Picture, Records, Spreadsheet};

const PYTORCH: (&str, Kind) = ("PyTorch", Arrays("torch"));
const PICKLE: (&str, Kind) = ("Python pickle", Arrays("pickle"));

/// An offset, the bytes there, and the format's name and kind. The first that fits counts.
const SIGNATURES: &[(usize, &[u8], (&str, Kind))] = &[
    (257, b"ustar", ("tar", Archive("`tar xf`"))),
    (0, b"ALZ\x01", ("ALZ", Archive("`unar` / `unalz`"))),
    (0, b"Rar!\x1A\x07", ("RAR", Archive("`unar` / `unrar`"))),
    (0, b"7z\xBC\xAF\x27\x1C", ("7z", Archive("`7z x`"))),
    (0, b"\x28\xB5\x2F\xFD", ("Zstandard", Archive("`unzstd`"))),
    (4, b"1AY&SY", ("bzip2", Archive("`bunzip2`"))),
    (0, b"\x04\x22\x4D\x18", ("LZ4", Archive("`unlz4`"))),
    (0, b"\x1F\x9D\x90", ("compress (.Z)", Archive("`gunzip`"))),
    (0, b"MATLAB 5.0 MAT", ("MAT v5", Arrays("scipy.io"))),
    (0, b"MATLAB 7.3 MAT", ("MAT v7.3", Arrays("h5py"))),
    (0, b"\x89HDF\r\n\x1A\n", ("HDF5", Arrays("h5py"))),
    (512, b"\x89HDF\r\n\x1A\n", ("HDF5", Arrays("h5py"))),
    (0, b"ARROW1", ("Arrow", Arrays("pyarrow"))),
    (0, b"FEA1", ("Feather", Arrays("pyarrow"))),
    (0, b"PAR1", ("Parquet", Arrays("pyarrow"))),
    (0, b"SQLite format 3\0", ("SQLite", Arrays("sqlite3"))),
    (0, b"\x80\x02\x8A\x0A\x6C\xFC\x9C\x46", PYTORCH),
    (16, b"\xDE\xC0\xEF\xBE", ("LMDB", Records("lmdb"))),
    (12, b"\xDE\xC0\xEF\xBE", ("LMDB", Records("lmdb"))),
    (0, b"\x0A\x23\xD7\xCE", ("RecordIO", Records("mxnet"))),
    (4, b"MPF\0", ("MPF", Features)),
    (4, b"jP  \r\n", ("JPEG 2000", Picture)),
    (0, b"\xFF\x4F\xFF\x51", ("JPEG 2000", Picture)),
    (4, b"JXL \r\n", ("JPEG XL", Picture)),
    (4, b"ftypavif", ("AVIF", Picture)),
    (4, b"ftyphei", ("HEIF", Picture)),
    (4, b"ftypmif1", ("HEIF", Picture)),
    (0, b"8BPS", ("Photoshop", Picture)),
    (0, b"qoif", ("QOI", Picture)),
    (0, b"\x76\x2F\x31\x01", ("OpenEXR", Picture)),
    (0, b"AT&TFORM", ("DjVu", Picture)),
    (128, b"DICM", ("DICOM", Picture)),
    (0, b"%PDF-", ("PDF", NoData)),
    (0, b"\x7FELF", ("ELF", NoData)),
];

/// Formats with a weak signature or none, by their suffixes.
const SUFFIXES: &[(&[&str], (&str, Kind))] = &[
    (&["tar"], ("tar", Archive("`tar xf`"))),
    (&["pkl", "pickle"], PICKLE),
    (&["arrow"], ("Arrow", Arrays("pyarrow"))),
    (&["mat"], ("MAT", Arrays("scipy.io"))),
    (&["ldb", "sst"], ("LevelDB", Records("plyvel"))),
    (&["xls"], ("Excel", Spreadsheet)),
    (&["svg"], ("SVG", Picture)),
    (&["tga"], ("TGA", Picture)),
    (&["pcx"], ("PCX", Picture)),
    (&["jxl"], ("JPEG XL", Picture)),
];

/// Formats that are zips inside. Their members are no samples, not even the pictures.
const ZIP_SUFFIXES: &[(&[&str], (&str, Kind))] = &[
    (&["xlsx", "xlsm"], ("Excel", Spreadsheet)),
    (&["ods"], ("OpenDocument", Spreadsheet)),
    (&["pt", "pth"], PYTORCH),
    (&["docx", "pptx"], ("Office", NoData)),
    (&["odt", "odp"], ("OpenDocument", NoData)),
    (&["keras"], ("Keras", NoData)),
];

/// The usual suffixes of the formats above that hold many samples or labels.
const DATA_SUFFIXES: &[&str] = &[
    "tar", "tgz", "7z", "zst", "bz2", "h5", "hdf5", "mat", "arrow", "parquet", "mdb", "pkl", "pickle", "pt",
    "rec", "sqlite", "xls", "xlsx", "npy", "npz",
];

/// Whether a lower-case name promises samples or labels in one of these formats.
pub fn is_named(name: &str) -> bool {
    DATA_SUFFIXES.contains(&suffix_of(name))
}

/// `name` is in lower case, and `head` is the start of the file without any gzip or xz around it.
pub fn recognise(name: &str, head: &[u8]) -> Option<Foreign> {
    let has = |offset: usize, bytes: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(bytes));
    let format = match SIGNATURES.iter().find(|(offset, bytes, _)| has(*offset, bytes)) {
        Some((.., ("tar", kind))) if matches!(suffix_of(name), "gz" | "tgz") => ("tar.gz", *kind),
        Some((.., format)) => *format,
        None if is_pickle(head) && is_cifar_batch(name, head) => ("CIFAR", CifarPickle),
        None if is_pickle(head) => PICKLE,
        None => by_suffix(SUFFIXES, name)?,
    };
    Some(describe(format))
}

/// What a file that starts like a zip is, if it is not an archive.
pub fn stored_as_zip(name: &str, head: &[u8]) -> Option<Foreign> {
    // PyTorch's first member is `data.pkl`, in a folder. Its files have many suffixes, even `.bin`.
    let is_pytorch = suffix_of(name) != "zip" && memchr::memmem::find(head, b"/data.pkl").is_some();
    Some(describe(if is_pytorch { PYTORCH } else { by_suffix(ZIP_SUFFIXES, name)? }))
}

fn suffix_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, suffix)| suffix)
}

fn by_suffix(table: &[(&[&str], (&'static str, Kind))], name: &str) -> Option<(&'static str, Kind)> {
    table.iter().find(|(suffixes, _)| suffixes.contains(&suffix_of(name))).map(|(_, format)| *format)
}

/// The protocol's number, and then the start of a frame, a dict, a list, a tuple or an object.
fn is_pickle(head: &[u8]) -> bool {
    matches!(head, [0x80, 4 | 5, 0x95, ..] | [0x80, 2..=5, b'}' | b']' | b'(' | b'c', ..])
}

fn is_cifar_batch(name: &str, head: &[u8]) -> bool {
    let has_key = |key: &str| memchr::memmem::find(head, key.as_bytes()).is_some();
    name.starts_with("data_batch_") || name == "test_batch" || has_key("batch_label") || has_key("_s_00")
}

fn describe((format, kind): (&str, Kind)) -> Foreign {
    let holds = match kind {
        Archive(_) | Records(_) | Features | CifarPickle => Holds::Samples,
        Arrays(_) => Holds::Arrays,
        Spreadsheet => Holds::Annotations,
        Picture => Holds::Picture,
        NoData => Holds::NoData,
    };
    Foreign { why: advice(format, kind), holds }
}

fn advice(format: &str, kind: Kind) -> Message {
    match kind {
        Archive(tool) => msg!(
            "It is an archive in the {0} format. Unpack it with {1}, then open what was inside.",
            format,
            tool
        ),
        Arrays(package) | Records(package) => msg!(
            "It is a file in the {0} format, which Glyphscope does not read. Read it with Python's `{1}`, and save it as NumPy arrays or as images with a CSV list.",
            format,
            package
        ),
        Features => {
            msg!("It is a CASIA MPF file, which holds feature vectors and no images. Download the GNT files.")
        }
        CifarPickle => {
            msg!("It is a Python pickle from CIFAR's Python version. Download the binary version.")
        }
        Spreadsheet => {
            msg!("It is a spreadsheet in the {0} format. If it holds labels, save it as CSV.", format)
        }
        Picture => {
            msg!(
                "It is a picture in the {0} format, which Glyphscope does not read. Convert it to PNG.",
                format
            )
        }
        NoData => msg!("It is a file in the {0} format, not image data.", format),
    }
}

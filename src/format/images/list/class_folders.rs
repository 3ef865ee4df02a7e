//! Where both a list and class folders could label the pictures, which counts, and the note that says so.

use super::find::List;
use crate::format::images::collection::{Collection, Origin};
use crate::format::label_headings;
use crate::model::{Message, OptionName, msg};

/// The label pattern that takes the folder in which a picture lies.
const PATTERN_FOR_FOLDER: &str = "([^/]+)/[^/]+$";

/// Whether the folders count before a column, as `cat` and `dog` do before one headed `gender`.
pub fn outrank(list: &List, column: usize, collection: &Collection) -> bool {
    let has_class =
        |picture: usize| !collection.folders[collection.pictures[picture].folder].class.is_empty();
    list.table.has_header
        && label_headings::rank(&list.table.columns[column]).is_none()
        && list.found().any(|(_, picture)| has_class(picture))
}

/// For a list whose `column` has not given the labels, if the folders have.
pub fn note_on_kept(list: &List, column: usize, collection: &Collection) -> Option<Message> {
    let mut labels = list.found().map(|(_, picture)| &collection.pictures[picture].label);
    labels.any(|label| matches!(label, Some((_, Origin::Folder)))).then(|| {
        msg!(
            "{0}: the labels were taken from the class folders. To take them from this list, use {1} '{2}'",
            &list.file.path,
            OptionName::LabelColumn,
            &list.table.columns[column]
        )
    })
}

/// For a list whose `column` has given the labels, if a class folder says otherwise.
pub fn note_on_overruled(list: &List, column: usize, collection: &Collection) -> Option<Message> {
    let differs = |(row, picture): (usize, usize)| {
        let class = &collection.folders[collection.pictures[picture].folder].class;
        !class.is_empty() && class.join("/") != list.table.cell(row, column)
    };
    list.found().any(differs).then(|| {
        msg!(
            "{0}: the labels were taken from this list, and not from the folders. To take the names of the folders, use {1} '{2}'",
            &list.file.path,
            OptionName::LabelPattern,
            PATTERN_FOR_FOLDER
        )
    })
}

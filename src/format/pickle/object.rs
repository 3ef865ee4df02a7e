//! One object of a pickle.

use std::borrow::Cow;

/// A position in the list of all objects.
pub type ObjectId = usize;

pub enum Object<'a> {
    None,
    Whole(i64),
    Float(f64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
    /// A list or a tuple.
    List(Vec<ObjectId>),
    Map(Vec<(ObjectId, ObjectId)>),
    /// The name of a function or a class, without its module.
    Function(&'a [u8]),
    /// A call that was not made, and the state that its result would have been given.
    Call {
        function: ObjectId,
        arguments: ObjectId,
        state: Option<ObjectId>,
    },
}

impl Object<'_> {
    pub fn is_function(&self, name: &str) -> bool {
        matches!(self, Self::Function(own) if *own == name.as_bytes())
    }

    /// How many bytes a text has. Other objects have none.
    pub fn stored_length(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            _ => 0,
        }
    }
}

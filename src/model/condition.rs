//! What a filter asks of the values of one column.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::ops::RangeBounds;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::error::{Result, refuse};
use super::label::Label;
use super::value::Value;

/// One thing that can be asked of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// It is this value. A line of text also passes for each character that it holds.
    Is(Value<'static>),
    /// It is this text, whatever the case of its ASCII letters.
    IsInAnyCase(String),
    /// It is a path that matches this pattern.
    Matches(GlobPattern),
    /// It is a number within these bounds.
    Within(Bound<f64>, Bound<f64>),
}

/// A shell pattern for files. It matches by name, or by the end of the path if it has a `/`.
#[derive(Clone, Debug)]
pub struct GlobPattern(GlobMatcher);

impl GlobPattern {
    /// Refuses a pattern that is not valid, such as `[a`.
    pub fn new(pattern: &str) -> Result<Self> {
        match GlobBuilder::new(pattern).backslash_escape(false).build() {
            Ok(glob) => Ok(Self(glob.compile_matcher())),
            Err(error) => refuse!("The file pattern is not valid: {0}", error.to_string()),
        }
    }

    /// The pattern as it was given.
    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    fn matches(&self, path: &Path) -> bool {
        if !self.text().contains('/') {
            return path.file_name().is_some_and(|name| self.0.is_match(name));
        }
        let mut ends = path.ancestors().filter_map(|above| path.strip_prefix(above).ok());
        ends.any(|end| self.0.is_match(end)) || self.0.is_match(Path::new(".").join(path))
    }
}

impl PartialEq for GlobPattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.glob() == other.0.glob()
    }
}

/// All the tests on one column. Values and patterns are alternatives, as in "安 or 完". Bounds must
/// all hold, as in "above 100 and below 200".
#[derive(Default)]
pub struct Condition<'a> {
    /// A set, because a filter may name thousands of classes.
    values: BTreeSet<Value<'a>>,
    texts_in_any_case: Vec<&'a str>,
    patterns: Vec<&'a GlobPattern>,
    bounds: Vec<(Bound<f64>, Bound<f64>)>,
}

impl<'a> Condition<'a> {
    pub(crate) fn add(&mut self, test: &'a Test) {
        match test {
            Test::Is(value) => _ = self.values.insert(value.borrowed()),
            Test::IsInAnyCase(text) => self.texts_in_any_case.push(text),
            Test::Matches(pattern) => self.patterns.push(pattern),
            Test::Within(low, high) => self.bounds.push((*low, *high)),
        }
    }

    /// Whether `value` meets the condition.
    pub fn passes(&self, value: &Value) -> bool {
        let is_within_bounds =
            self.bounds.iter().all(|bounds| value.as_f64().is_some_and(|number| bounds.contains(&number)));
        let has_alternatives =
            !(self.values.is_empty() && self.texts_in_any_case.is_empty() && self.patterns.is_empty());
        is_within_bounds && (!has_alternatives || self.is_an_alternative(value))
    }

    /// Whether a test asks for exactly this value.
    pub(crate) fn names(&self, value: &Value) -> bool {
        self.values.contains(value)
    }

    fn is_an_alternative(&self, value: &Value) -> bool {
        if self.names(value) {
            return true;
        }
        match value {
            Value::Text(text) => self.texts_in_any_case.iter().any(|other| other.eq_ignore_ascii_case(text)),
            Value::Path(path) => self.patterns.iter().any(|pattern| pattern.matches(path)),
            Value::Label(label) if matches!(**label, Label::Line(_)) => {
                label.classes().any(|character| self.names(&character.into()))
            }
            _ => false,
        }
    }
}

//! Which options make sense together, whatever the data.

use super::options::Options;
use super::sink::{FormatOption, FormatOptions, SINKS};
use super::size::Size;
use crate::model::{Message, OptionName, Result, msg, refuse};

impl Options {
    /// Refuses values that are out of range, and options that the target has no use for.
    pub fn validate(&self) -> Result<()> {
        if let Some(size) = self.size
            && !size.is_within_limits()
        {
            refuse!("Each side of {0} must be from 1 to {1}.", OptionName::Size, Size::LONGEST);
        }
        if let Some(share) = self.holdout {
            let is_a_share = share > 0.0 && share < 1.0;
            if !is_a_share {
                refuse!("{0} must lie between 0 and 1, such as 0.2.", OptionName::Holdout);
            }
            if self.by.is_none() {
                refuse!(
                    "{0} needs {1} or {2}.",
                    OptionName::Holdout,
                    OptionName::ByWriter,
                    OptionName::ByClass
                );
            }
        }
        if let Some(megabytes) = self.shard_size
            && (megabytes <= 0.0 || !megabytes.is_finite())
        {
            refuse!("{0} must be above 0.", OptionName::ShardSize);
        }
        for format in all_format_options() {
            let unused = self.unused_among(format.options);
            if self.without(&unused) != *self {
                let names: Vec<_> = unused.iter().map(|option| option.name).collect();
                refuse!("{0} apply only to {1}.", list_of(&names), format.target);
            }
        }
        Ok(())
    }

    /// These options without those that the target has no use for.
    pub fn for_target(&self) -> Self {
        let unused: Vec<_> =
            all_format_options().flat_map(|format| self.unused_among(format.options)).collect();
        self.without(&unused)
    }

    /// Those of some format's options that the target does not have too.
    fn unused_among<'a>(&self, options: &'a [FormatOption]) -> Vec<&'a FormatOption> {
        let own = self.to.sink().format_options().map_or(&[][..], |own| own.options);
        options.iter().filter(|option| own.iter().all(|own| own.name != option.name)).collect()
    }

    /// These options, with some that belong to formats set back to their defaults.
    fn without(&self, format_options: &[&FormatOption]) -> Self {
        let mut options = self.clone();
        for option in format_options {
            (option.reset)(&mut options);
        }
        options
    }
}

fn all_format_options() -> impl Iterator<Item = FormatOptions> {
    SINKS.iter().filter_map(|sink| sink.format_options())
}

/// "a, b and c".
fn list_of(options: &[OptionName]) -> Message {
    match options {
        [] => msg!("{0}", ""),
        [only] => msg!("{0}", *only),
        [first, last] => msg!("{0} and {1}", *first, *last),
        [first, rest @ ..] => msg!("{0}, {1}", *first, list_of(rest)),
    }
}

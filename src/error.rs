//! Everything that can go wrong, worded for the person who has to fix it.

use std::fmt;

/// The result of every fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// An index into an array, printed the way it would be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Index(pub Vec<usize>);

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0[..] {
            [] => write!(f, "index 0"),
            [only] => write!(f, "index {only}"),
            _ => write!(f, "index {}", Tuple(&self.0)),
        }
    }
}

/// A shape or an index, printed as Python does.
pub(crate) struct Tuple<'a>(pub &'a [usize]);

impl fmt::Display for Tuple<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(usize::to_string).collect();
        let comma = if parts.len() == 1 { "," } else { "" };
        write!(f, "({}{comma})", parts.join(", "))
    }
}

/// What is wrong with the draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Some values cannot be used. The error's index is that of the first.
    Values {
        /// How many.
        count: usize,
        /// What they are, such as "infinite".
        kind: String,
    },
    /// A whole column cannot. The error's index leaves out the axes of the draws.
    Column(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values { count: 1, kind } => write!(f, "1 value is {kind},"),
            Self::Values { count, kind } => write!(f, "{count} values are {kind}, the first"),
            Self::Column(problem) => f.write_str(problem),
        }
    }
}

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is outside its domain.
    #[error("{0}")]
    Invalid(String),
    /// The values of one column, such as one time of a curve, cannot be summarised.
    #[error("{problem} at {index}; {advice}")]
    Column {
        /// What is wrong.
        problem: Problem,
        /// Where it is, as an index over the axes that `problem` speaks of.
        index: Index,
        /// The flat position of the column.
        column: usize,
        /// What to do about it.
        advice: &'static str,
    },
    /// The allocator refused a buffer.
    #[error("cannot allocate {bytes} bytes; pass fewer values at a time")]
    OutOfMemory {
        /// The size of the buffer.
        bytes: usize,
    },
    /// The caller asked to stop, through [`crate::interruptible`] or a scheduler of chunks.
    #[error("the call was interrupted")]
    Interrupted,
}

/// The message when two reads of the draws disagree.
pub(crate) const CHANGED: &str = "the draws changed while they were being read";

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// Looks up an option by its name, listing the names if there is no such option.
pub(crate) fn choose<T: Copy>(option: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(known, _)| *known == name);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(n, _)| format!("{n:?}")).collect();
        let names = names.join(", ");
        Error::Invalid(format!("{option} must be one of {names}, not {name:?}"))
    })
}

//! The one error type: an MPI error class for the program, and a cause for the person.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// What kind of failure it was, named after the MPI error class that the ABI returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Arg,
    Buffer,
    Comm,
    Count,
    Intern,
    Io,
    /// Ranks made different collective calls.
    Mismatch,
    NoMem,
    Op,
    Other,
    Rank,
    Request,
    Root,
    /// A message was shorter than its room, and fills the start of it.
    Short,
    Topology,
    Truncate,
    Type,
    /// A code that MPI, another rank or a callback gave us, passed on as it is.
    Code(i32),
}

impl Class {
    #[cold]
    pub fn because(self, cause: impl fmt::Display) -> Error {
        Error(Box::new((self, cause.to_string())))
    }
}

/// Boxed, so that a `Result` on a hot path stays one word.
#[derive(Clone, Debug)]
pub struct Error(Box<(Class, String)>);

impl Error {
    pub fn class(&self) -> Class {
        self.0.0
    }

    /// This error, unless it is only [`Class::Short`].
    pub fn or_graver(self, later: Self) -> Self {
        if self.class() == Class::Short && later.class() != Class::Short { later } else { self }
    }

    /// Says where the failure happened, in front of its cause.
    pub fn within(self, place: impl fmt::Display) -> Self {
        self.class().because(format_args!("{place}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

/// Returns an error of the given class, with a formatted cause, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $class:ident, $($cause:tt)+) => {
        if !$condition {
            return Err($crate::error::Class::$class.because(format_args!($($cause)+)));
        }
    };
}
pub(crate) use ensure;

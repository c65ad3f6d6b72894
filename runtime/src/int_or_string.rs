//! The value of fields that take a number or a text: a port or its name, a count or a percentage.

use alloc::string::String;
use core::fmt;

/// An `i32` or a string. `80` and `"80"` are different values.
///
/// ```
/// use kubesmith_runtime::{IntOrString, Rounding};
///
/// let quarter = IntOrString::from("25%");
/// assert_eq!(quarter.scaled_to(10, Rounding::Up), Ok(3)); // As `maxSurge`.
/// assert_eq!(quarter.scaled_to(10, Rounding::Down), Ok(2)); // As `maxUnavailable`.
/// assert_eq!(IntOrString::from(8080).to_string(), "8080");
/// ```
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum IntOrString {
    /// A number.
    Int(i32),
    /// A name or a percentage.
    String(String),
}

/// Which way [`IntOrString::scaled_to`] rounds.
#[derive(Clone, Copy, Debug)]
pub enum Rounding {
    /// As a Deployment's `maxSurge`.
    Up,
    /// As a Deployment's `maxUnavailable`.
    Down,
}

impl IntOrString {
    /// A number as it is, or a percentage such as `25%` of `total`.
    #[inline]
    pub fn scaled_to(&self, total: i32, rounding: Rounding) -> Result<i32, PercentageError> {
        let text = match self {
            Self::Int(number) => return Ok(*number),
            Self::String(text) => text,
        };
        let Some(Ok(percent)) = text.strip_suffix('%').map(str::parse::<i32>) else {
            return Err(PercentageError::Malformed(text.clone()));
        };
        let bias = match rounding {
            Rounding::Up => 99,
            Rounding::Down => 0,
        };
        let scaled = (i64::from(percent) * i64::from(total) + bias).div_euclid(100);
        i32::try_from(scaled).or(Err(PercentageError::OutOfRange))
    }
}

impl Default for IntOrString {
    #[inline]
    fn default() -> Self {
        Self::Int(0)
    }
}

impl From<i32> for IntOrString {
    #[inline]
    fn from(number: i32) -> Self {
        Self::Int(number)
    }
}

impl From<String> for IntOrString {
    #[inline]
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<&str> for IntOrString {
    #[inline]
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl fmt::Display for IntOrString {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(formatter),
            Self::String(text) => text.fmt(formatter),
        }
    }
}

/// Why [`IntOrString::scaled_to`] has no result.
#[derive(Clone, Debug, PartialEq)]
pub enum PercentageError {
    /// This text is not a whole number followed by `%`.
    Malformed(String),
    /// The result does not fit an `i32`.
    OutOfRange,
}

impl fmt::Display for PercentageError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(text) => write!(formatter, "{text:?} is not a percentage such as 25%"),
            Self::OutOfRange => formatter.write_str("the scaled percentage is out of range"),
        }
    }
}

impl core::error::Error for PercentageError {}

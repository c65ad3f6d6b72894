//! Resource quantities such as `250m` and `1.5Gi`: text in, exact values out.
//!
//! [`Quantity`] holds only its text. Each operation reads that text (`text`) into an exact
//! number (`decimal`), so nothing can disagree with what goes on the wire.

mod decimal;
mod text;

use alloc::string::{String, ToString};
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use self::decimal::{Decimal, INT64_DIGITS};
use self::text::Family;

/// An amount of a resource, in Kubernetes' notation.
///
/// It keeps the text it was given, and compares, orders and hashes by value. Values are those of
/// the API server: rounded away from zero to nine decimal places and, with a binary suffix, capped
/// at 2<sup>63</sup> - 1. Text that is no quantity equals only the same text, and sorts last.
///
/// ```
/// use kubesmith_runtime::Quantity;
///
/// let heap: Quantity = "1.5Gi".parse()?;
/// assert_eq!(heap, Quantity("1536Mi".into()));
/// assert_eq!(heap.0, "1.5Gi");
///
/// let limit = heap.checked_add(&"512Mi".parse()?)?;
/// assert_eq!(limit.0, "2Gi");
/// assert_eq!(limit.whole_units()?, 2 << 30);
/// # Ok::<(), kubesmith_runtime::QuantityError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Quantity(pub String);

// An inherent method hides a trait's method of the same name, so these avoid the names that
// extension traits for this type use (`to_bytes`, `to_f64`, `as_i64`, `parse`).
impl Quantity {
    /// The same value as Go writes it: the largest suffix of the same family that leaves a whole
    /// number, so `0.5` is `500m` and `1.5Gi` is `1536Mi`. From `1000E` on, where Go drops the
    /// suffix, the value is kept.
    #[inline]
    pub fn canonical_form(&self) -> Result<Self, QuantityError> {
        let (value, family) = text::read(&self.0)?;
        Ok(Self(text::write(value, family)))
    }

    /// The exact sum, in canonical form, with the suffix family of the first term that is not zero.
    #[inline]
    pub fn checked_add(&self, other: &Self) -> Result<Self, QuantityError> {
        sum_of_multiples([(self, 1), (other, 1)])
    }

    /// The exact difference, written as by [`checked_add`](Self::checked_add).
    #[inline]
    pub fn checked_sub(&self, other: &Self) -> Result<Self, QuantityError> {
        sum_of_multiples([(self, 1), (other, -1)])
    }

    /// The exact product with a whole number, such as a count of replicas, in canonical form.
    #[inline]
    pub fn checked_scale(&self, factor: i64) -> Result<Self, QuantityError> {
        sum_of_multiples([(self, factor)])
    }

    /// The exact sum of all terms, written as by [`checked_add`](Self::checked_add); `0` of none.
    pub fn checked_sum<'a>(
        terms: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, QuantityError> {
        sum_of_multiples(terms.into_iter().map(|term| (term, 1)))
    }

    /// The value in whole units (bytes, cores), rounded away from zero.
    #[inline]
    pub fn whole_units(&self) -> Result<i64, QuantityError> {
        self.units(0)
    }

    /// The value in thousandths (millicores), rounded away from zero.
    #[inline]
    pub fn milli_units(&self) -> Result<i64, QuantityError> {
        self.units(-3)
    }

    /// The nearest `f64`.
    #[inline]
    pub fn float_units(&self) -> Result<f64, QuantityError> {
        let (value, _) = text::read(&self.0)?;
        match alloc::format!("{}e{}", value.text(value.exponent), value.exponent).parse::<f64>() {
            Ok(float) if float.is_finite() => Ok(float),
            _ => Err(QuantityError::OutOfRange),
        }
    }

    #[inline]
    fn units(&self, exponent: i64) -> Result<i64, QuantityError> {
        let (mut value, _) = text::read(&self.0)?;
        value.round_up(exponent);
        match value.in_units(exponent).map(i64::try_from) {
            Some(Ok(units)) => Ok(units),
            _ => Err(QuantityError::OutOfRange),
        }
    }

    #[inline]
    fn decimal(&self) -> Option<Decimal> {
        Some(text::read(&self.0).ok()?.0)
    }
}

/// The sum of each term times its factor.
fn sum_of_multiples<'a>(
    terms: impl IntoIterator<Item = (&'a Quantity, i64)>,
) -> Result<Quantity, QuantityError> {
    let (mut sum, mut family) = (Decimal::default(), Family::Metric);
    for (term, factor) in terms {
        let (value, own_family) = text::read(&term.0)?;
        if sum.is_zero() {
            family = own_family;
        }
        if sum.is_zero() && factor == 1 {
            sum = value;
        } else if sum.add_multiple(&value, factor).is_none() {
            return Err(QuantityError::OutOfRange);
        }
    }
    // A result past the binary cap or the largest exponent would be read as another value.
    let large = (sum.leading_place() >= INT64_DIGITS as i64).then(|| sum.clone());
    let written = Quantity(text::write(sum, family));
    match large.is_none() || large == written.decimal() {
        true => Ok(written),
        false => Err(QuantityError::OutOfRange),
    }
}

impl From<i64> for Quantity {
    #[inline]
    fn from(units: i64) -> Self {
        Self(units.to_string())
    }
}

impl FromStr for Quantity {
    type Err = QuantityError;

    /// Checks the text and keeps it. A bare suffix, which the server reads as zero, is refused.
    #[inline]
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        text::read(text)?;
        match text.trim().trim_start_matches(['+', '-', '.']).as_bytes() {
            [b'0'..=b'9', ..] => Ok(Self(text.into())),
            _ => Err(QuantityError::Malformed(text.into())),
        }
    }
}

impl fmt::Display for Quantity {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

impl Ord for Quantity {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.0 == other.0 {
            return Ordering::Equal;
        }
        match (self.decimal(), other.decimal()) {
            (Some(left), Some(right)) => left.compare(&right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => self.0.cmp(&other.0),
        }
    }
}

impl PartialOrd for Quantity {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}

impl Hash for Quantity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.decimal() {
            Some(value) => value.hash(state),
            None => self.0.hash(state),
        }
    }
}

/// Why a [`Quantity`] operation has no result.
#[derive(Clone, Debug, PartialEq)]
pub enum QuantityError {
    /// This text is not a quantity.
    Malformed(String),
    /// The result does not fit its type, or a calculation needs more than 38 digits. With a binary
    /// suffix, a result has to fit in an `i64`.
    OutOfRange,
}

impl fmt::Display for QuantityError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(text) => write!(
                formatter,
                "{text:?} is not a quantity: expected a number and at most one suffix, as in 250m, 1.5Gi or 2e3"
            ),
            Self::OutOfRange => formatter.write_str("the quantity is out of range"),
        }
    }
}

impl core::error::Error for QuantityError {}

//! Exact decimal numbers. The exponent is never expanded, so `1e999999999` is one digit.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// `digits` times ten to the `exponent`. Each value has one representation.
#[derive(Hash, PartialEq)]
pub(super) struct Decimal {
    pub negative: bool,
    /// ASCII, with no leading or trailing zero; empty for zero.
    digits: Vec<u8>,
    pub exponent: i64,
}

impl Decimal {
    #[inline]
    pub fn new(negative: bool, mut digits: &[u8], mut exponent: i64) -> Self {
        while let [b'0', rest @ ..] = digits {
            digits = rest;
        }
        while let [rest @ .., b'0'] = digits {
            digits = rest;
            exponent += 1;
        }
        Self {
            negative: negative && !digits.is_empty(),
            digits: digits.to_vec(),
            exponent: if digits.is_empty() { 0 } else { exponent },
        }
    }

    #[inline]
    pub fn from_units(units: i128, exponent: i64) -> Self {
        Self::new(
            units < 0,
            units.unsigned_abs().to_string().as_bytes(),
            exponent,
        )
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The sign and digits, without the exponent.
    #[inline]
    pub fn mantissa_text(&self) -> String {
        let sign = if self.negative { "-" } else { "" };
        let digits = if self.is_zero() {
            b"0"
        } else {
            self.digits.as_slice()
        };
        alloc::format!("{sign}{}", digits.escape_ascii())
    }

    /// The value as a count of ten to the `exponent`, if that is whole and fits.
    #[inline]
    pub fn in_units(&self, exponent: i64) -> Option<i128> {
        if self.is_zero() {
            return Some(0);
        }
        let scale = 10_i128.checked_pow(u32::try_from(self.exponent - exponent).ok()?)?;
        self.mantissa_text()
            .parse::<i128>()
            .ok()?
            .checked_mul(scale)
    }

    /// `self + other * factor`, if the digits fit an `i128`.
    #[inline]
    pub fn add_multiple(&self, other: &Self, factor: i64) -> Option<Self> {
        let exponent = match (self.is_zero(), other.is_zero()) {
            (true, _) => other.exponent,
            (_, true) => self.exponent,
            _ => self.exponent.min(other.exponent),
        };
        let multiple = other.in_units(exponent)?.checked_mul(factor.into())?;
        let sum = self.in_units(exponent)?.checked_add(multiple)?;
        Some(Self::from_units(sum, exponent))
    }

    /// Rounds away from zero to a multiple of ten to the `exponent`.
    #[inline]
    pub fn round_up(&mut self, exponent: i64) {
        if self.exponent < exponent && !self.is_zero() {
            // The last digit is not zero, so cutting it always rounds.
            let cut = usize::try_from(exponent - self.exponent).unwrap_or(usize::MAX);
            self.digits.truncate(self.digits.len().saturating_sub(cut));
            self.exponent = exponent;
            self.multiply_digits(1, 1);
        }
    }

    /// Replaces the digits by `digits * factor + carry`.
    #[inline]
    pub fn multiply_digits(&mut self, factor: u64, mut carry: u128) {
        for digit in self.digits.iter_mut().rev() {
            carry += u128::from(*digit - b'0') * u128::from(factor);
            *digit = b'0' + (carry % 10) as u8;
            carry /= 10;
        }
        let mut digits = carry.to_string().into_bytes();
        digits.extend_from_slice(&self.digits);
        *self = Self::new(self.negative, &digits, self.exponent);
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self.negative, other.negative) {
            (false, false) => self.compare_size(other),
            (false, true) => Ordering::Greater,
            (true, false) => Ordering::Less,
            (true, true) => other.compare_size(self),
        }
    }

    /// Compares without the signs.
    #[inline]
    pub fn compare_size(&self, other: &Self) -> Ordering {
        self.leading_place()
            .cmp(&other.leading_place())
            .then(self.digits.cmp(&other.digits))
    }

    #[inline]
    fn leading_place(&self) -> i64 {
        if self.is_zero() {
            i64::MIN
        } else {
            self.exponent + self.digits.len() as i64
        }
    }
}

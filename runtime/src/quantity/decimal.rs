//! Exact decimal numbers. The exponent is never expanded, so `1e999999999` is one digit.

use alloc::{string::String, vec::Vec};
use core::cmp::Ordering;

/// `digits` times ten to the `exponent`. Each value has one representation.
#[derive(Clone, Default, Hash, PartialEq)]
pub(super) struct Decimal {
    negative: bool,
    /// From 0 to 9, the lowest first, with no zero at either end; empty for zero.
    digits: Vec<u8>,
    pub exponent: i64,
}

/// How many digits `i64::MAX` has.
pub(super) const INT64_DIGITS: usize = 19;

impl Decimal {
    /// From the ASCII digits before and after the point.
    #[inline]
    pub fn new(negative: bool, whole: &[u8], fraction: &[u8], exponent: i64) -> Self {
        let mut digits = Vec::with_capacity(whole.len() + fraction.len() + INT64_DIGITS);
        for part in [fraction, whole] {
            for digit in part.iter().rev() {
                digits.push(digit - b'0');
            }
        }
        let mut value = Self {
            negative,
            digits,
            exponent: exponent - fraction.len() as i64,
        };
        value.trim();
        value
    }

    /// Becomes `units` × 10^`exponent`.
    #[inline]
    pub fn set(&mut self, units: i128, exponent: i64) {
        (self.negative, self.exponent) = (units < 0, exponent);
        self.digits.clear();
        self.push_digits(units.unsigned_abs());
    }

    /// Adds the digits of `high` as the most significant ones.
    #[inline]
    fn push_digits(&mut self, mut high: u128) {
        while high > 0 {
            self.digits.push((high % 10) as u8);
            high /= 10;
        }
        self.trim();
    }

    #[inline]
    fn trim(&mut self) {
        while let [.., 0] = self.digits[..] {
            self.digits.pop();
        }
        match self.digits.iter().position(|digit| *digit != 0) {
            Some(0) => {}
            Some(zeros) => {
                self.digits.drain(..zeros);
                self.exponent += zeros as i64;
            }
            None => (self.negative, self.exponent) = (false, 0),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The sign and digits, as a count of ten to an `exponent` that is not above this one's.
    #[inline]
    pub fn text(&self, exponent: i64) -> String {
        let mut text = String::with_capacity(self.digits.len() + 8);
        if self.negative {
            text.push('-');
        }
        for digit in self.digits.iter().rev() {
            text.push(char::from(b'0' + digit));
        }
        for _ in exponent..self.exponent + i64::from(self.is_zero()) {
            text.push('0');
        }
        text
    }

    /// The value as a count of ten to the `exponent`, if that is whole and fits.
    #[inline]
    pub fn in_units(&self, exponent: i64) -> Option<i128> {
        if self.is_zero() {
            return Some(0);
        }
        let mut size = 0_u128;
        for digit in self.digits.iter().rev() {
            size = size.checked_mul(10)?.checked_add(u128::from(*digit))?;
        }
        let scale = 10_u128.checked_pow(u32::try_from(self.exponent - exponent).ok()?)?;
        match self.negative {
            true => 0_i128.checked_sub_unsigned(size.checked_mul(scale)?),
            false => size.checked_mul(scale)?.try_into().ok(),
        }
    }

    /// Adds `other * factor`, if the digits fit an `i128`.
    #[inline]
    pub fn add_multiple(&mut self, other: &Self, factor: i64) -> Option<()> {
        let exponent = match (self.is_zero(), other.is_zero()) {
            (true, _) => other.exponent,
            (_, true) => self.exponent,
            _ => self.exponent.min(other.exponent),
        };
        let multiple = other.in_units(exponent)?.checked_mul(factor.into())?;
        self.set(self.in_units(exponent)?.checked_add(multiple)?, exponent);
        Some(())
    }

    /// Rounds away from zero to a multiple of ten to the `exponent`.
    #[inline]
    pub fn round_up(&mut self, exponent: i64) {
        if self.exponent < exponent && !self.is_zero() {
            // The last digit is not zero, so cutting it always rounds.
            let cut = usize::try_from(exponent - self.exponent).unwrap_or(usize::MAX);
            self.digits.drain(..cut.min(self.digits.len()));
            self.exponent = exponent;
            self.multiply_digits(1, 1);
        }
    }

    /// Replaces the digits by `digits * factor + carry`. The factor is at most 2<sup>60</sup>.
    #[inline]
    pub fn multiply_digits(&mut self, factor: u64, mut carry: u64) {
        for digit in &mut self.digits {
            carry += u64::from(*digit) * factor;
            *digit = (carry % 10) as u8;
            carry /= 10;
        }
        self.push_digits(carry.into());
    }

    /// Makes the size at most `i64::MAX`.
    #[inline]
    pub fn cap(&mut self) {
        if self.leading_place() >= INT64_DIGITS as i64 {
            let mut cap = Self::default();
            cap.set(i64::MAX.into(), 0);
            if self.compare_size(&cap).is_gt() {
                (self.digits, self.exponent) = (cap.digits, 0);
            }
        }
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
    fn compare_size(&self, other: &Self) -> Ordering {
        let by_digits = self.digits.iter().rev().cmp(other.digits.iter().rev());
        (self.leading_place().cmp(&other.leading_place())).then(by_digits)
    }

    /// How many digits stand before the point.
    #[inline]
    pub fn leading_place(&self) -> i64 {
        if self.is_zero() {
            i64::MIN
        } else {
            self.exponent + self.digits.len() as i64
        }
    }
}

//! The `number` of an imported schema.

/// Any JSON number. An `f64` alone would round integers above 2^53, which a server stores exactly.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// Written without a fraction.
    Int(i64),
    /// Any other.
    Float(f64),
}

impl Number {
    /// The nearest `f64`.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Float(number) => number,
        }
    }

    /// The integer with exactly this value, which is how a server writes it.
    #[inline]
    pub(super) fn as_whole(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Float(number) => crate::codec::whole(number),
        }
    }
}

/// By value, so `1` equals `1.0`. Both are written as `1`.
impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_whole() == other.as_whole() && self.as_f64() == other.as_f64()
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Number {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

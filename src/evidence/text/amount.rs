//! What a run of digits and separators is worth.

/// The most significant digits of a number that is taken to be free of floating point's error.
const SHORT_DIGITS: u32 = 13;

/// An exact decimal number. Equal numbers have equal fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Amount {
    digits: i64,
    exponent: i32,
}

impl Amount {
    pub const ZERO: Self = Amount { digits: 0, exponent: 0 };

    /// Reads a number as JavaScript prints it.
    pub fn from_javascript(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let amount =
            Self::read(digits.trim_start_matches('-'), '.')?.scaled(exponent.parse().ok()?);
        Some(if text.starts_with('-') { amount.negated() } else { amount })
    }

    /// Reads digits with `mark` before their decimals. Any other separator must group thousands.
    /// A number of more than 18 significant digits has no reading.
    pub fn read(run: &str, mark: char) -> Option<Self> {
        let (whole, decimals) = run.split_once([mark]).unwrap_or((run, ""));
        if run.is_empty() || !is_digits(decimals) || !(is_digits(whole) || is_grouped(whole)) {
            return None;
        }
        let (mut digits, mut zeros) = (0_i64, 0_u32);
        for digit in run.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0') {
            zeros += 1;
            if digit != b'0' {
                let shifted = digits.checked_mul(10_i64.checked_pow(zeros)?)?;
                (digits, zeros) = (shifted.checked_add(i64::from(digit - b'0'))?, 0);
            }
        }
        Some(Amount { digits, exponent: 0 }.scaled(zeros as i32 - decimals.len() as i32))
    }

    /// The short decimal that lies one step of floating point from this one, as 11179.85 does from
    /// 11179.849999999999. Arithmetic and spreadsheets leave such numbers.
    pub fn without_float_error(self) -> Option<Self> {
        let extra = (self.digits.unsigned_abs().checked_ilog10()? + 1).checked_sub(SHORT_DIGITS)?;
        let unit = 10_i64.pow(extra);
        let digits = self.digits.checked_add(self.digits.signum() * unit / 2)? / unit;
        let short = Self::new(digits, self.exponent + extra as i32);
        // A whole number of many digits is a code, in which each digit counts.
        let is_near = self.exponent < 0 && self.float_bits()?.abs_diff(short.float_bits()?) <= 1;
        (is_near && short != self).then_some(short)
    }

    fn float_bits(self) -> Option<u64> {
        format!("{}e{}", self.digits, self.exponent).parse().ok().map(f64::to_bits)
    }

    fn new(mut digits: i64, mut exponent: i32) -> Self {
        while digits != 0 && digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Amount { digits, exponent: 0 }.scaled(exponent)
    }

    /// The sum, if it has at most 18 digits.
    pub fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let widened = |amount: Self| {
            amount.digits.checked_mul(10_i64.checked_pow(amount.exponent.abs_diff(exponent))?)
        };
        Some(Self::new(widened(self)?.checked_add(widened(other)?)?, exponent))
    }

    pub fn is_negative(self) -> bool {
        self.digits < 0
    }

    pub fn negated(self) -> Self {
        Amount { digits: -self.digits, ..self }
    }

    /// This amount times a power of ten.
    pub fn scaled(self, power: i32) -> Self {
        if self.digits == 0 { self } else { Amount { exponent: self.exponent + power, ..self } }
    }
}

/// Whether a text holds nothing but digits.
pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// "1,234,567", "1'234" or India's "12,34,567".
fn is_grouped(whole: &str) -> bool {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let Some((head, last)) = whole.rsplit_once([separator]) else { return false };
    let fits = |size: usize| {
        let mut groups = head.split([separator]);
        groups.next().is_some_and(|first| (1..=size).contains(&first.len()) && is_digits(first))
            && groups.all(|group| group.len() == size && is_digits(group))
    };
    !whole.starts_with('0')
        && last.len() == 3
        && is_digits(last)
        && (fits(3) || separator == ',' && fits(2))
}

//! `Quantity` and `IntOrString`.

use std::hash::{BuildHasher, RandomState};

use kubesmith_runtime::{IntOrString, PercentageError, Quantity, QuantityError, Rounding};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn quantity(text: &str) -> Quantity {
    Quantity(text.into())
}

fn text(result: Result<Quantity, QuantityError>) -> Result<String, QuantityError> {
    result.map(|quantity| quantity.0)
}

#[test]
fn the_canonical_form_keeps_the_family_and_takes_the_largest_suffix() {
    for (given, canonical) in [
        ("0.5", "500m"),
        ("1000m", "1"),
        ("1000", "1k"),
        ("1024", "1024"),
        ("1.5Gi", "1536Mi"),
        ("1024Mi", "1Gi"),
        ("12e2", "1200"),
        ("12e-4", "1200e-6"),
        ("1E3", "1e3"),
        ("0Gi", "0"),
        ("-0", "0"),
        ("0.5Ki", "512"),
        ("0.9765625Ki", "1k"),
        ("1.953125Ki", "2000"),
        ("0.1Ki", "102400m"),
        ("0.1n", "1n"),
        ("-0.9999999999", "-1"),
        ("9Ei", "9223372036854775807"),
        ("1000E", "1000E"),
        (" +01.G ", "1G"),
        ("Mi", "0"),
    ] {
        assert_eq!(
            text(quantity(given).canonical_form()),
            Ok(canonical.into()),
            "{given}"
        );
    }
}

#[test]
fn malformed_text_equals_only_itself() {
    for bad in [
        "",
        " ",
        "1K",
        "1e1.5",
        "banana",
        "1 Gi",
        "--1",
        "1.2.3",
        "1e",
        "١",
        "1e99999999999",
    ] {
        assert_eq!(
            bad.parse::<Quantity>(),
            Err(QuantityError::Malformed(bad.into()))
        );
        assert_eq!(quantity(bad), quantity(bad));
        assert_ne!(quantity(bad), quantity("0"));
        assert_ne!(quantity(bad), quantity("other"));
        assert!(quantity(bad) > quantity("1e30"));
    }
    assert!("Mi".parse::<Quantity>().is_err());
}

#[test]
fn huge_exponents_are_never_expanded() {
    let huge = quantity("1e999999999");
    assert_eq!(huge, quantity("10e999999998"));
    assert!(huge > quantity("9e999999998"));
    assert_eq!(text(huge.checked_scale(2)), Ok("2e999999999".into()));
    assert_eq!(text(huge.checked_add(&quantity("0"))), Ok(huge.0.clone()));
    assert_eq!(
        huge.checked_add(&quantity("1")),
        Err(QuantityError::OutOfRange)
    );
    assert_eq!(huge.whole_units(), Err(QuantityError::OutOfRange));
    assert_eq!(huge.float_units(), Err(QuantityError::OutOfRange));
    assert_eq!(quantity("1e-999999999"), quantity("1n"));
}

#[test]
fn arithmetic_is_exact_or_refused() {
    assert_eq!(
        text(quantity("0.1").checked_add(&quantity("0.2"))),
        Ok("300m".into())
    );
    assert_eq!(
        text(quantity("1Gi").checked_sub(&quantity("2Gi"))),
        Ok("-1Gi".into())
    );
    assert_eq!(text(quantity("256Mi").checked_scale(4)), Ok("1Gi".into()));
    assert_eq!(
        text(Quantity::checked_sum(&["0", "1Gi", "512Mi"].map(quantity))),
        Ok("1536Mi".into())
    );
    assert_eq!(text(Quantity::checked_sum([])), Ok("0".into()));
    assert_eq!(
        quantity("7Ei").checked_scale(2),
        Err(QuantityError::OutOfRange)
    );
}

#[test]
fn conversions_round_away_from_zero() {
    assert_eq!(quantity("1001m").whole_units(), Ok(2));
    assert_eq!(quantity("-1m").whole_units(), Ok(-1));
    assert_eq!(quantity("1u").milli_units(), Ok(1));
    assert_eq!(quantity("1.5Ki").float_units(), Ok(1536.0));
    assert_eq!(quantity("8Ei").whole_units(), Ok(i64::MAX));
    assert_eq!(
        quantity("8Ei").milli_units(),
        Err(QuantityError::OutOfRange)
    );
}

/// A quantity, and its value in billionths worked out with integers.
fn spelling() -> impl Strategy<Value = (Quantity, i128)> {
    let suffixes: &[(&str, i128)] = &[
        ("m", 1),
        ("", 1000),
        ("k", 1_000_000),
        ("e3", 1_000_000),
        ("Ki", 1_024_000),
        ("Mi", 1000 << 20),
    ];
    (
        any::<bool>(),
        0..1100_i128,
        0..4_i128,
        proptest::sample::select(suffixes),
    )
        .prop_map(|(negative, whole, quarters, (suffix, milli))| {
            let (sign, direction) = if negative { ("-", -1) } else { ("", 1) };
            let text = format!("{sign}{whole}.{:02}{suffix}", quarters * 25);
            (
                Quantity(text),
                direction * (whole * 4 + quarters) * milli * 250_000,
            )
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn order_hash_and_sum_follow_the_value((left, left_nano) in spelling(), (right, right_nano) in spelling()) {
        prop_assert_eq!(left.cmp(&right), left_nano.cmp(&right_nano));
        prop_assert_eq!(left.checked_add(&right), Ok(Quantity(format!("{}n", left_nano + right_nano))));
        let hasher = RandomState::new();
        prop_assert_eq!(hasher.hash_one(&left), hasher.hash_one(Quantity(format!("{left_nano}n"))));
        prop_assert_eq!(left.canonical_form(), Ok(left));
    }
}

#[test]
fn percentages_scale_as_deployments_do() {
    let scaled = |text: &str, total, rounding| IntOrString::from(text).scaled_to(total, rounding);
    assert_eq!(scaled("1%", 1, Rounding::Up), Ok(1));
    assert_eq!(scaled("99%", 1, Rounding::Down), Ok(0));
    assert_eq!(scaled("50%", 4, Rounding::Up), Ok(2));
    assert_eq!(
        scaled("200%", i32::MAX, Rounding::Up),
        Err(PercentageError::OutOfRange)
    );
    assert_eq!(IntOrString::from(7).scaled_to(2, Rounding::Down), Ok(7));
    for bad in ["25", "2.5%", "%", "http"] {
        assert_eq!(
            scaled(bad, 4, Rounding::Up),
            Err(PercentageError::Malformed(bad.into()))
        );
    }
}

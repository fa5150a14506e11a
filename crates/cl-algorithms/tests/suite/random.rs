//! Philox, and the draws that are made from it.

use crate::support::*;
use cl_algorithms::Error;
use cl_algorithms::Feature;
use cl_algorithms::f16;
use cl_algorithms::prelude::*;
use cl_algorithms::random::{Philox, Weights, philox4x32_10};

const RANDOM: Philox = Philox::new(0x0123_4567_89ab_cdef);

fn len() -> usize {
    if scale() == Scale::Tiny { 100 } else { 20_000 }
}

/// Fails if a count is more than five standard deviations from what is expected.
fn assert_share(hits: usize, draws: usize, probability: f64) {
    let mean = draws as f64 * probability;
    let deviation = (mean * (1.0 - probability)).sqrt();
    assert!(
        (hits as f64 - mean).abs() <= 5.0 * deviation,
        "{hits} hits where {mean} were expected"
    );
}

fn assert_frequency(probability: f64, hit: impl Fn(usize) -> bool) {
    assert_share((0..100_000).filter(|&index| hit(index)).count(), 100_000, probability);
}

/// The `philox4x32 10` rows of Random123's `kat_vectors`.
#[test]
fn known_answers() {
    let queue = queue();
    let inputs = [
        ([0; 4], [0; 2]),
        ([u32::MAX; 4], [u32::MAX; 2]),
        ([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
    ];
    let answers = [
        [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8],
        [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
    ];
    let philox = philox4x32_10();
    assert_eq!(inputs.map(|(counter, key)| philox(counter, key)), answers);
    let inputs = queue.upload(&inputs).unwrap();
    let device = inputs.iter().map(cl!(|(counter, key)| philox(counter, key))).collect().unwrap();
    assert_eq!(device.to_vec().unwrap(), answers);

    let stream = Philox::new(0x299f31d0_a4093822).stream(0x03707344_13198a2e);
    assert_eq!(
        stream.bits()(0x243f6a88),
        philox([0x243f6a88, 0, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0])
    );
}

#[test]
fn the_device_draws_what_the_host_does() {
    let queue = queue();
    let byte = RANDOM.uniform_integer(-100..100i8).unwrap();
    let long = RANDOM.uniform_integer(7..u64::MAX / 3).unwrap();
    let half = RANDOM.uniform(f16::NEG_ONE..f16::PI).unwrap();
    let single = RANDOM.uniform(0.1..7.0f32).unwrap();
    let double = RANDOM.uniform(-1e9..1.0f64).unwrap();
    let coin = RANDOM.bernoulli(0.3).unwrap();
    let normal = RANDOM.normal(10.0, 2.0f32).unwrap();
    let all = cl!(|i| ((byte(i), long(i), half(i), single(i), coin(i)), normal(i)));
    let indices = usize::MAX / 2..usize::MAX / 2 + len();
    let device = queue.range(indices.clone()).map(all).collect().unwrap().to_vec().unwrap();
    assert_eq!(device.len(), len());
    if let Some(doubles) = ran(Feature::Fp64, queue.range(indices.clone()).map(double).collect()) {
        assert_same(&doubles.to_vec().unwrap(), &Vec::from_iter(indices.clone().map(&*double)));
    }
    for (index, (exact, normal)) in indices.zip(device) {
        assert_eq!(exact, all(index).0);
        assert!((normal - all(index).1).abs() < 1e-4, "{normal} is not {}", all(index).1);
    }
}

#[test]
fn an_integer_is_the_bits_as_a_fraction_of_the_range() {
    let (bits, whole) = (RANDOM.bits(), RANDOM.uniform_integer::<i64, _>(..).unwrap());
    for index in 0..1000 {
        let [a, b, c, d] = bits(index).map(u128::from);
        let (low, high) = (a | b << 32, c | d << 32);
        assert_eq!(whole(index), i64::MIN.wrapping_add_unsigned(high as u64));
        for count in [1, 6, 1 << 32, u64::MAX / 3 * 2, u64::MAX] {
            let scaled = (high * u128::from(count) + ((low * u128::from(count)) >> 64)) >> 64;
            assert_eq!(RANDOM.uniform_integer(0..count).unwrap()(index), scaled as u64);
        }
    }
}

#[test]
fn draws_have_their_distributions() {
    let die = RANDOM.uniform_integer(1..=6u8).unwrap();
    (1..=6).for_each(|face| assert_frequency(1.0 / 6.0, |index| die(index) == face));

    let real = RANDOM.uniform(-1.0..3.0f32).unwrap();
    for (limit, share) in [(-1.0, 0.0), (0.0, 0.25), (2.9, 0.975), (3.0, 1.0)] {
        assert_frequency(share, |index| real(index) < limit);
    }
    // Only 1000 and 1000.5 lie in this range.
    let coarse = RANDOM.uniform(f16::from_f32(1000.0)..f16::from_f32(1001.0)).unwrap();
    for value in [1000.0, 1000.5] {
        assert_frequency(0.5, |index| coarse(index).to_f32() == value);
    }

    let (single, double) =
        (RANDOM.normal(5.0, 2.0f32).unwrap(), RANDOM.normal(5.0, 2.0f64).unwrap());
    for (limit, share) in [(-1.0, 0.001_350), (3.0, 0.158_655), (5.0, 0.5), (9.0, 0.977_250)] {
        assert_frequency(share, |index| f64::from(single(index)) < limit);
        assert_frequency(share, |index| double(index) < limit);
    }

    for probability in [0.0, 0.01, 0.7, 1.0] {
        assert_frequency(probability, &*RANDOM.bernoulli(probability).unwrap());
    }
    let [first, second] = [1, 2].map(|stream| RANDOM.stream(stream).bernoulli(0.5).unwrap());
    assert_frequency(0.25, |index| first(index) && second(index));
}

#[test]
fn discrete_draws_follow_their_weights() {
    let queue = queue();
    for weights in [&[0.0, 5.0, 0.0, 0.0, 1.0, 4.0, 0.0][..], &[10.0]] {
        let table = Weights::new(&queue, weights).unwrap();
        let picks = queue.range(0..len()).map(RANDOM.discrete(&table)).collect().unwrap();
        let mut counts = vec![0; weights.len()];
        picks.to_vec().unwrap().into_iter().for_each(|pick| counts[pick] += 1);
        for (count, weight) in counts.into_iter().zip(weights) {
            assert_share(count, len(), weight / 10.0);
        }
    }
}

#[test]
fn bad_parameters_are_named() {
    let queue = queue();
    let weights = |weights: &[f64]| Weights::new(&queue, weights).err();
    let errors = [
        ("range", RANDOM.uniform_integer(3..3).err()),
        ("range", RANDOM.uniform_integer(..0u8).err()),
        ("range", RANDOM.uniform(1.0..1.0).err()),
        ("range", RANDOM.uniform(0.0..f32::NAN).err()),
        ("range", RANDOM.uniform(f32::MIN..f32::MAX).err()),
        ("mean", RANDOM.normal(f32::INFINITY, 1.0).err()),
        ("standard_deviation", RANDOM.normal(0.0, -1.0).err()),
        ("probability", RANDOM.bernoulli(1.5).err()),
        ("probability", RANDOM.bernoulli(f64::NAN).err()),
        ("weights", weights(&[])),
        ("weights", weights(&[0.0, 0.0])),
        ("weights", weights(&[2.0, -1.0])),
        ("weights", weights(&[f64::NAN])),
        ("weights", weights(&[f64::MAX, f64::MAX])),
    ];
    for (expected, error) in errors {
        let named = matches!(error, Some(Error::InvalidArgument { name, .. }) if name == expected);
        assert!(named, "{error:?} does not name `{expected}`");
    }
}

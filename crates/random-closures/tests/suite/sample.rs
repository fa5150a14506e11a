//! Random values of the closures' types, and the numbers in them.

use crate::library::{Choice, Mode, Pair, Record};
use crate::random::Random;
use cl_algorithms::vector::{Float3, Float4, Int2, Short4, Uchar3, Ulong2};
use cl_algorithms::{Element, Number, Optional, bf16, f16};
use std::cmp::{Ordering, Reverse};
use std::fmt::Debug;

#[derive(Clone, Copy)]
pub(crate) enum Leaf {
    Integer(i128),
    /// With the precision and the least normal value of its type.
    Float {
        value: f64,
        epsilon: f64,
        least: f64,
    },
}

pub(crate) trait Leaves {
    fn leaves(&self) -> Vec<Leaf>;
}

pub(crate) trait Sample: Element + Leaves + Debug {
    fn sample(random: &mut Random) -> Self;
}

macro_rules! sample {
    ([$($generic:tt)*] $ty:ty, |$random:ident| $draw:expr) => {
        impl<$($generic)*> Sample for $ty {
            fn sample($random: &mut Random) -> Self {
                $draw
            }
        }
    };
}

macro_rules! leaves {
    ([$($generic:tt)*] $ty:ty, |$value:pat_param| $leaves:expr) => {
        impl<$($generic)*> Leaves for $ty {
            fn leaves(&self) -> Vec<Leaf> {
                let $value = self;
                $leaves
            }
        }
    };
}

macro_rules! each {
    (integer $($ty:ident)*) => {$(
        sample!([] $ty, |random| random.integer($ty::BITS) as $ty);
        leaves!([] $ty, |x| vec![Leaf::Integer(*x as i128)]);
    )*};
    (float $($ty:ident)*) => {$(
        sample!([] $ty, |random| $ty::cast_from(random.float($ty::MIN_POSITIVE.into(), $ty::MAX.into())));
        leaves!([] $ty, |x| {
            let [value, epsilon, least] = [*x, $ty::EPSILON, $ty::MIN_POSITIVE].map(f64::from);
            vec![Leaf::Float { value, epsilon, least }]
        });
    )*};
    (vector $($ty:ident)*) => {$(
        sample!([] $ty, |random| $ty(Sample::sample(random)));
        leaves!([] $ty, |vector| vector.0.leaves());
    )*};
    (tuple $(($($ty:ident $name:ident),*))*) => {$(
        sample!([$($ty: Sample),*] ($($ty,)*), |random| ($($ty::sample(random),)*));
        leaves!([$($ty: Leaves),*] ($($ty,)*), |($($name,)*)| [$($name.leaves()),*].concat());
    )*};
}

each!(integer u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
each!(float f16 bf16 f32 f64);
each!(vector Uchar3 Short4 Int2 Ulong2 Float3 Float4);
each!(tuple (A a) (A a, B b) (A a, B b, C c) (A a, B b, C c, D d) (A a, B b, C c, D d, E e));

sample!([] bool, |random| random.percent(50));
sample!([T: Sample, const N: usize] [T; N], |random| std::array::from_fn(|_| T::sample(random)));
sample!([A: Sample, B: Sample] Pair<A, B>, |random| Pair(A::sample(random), B::sample(random)));
sample!([A: Sample, B: Sample] Record<A, B>, |random| {
    Record { left: A::sample(random), right: B::sample(random) }
});

sample!([T: Sample] Reverse<T>, |random| Reverse(T::sample(random)));
sample!([] Mode, |random| random.pick(&[Mode::Low, Mode::Off, Mode::High]));
sample!([T: Sample] Optional<T>, |random| random.percent(75).then(|| T::sample(random)).into());
sample!([A: Sample, B: Sample] Choice<A, B>, |random| match random.below(3) {
    0 => Choice::Empty,
    1 => Choice::One(A::sample(random)),
    _ => Choice::Two { left: A::sample(random), right: B::sample(random) },
});

leaves!([T: Leaves] Reverse<T>, |Reverse(x)| x.leaves());
leaves!([] Mode, |x| vec![Leaf::Integer(*x as i128)]);
leaves!([T: Leaves + Copy] Optional<T>, |x| (matches!(x, Optional::None), x.into_option()).leaves());
leaves!([A: Leaves + Copy, B: Leaves + Copy] Choice<A, B>, |x| match *x {
    Choice::Empty => 0u8.leaves(),
    Choice::One(a) => (1u8, a).leaves(),
    Choice::Two { left, right } => (2u8, left, right).leaves(),
});
leaves!([](), |()| Vec::new());
leaves!([] bool, |x| vec![Leaf::Integer((*x).into())]);
leaves!([] Ordering, |x| vec![Leaf::Integer(*x as i128)]);
leaves!([T: Leaves] Option<T>, |option| option.iter().flat_map(T::leaves).collect());
leaves!([T: Leaves, const N: usize] [T; N], |items| items.iter().flat_map(T::leaves).collect());
leaves!([A: Leaves, B: Leaves] Pair<A, B>, |Pair(a, b)| [a.leaves(), b.leaves()].concat());
leaves!([A: Leaves, B: Leaves] Record<A, B>, |x| [x.left.leaves(), x.right.leaves()].concat());

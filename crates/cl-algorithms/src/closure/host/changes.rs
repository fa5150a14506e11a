//! Which arguments a call changes, and which its caller can take back.
//!
//! Each is a list of nested pairs, such as `(Read, (Write, ()))`, which may leave out the last `Read`s.

pub struct Read;
pub struct Write;

#[diagnostic::on_unimplemented(
    message = "this call changes a value that the closure cannot change",
    label = "it takes `&mut`",
    note = "keep the value in a `let mut` of the closure, and pass an argument as `&mut value`"
)]
pub trait Within<Writable> {}

#[diagnostic::do_not_recommend]
impl<Writable> Within<Writable> for () {}
#[diagnostic::do_not_recommend]
impl<First, Rest: Within<Others>, Others> Within<(First, Others)> for (Read, Rest) {}
#[diagnostic::do_not_recommend]
impl<Rest: Within<Others>, Others> Within<(Write, Others)> for (Write, Rest) {}

#[inline(always)]
pub fn write<T>(place: &mut T, value: T) {
    *place = value;
}

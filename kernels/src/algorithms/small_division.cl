// Division of small numbers, by way of what `engine/mod.rs` makes of the divisor.

INLINE uint divide_small(uint number, uint reciprocal) { return mul_hi(2 * number, reciprocal); }

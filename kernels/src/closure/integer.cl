// Rust's methods of one integer type, as in a release build. The caller has ruled out the
// arguments for which Rust panics.
//
// Expects wrapped.cl; METHOD(name), which makes a function's name; the types SELF, SELF_UNSIGNED,
// and SELF_WRAPPING, an unsigned type that C does not promote to `int`; and SELF_IS_SIGNED,
// SELF_BITS, SELF_MIN and SELF_MAX.

INLINE SELF METHOD(wrap)(SELF_WRAPPING x) { return (SELF)(SELF_BITS < 64 ? rust_wrapped(x) : x); }

// `?:`, but without widening a `char`: see widened.cl.
INLINE SELF METHOD(choose)(bool condition, SELF then, SELF otherwise) {
  if (condition)
    return then;
  return otherwise;
}

INLINE SELF METHOD(wrapping_add)(SELF x, SELF y) {
  return METHOD(wrap)((SELF_WRAPPING)x + (SELF_WRAPPING)y);
}
INLINE SELF METHOD(wrapping_sub)(SELF x, SELF y) {
  return METHOD(wrap)((SELF_WRAPPING)x - (SELF_WRAPPING)y);
}
INLINE SELF METHOD(wrapping_mul)(SELF x, SELF y) {
  return METHOD(wrap)((SELF_WRAPPING)x * (SELF_WRAPPING)y);
}
INLINE SELF METHOD(wrapping_neg)(SELF x) { return METHOD(wrapping_sub)(0, x); }
INLINE SELF METHOD(wrapping_shl)(SELF x, uint n) {
  return (SELF)((SELF_WRAPPING)x << (n % SELF_BITS));
}
INLINE SELF METHOD(wrapping_shr)(SELF x, uint n) { return (SELF)(x >> (n % SELF_BITS)); }

INLINE bool METHOD(is_positive)(SELF x) { return x > 0; }

#if SELF_IS_SIGNED
INLINE bool METHOD(is_negative)(SELF x) { return x < 0; }

INLINE bool METHOD(add_overflows)(SELF x, SELF y) {
  return (METHOD(wrapping_add)(x, y) < x) != (y < 0);
}
INLINE bool METHOD(sub_overflows)(SELF x, SELF y) {
  return (METHOD(wrapping_sub)(x, y) > x) != (y < 0);
}
INLINE bool METHOD(div_overflows)(SELF x, SELF y) { return y == 0 || (x == SELF_MIN && y == -1); }
#else
INLINE bool METHOD(is_negative)(SELF x) { return false; }

INLINE bool METHOD(add_overflows)(SELF x, SELF y) { return METHOD(wrapping_add)(x, y) < x; }
INLINE bool METHOD(sub_overflows)(SELF x, SELF y) { return x < y; }
INLINE bool METHOD(div_overflows)(SELF x, SELF y) { return y == 0; }
#endif

// The high half of a product that fits only repeats the sign of the low half.
INLINE bool METHOD(mul_overflows)(SELF x, SELF y) {
  return mul_hi(x, y) != (SELF)(METHOD(is_negative)(METHOD(wrapping_mul)(x, y)) ? -1 : 0);
}
INLINE bool METHOD(rem_overflows)(SELF x, SELF y) { return METHOD(div_overflows)(x, y); }
INLINE bool METHOD(neg_overflows)(SELF x) { return METHOD(sub_overflows)(0, x); }
INLINE bool METHOD(shl_overflows)(SELF x, uint n) { return n >= SELF_BITS; }
INLINE bool METHOD(shr_overflows)(SELF x, uint n) { return n >= SELF_BITS; }

// Defined for a zero divisor too, since `checked_div` computes before it chooses. Dividing by one
// gives the wrapped results of MIN / -1.
INLINE SELF METHOD(wrapping_div)(SELF x, SELF y) {
  return x / METHOD(choose)(METHOD(div_overflows)(x, y), 1, y);
}
INLINE SELF METHOD(wrapping_rem)(SELF x, SELF y) {
  return x % METHOD(choose)(METHOD(div_overflows)(x, y), 1, y);
}

INLINE SELF METHOD(saturating_add)(SELF x, SELF y) {
  SELF limit = METHOD(is_negative)(y) ? SELF_MIN : SELF_MAX;
  return METHOD(choose)(METHOD(add_overflows)(x, y), limit, METHOD(wrapping_add)(x, y));
}

INLINE SELF METHOD(saturating_sub)(SELF x, SELF y) {
  SELF limit = METHOD(is_negative)(y) ? SELF_MAX : SELF_MIN;
  return METHOD(choose)(METHOD(sub_overflows)(x, y), limit, METHOD(wrapping_sub)(x, y));
}

INLINE SELF METHOD(saturating_mul)(SELF x, SELF y) {
  SELF limit = METHOD(is_negative)(x ^ y) ? SELF_MIN : SELF_MAX;
  return METHOD(choose)(METHOD(mul_overflows)(x, y), limit, METHOD(wrapping_mul)(x, y));
}

INLINE SELF METHOD(wrapping_pow)(SELF x, uint n) {
  SELF power = 1;
  for (; n != 0; n /= 2) {
    if (n % 2 != 0)
      power = METHOD(wrapping_mul)(power, x);
    x = METHOD(wrapping_mul)(x, x);
  }
  return power;
}

INLINE SELF METHOD(wrapping_abs)(SELF x) {
  return METHOD(choose)(METHOD(is_negative)(x), METHOD(wrapping_neg)(x), x);
}
INLINE SELF_UNSIGNED METHOD(unsigned_abs)(SELF x) { return (SELF_UNSIGNED)METHOD(wrapping_abs)(x); }
INLINE SELF METHOD(signum)(SELF x) { return (SELF)((x > 0) - METHOD(is_negative)(x)); }

INLINE SELF_UNSIGNED METHOD(abs_diff)(SELF x, SELF y) {
  return (SELF_UNSIGNED)METHOD(choose)(x < y, METHOD(wrapping_sub)(y, x),
                                       METHOD(wrapping_sub)(x, y));
}

// Rounds towards zero.
INLINE SELF METHOD(midpoint)(SELF x, SELF y) {
  SELF rounded_down = ((x ^ y) >> 1) + (x & y);
  return rounded_down + (METHOD(is_negative)(rounded_down) ? (x ^ y) & 1 : 0);
}

INLINE SELF METHOD(div_euclid)(SELF x, SELF y) {
  return x / y - METHOD(choose)(METHOD(is_negative)(x % y), METHOD(signum)(y), 0);
}

INLINE SELF METHOD(rem_euclid)(SELF x, SELF y) {
  SELF rest = x % y;
  SELF raised = METHOD(wrapping_add)(rest, METHOD(wrapping_abs)(y));
  return METHOD(choose)(METHOD(is_negative)(rest), raised, rest);
}

INLINE uint METHOD(count_ones)(SELF x) { return (uint)popcount((SELF_WRAPPING)(SELF_UNSIGNED)x); }
INLINE uint METHOD(count_zeros)(SELF x) { return SELF_BITS - METHOD(count_ones)(x); }
INLINE uint METHOD(leading_zeros)(SELF x) { return (uint)clz((SELF_UNSIGNED)x); }
INLINE uint METHOD(leading_ones)(SELF x) { return METHOD(leading_zeros)(~x); }
INLINE uint METHOD(trailing_zeros)(SELF x) {
  return METHOD(count_ones)(~x & METHOD(wrapping_sub)(x, 1));
}
INLINE uint METHOD(trailing_ones)(SELF x) { return METHOD(trailing_zeros)(~x); }

INLINE SELF METHOD(rotate_left)(SELF x, uint n) {
  SELF_WRAPPING bits = (SELF_UNSIGNED)x;
  return (SELF)((bits << (n % SELF_BITS)) | (bits >> ((0 - n) % SELF_BITS)));
}

INLINE SELF METHOD(rotate_right)(SELF x, uint n) { return METHOD(rotate_left)(x, 0 - n); }

// Swaps neighbouring runs of bits, from halves down to runs of `shortest`.
INLINE SELF METHOD(reverse_runs)(SELF x, uint shortest) {
  SELF_WRAPPING bits = (SELF_UNSIGNED)x;
  SELF_WRAPPING low_runs = (SELF_UNSIGNED)-1;
  for (uint run = SELF_BITS / 2; run >= shortest; run /= 2) {
    low_runs ^= low_runs << run;
    bits = ((bits >> run) & low_runs) | ((bits & low_runs) << run);
  }
  return (SELF)bits;
}

INLINE SELF METHOD(swap_bytes)(SELF x) { return METHOD(reverse_runs)(x, 8); }
INLINE SELF METHOD(reverse_bits)(SELF x) { return METHOD(reverse_runs)(x, 1); }

INLINE uint METHOD(ilog2)(SELF x) { return SELF_BITS - 1 - METHOD(leading_zeros)(x); }

INLINE uint METHOD(ilog10)(SELF x) {
  uint digits = 0;
  for (; x >= 10; x /= 10)
    digits++;
  return digits;
}

INLINE SELF METHOD(isqrt)(SELF x) {
  SELF_WRAPPING root = 0;
  for (SELF_WRAPPING bit = (SELF_WRAPPING)1 << (SELF_BITS / 2 - 1); bit != 0; bit /= 2) {
    if ((root | bit) * (root | bit) <= (SELF_WRAPPING)x)
      root |= bit;
  }
  return (SELF)root;
}

#if !SELF_IS_SIGNED
INLINE SELF METHOD(div_ceil)(SELF x, SELF y) { return x / y + (x % y != 0); }
INLINE SELF METHOD(next_multiple_of)(SELF x, SELF y) {
  return METHOD(wrapping_mul)(METHOD(div_ceil)(x, y), y);
}
INLINE bool METHOD(is_multiple_of)(SELF x, SELF y) { return y == 0 ? x == 0 : x % y == 0; }
INLINE bool METHOD(is_power_of_two)(SELF x) { return METHOD(count_ones)(x) == 1; }

INLINE SELF METHOD(next_power_of_two)(SELF x) {
  return x <= 1 ? 1 : (SELF)((SELF_MAX >> METHOD(leading_zeros)(x - 1)) + 1);
}
#endif

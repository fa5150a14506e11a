// Rust's methods of `f32` or `f64` that no built-in function matches.
//
// Expects METHOD(name), which makes a function's name, and the type SELF.

INLINE SELF METHOD(recip)(SELF x) { return 1 / x; }
INLINE SELF METHOD(fract)(SELF x) { return x - trunc(x); }
INLINE SELF METHOD(signum)(SELF x) { return isnan(x) ? x : copysign((SELF)1, x); }
INLINE SELF METHOD(log)(SELF x, SELF base) { return log(x) / log(base); }

INLINE SELF METHOD(mul_add)(SELF x, SELF y, SELF z) {
#ifdef CLKIT_QUIRK_FMA_IGNORES_A_ZERO_ADDEND
  if (x == 0 || y == 0)
    return x * y + z;
#endif
  return fma(x, y, z);
}

INLINE SELF METHOD(rem)(SELF x, SELF y) {
#ifdef CLKIT_QUIRK_MISTAKES_TINY_REMAINDERS
  // A multiple of `y` first makes `x` small enough to be scaled too. Every step is exact.
  if (fabs(y) < 0x1p-96f)
    return fmod(fmod(x, y * 0x1p64f) * 0x1p64f, y * 0x1p64f) * 0x1p-64f;
#endif
  return fmod(x, y);
}

INLINE SELF METHOD(div_euclid)(SELF x, SELF y) {
  SELF quotient = trunc(x / y);
  if (METHOD(rem)(x, y) < 0)
    return y > 0 ? quotient - 1 : quotient + 1;
  return quotient;
}

INLINE SELF METHOD(rem_euclid)(SELF x, SELF y) {
  SELF rest = METHOD(rem)(x, y);
  return rest < 0 ? rest + fabs(y) : rest;
}

// By repeated squaring, which a constant exponent reduces to a few products.
INLINE SELF METHOD(powi)(SELF x, int n) {
  SELF power = 1;
  for (uint left = n < 0 ? 0 - (uint)n : (uint)n; left != 0; left /= 2) {
    if (left % 2 != 0)
      power *= x;
    x *= x;
  }
  return n < 0 ? 1 / power : power;
}

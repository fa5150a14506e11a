// Rust's methods of `f32` or `f64` that no built-in function matches.
//
// Expects unfolded.cl; METHOD(name), which makes a function's name; and the type SELF.

INLINE SELF METHOD(trunc)(SELF x) { return trunc(METHOD(unfolded)(x)); }
INLINE SELF METHOD(ln)(SELF x) { return log(METHOD(unfolded)(x)); }
INLINE SELF METHOD(rem)(SELF x, SELF y) { return fmod(METHOD(unfolded)(x), METHOD(unfolded)(y)); }

INLINE SELF METHOD(recip)(SELF x) { return 1 / x; }
INLINE SELF METHOD(fract)(SELF x) { return x - METHOD(trunc)(x); }
INLINE SELF METHOD(signum)(SELF x) { return isnan(x) ? x : copysign((SELF)1, x); }
INLINE SELF METHOD(log)(SELF x, SELF base) { return METHOD(ln)(x) / METHOD(ln)(base); }

INLINE SELF METHOD(mul_add)(SELF x, SELF y, SELF z) {
#ifdef CLKIT_QUIRK_FMA_IGNORES_A_ZERO_ADDEND
  if (x == 0 || y == 0)
    return x * y + z;
#endif
  return fma(x, y, z);
}

INLINE SELF METHOD(div_euclid)(SELF x, SELF y) {
  SELF quotient = METHOD(trunc)(x / y);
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

// Hides from NVIDIA's compiler how a result that may have wrapped came about. It costs no
// instruction. Without it, the negated least `short` or `int` turns positive when it is widened.

#ifdef CLKIT_QUIRK_NEGATION_WIDENS_WRONGLY
INLINE uint rust_wrapped(uint x) {
  __asm__("" : "+r"(x));
  return x;
}
#else
#define rust_wrapped(x) (x)
#endif

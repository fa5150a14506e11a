// Hides a float from the optimiser, by adding to its bits a zero that the optimiser cannot know.
// Inlining, unrolling and comparisons all make constants, so more than literals are hidden.
//
// PoCL's library converts arguments to `int` before it looks at their range. That is harmless when
// it runs, but undefined when LLVM folds it for a constant NaN, and LLVM then drops what follows.
// Mesa simplifies `x * 0`, `x + 0`, `0 / x` and `x / 0` without regard to signs, infinities or NaN.

#ifdef CLKIT_QUIRK_MISFOLDS_FLOAT_BUILT_INS
// Only the loader knows this address, which is never in a process's first page. Unlike `volatile`
// or `asm`, it lets loops be vectorised.
constant uint rust_anchor = 0;
#define rust_unknown_zero() ((uint)((size_t)&rust_anchor < 64))
#else
#define rust_unknown_zero() (get_work_dim() / 4)
#endif

#define rust_hidden_float(x) as_float(as_uint((float)(x)) + rust_unknown_zero())
#define rust_hidden_double(x) as_double(as_ulong((double)(x)) + rust_unknown_zero())

// An argument of a built-in, or an operand of `/`.
#if defined(CLKIT_QUIRK_MISFOLDS_FLOAT_BUILT_INS) || defined(CLKIT_QUIRK_MISFOLDS_QUOTIENTS)
#define rust_argument(type, x) rust_hidden_##type(x)
#else
#define rust_argument(type, x) (x)
#endif

// An operand of `+`, `-` or `*`.
#ifdef CLKIT_QUIRK_MISFOLDS_ZERO_TERMS
#define rust_term(type, x) rust_hidden_##type(x)
#else
#define rust_term(type, x) (x)
#endif

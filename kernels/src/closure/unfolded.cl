// Hides the argument of a float built-in from the optimiser, behind a zero that it cannot know.
//
// PoCL's library converts arguments to `int` before it looks at their range. That is harmless when
// it runs, but undefined when LLVM folds it for a constant NaN, and LLVM then drops what follows.
// Inlining, unrolling and comparisons all make constants, so every argument is hidden.

#ifdef CLKIT_QUIRK_MISFOLDS_FLOAT_BUILT_INS
// Only the loader knows this address, which is never in a process's first page. Unlike `volatile`
// or `asm`, it lets loops be vectorised.
constant uint rust_anchor = 0;
#define rust_unknown_zero() ((uint)((size_t)&rust_anchor < 64))
#define rust_float_unfolded(x) as_float(as_uint(x) ^ rust_unknown_zero())
#define rust_double_unfolded(x) as_double(as_ulong(x) ^ rust_unknown_zero())
#else
#define rust_float_unfolded(x) (x)
#define rust_double_unfolded(x) (x)
#endif

// Sums of positions and counts, for group_scan.cl and for global counters.
//
// Expects: Index, and WIDE_INDEX if that has 64 bits.

typedef Index Total;

INLINE Total combine(Env *env, Total left, Total right) { return left + right; }

#if WIDE_INDEX
#define atomic_add_index atom_add
#else
#define atomic_add_index atomic_add
#endif

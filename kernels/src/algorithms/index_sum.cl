// Sums of positions and counts, for group_scan.cl.
//
// Expects: Index.

typedef Index Total;

INLINE Total combine(Env *env, Total left, Total right) { return left + right; }

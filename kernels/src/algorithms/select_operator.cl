// A selection adds up the number of kept items, and reports it.
//
// Expects: Item; index_sum.cl.

#define COMMUTATIVE 1
#define SCAN_TOTALS 1

INLINE Total lift(Env *env, Item item, bool kept) { return kept; }
INLINE void deliver(Env *env, Total total, Outcome outcome) { report_count(env, outcome, total); }

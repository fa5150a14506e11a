// A scan adds up the items themselves, and has no result beside its output.
//
// Expects: Item; `operator(env, Item, Item)`.

typedef Item Total;
#define combine operator
#define COMMUTATIVE 0
#define SCAN_TOTALS 1

INLINE Total lift(Env *env, Item item, bool kept) { return item; }
INLINE void deliver(Env *env, Total total, Outcome outcome) {}

// A selection adds up the number of kept items, and reports it.
//
// Expects: Item; index_sum.cl; CUTS; BY_POSITION, and if so Bulky.

#define COMMUTATIVE 1
#define SCAN_TOTALS 1
#define COUNTS_KEPT

INLINE Total lift(Env *env, Item item, bool kept) { return kept; }
INLINE void deliver(Env *env, Total total, Outcome outcome) { report_count(env, outcome, total); }

#ifdef BY_POSITION

// The tiles hold positions in the place of Bulky items, which are loaded again to be stored.
INLINE bool load_position(Env *env, ulong index, Item *position) {
  Bulky item;
  *position = index;
  return load(env, index, &item);
}
RUN_BY_ITEMS(load_position, Item)

#define FETCHING_SINK(NAME, SINK)                                                                  \
  INLINE void NAME(Env *env, ulong place, Item position) {                                         \
    Bulky item;                                                                                    \
    load(env, position, &item);                                                                    \
    SINK(env, place, item);                                                                        \
  }

FETCHING_SINK(store_fetched, store)
#if defined(store_rejected) && !CUTS
FETCHING_SINK(reject_fetched, store_rejected)
#undef store_rejected
#define store_rejected reject_fetched
#endif

#undef load
#undef load_run
#undef store
#undef store_run
#define load load_position
#define load_run load_position_run
#define store store_fetched

#endif

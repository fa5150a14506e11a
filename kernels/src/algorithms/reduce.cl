// What a reduction adds up, and what becomes of its total. chunk_totals.cl does the work.
//
// Expects: Item; `operator(env, Item, Item)`; Output and `finish(env, Item)`; IDENTITY, if the
// operator has a known one; if a filter may leave nothing of a run, Total, an optional Item.

#define SCAN_TOTALS 0

#if FILTERED && !defined(IDENTITY)

INLINE Total lift(Env *env, Item item, bool kept) {
  const Total total = {kept, item};
  return total;
}

INLINE Total combine(Env *env, Total left, Total right) {
  if (left.is_some && right.is_some)
    left.value = operator(env, left.value, right.value);
  return left.is_some ? left : right;
}

#define IS_SOME(total) (total).is_some
#define VALUE_OF(total) (total).value

#else

typedef Item Total;
#define combine operator
#define IS_SOME(total) true
#define VALUE_OF(total) (total)

INLINE Total lift(Env *env, Item item, bool kept) {
#if FILTERED
  return kept ? item : IDENTITY;
#else
  return item;
#endif
}

#endif

INLINE void deliver(Env *env, Total total, Outcome outcome) {
  if (IS_SOME(total))
    RESULT(Output) = finish(env, VALUE_OF(total));
  report_result(env, outcome, IS_SOME(total));
}

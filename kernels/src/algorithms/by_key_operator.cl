// A reduction by key adds up the number of heads, which are the first items of their runs of equal
// keys, and the values since the last head.
//
// Expects: Item, a pair of a Key and a Value, which is kept if it is a head; Index;
// `operator(env, Value, Value)`.

#define COMMUTATIVE 0
#define SCAN_TOTALS 1

typedef struct {
  Index heads;
  Value value;
} Total;

INLINE Total lift(Env *env, Item item, bool is_head) {
  const Total total = {is_head, item.f1};
  return total;
}

INLINE Total combine(Env *env, Total left, Total right) {
  if (right.heads == 0)
    right.value = operator(env, left.value, right.value);
  right.heads += left.heads;
  return right;
}

INLINE void deliver(Env *env, Total total, RESULT_PARAMETERS) { env->report->count = total.heads; }

#if CPU

INLINE Total lifted(Env *env, ulong index) {
  Item item;
  const bool is_head = load(env, index, &item);
  return lift(env, item, is_head);
}

// Counts the heads from the keys alone, and then adds up the last run from the values alone. Both
// loops can be vectorised, once the compiler sees that they leave out index 0.
INLINE Total count_then_add(Env *env, ulong start, ulong end) {
  uint later_heads = 0;
  for (ulong index = start + 1 > 0 ? start + 1 : 1; index < end; index++)
    later_heads += lifted(env, index).heads;
  ulong last = later_heads > 0 ? end - 1 : start;
  while (last > start && !lifted(env, last).heads)
    last--;
  Value value = lifted(env, last).value;
  FOR_BLOCKS(from, to, last + 1, end, CHAIN) {
    Value own = lifted(env, from).value;
    for (ulong index = from + 1; index < to; index++)
      own = operator(env, own, lifted(env, index).value);
    value = operator(env, value, own);
  }
  const Total total = {lifted(env, start).heads + later_heads, value};
  return total;
}

#define total_chunk(env, group, start, end, runs) ((void)runs, count_then_add(env, start, end))

#endif

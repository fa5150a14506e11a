// A reduction by key adds up the number of heads, which are the first items of their runs of equal
// keys, and the values since the last head.
//
// Expects: Item, a pair of a Key and a Value, which is kept if it is a head; Index; Total;
// `operator(env, Value, Value)`.

#define COMMUTATIVE 0
#define SCAN_TOTALS 1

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

INLINE void deliver(Env *env, Total total, Outcome outcome) {
  report_count(env, outcome, total.heads);
}

#if CPU

INLINE Total lifted(Env *env, ulong index) {
  Item item;
  const bool is_head = load(env, index, &item);
  return lift(env, item, is_head);
}

// The loop can be vectorised, once the compiler sees that it leaves out index 0.
INLINE uint heads_between(Env *env, ulong start, ulong end) {
  uint heads = 0;
  IN_VECTORS(Key) for (ulong index = start + 1 > 0 ? start + 1 : 1; index < end; index++) {
    heads += lifted(env, index).heads;
  }
  return heads;
}

// `value`, and then the values of a range.
INLINE Value add_values(Env *env, Value value, ulong start, ulong end) {
  FOR_BLOCKS(from, to, start, end, LONG_BLOCK) {
    Value own = lifted(env, from).value;
    for (ulong index = from + 1; index < to; index++)
      own = operator(env, own, lifted(env, index).value);
    value = operator(env, value, own);
  }
  return value;
}

// Counts the heads from the keys alone, and then adds up the last run from the values alone.
INLINE Total count_then_add(Env *env, ulong start, ulong end) {
  const uint later_heads = heads_between(env, start, end);
  ulong last = later_heads > 0 ? end - 1 : start;
  while (last > start && !lifted(env, last).heads)
    last--;
  const Value value = add_values(env, lifted(env, last).value, last + 1, end);
  const Total total = {lifted(env, start).heads + later_heads, value};
  return total;
}

#define total_chunk(env, group, start, end, runs) ((void)runs, count_then_add(env, start, end))

#endif

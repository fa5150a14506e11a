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

// The total of a stretch of items that may hold the starts of segments: that of its last segment.
//
// Expects: Item; `operator(env, Item, Item)`; INITIAL, if a value goes before each segment.

typedef struct {
  Item value;
  uchar is_some, is_cut;
} Total;

// What a segment starts from.
INLINE Total fresh_total(Env *env) {
#ifdef INITIAL
  const Total total = {INITIAL, true, true};
#else
  const Total total = {ZERO_OF(Item), false, true};
#endif
  return total;
}

INLINE Total append(Env *env, Total total, Item item) {
  total.value = total.is_some ? operator(env, total.value, item) : item;
  total.is_some = true;
  return total;
}

INLINE Total combine(Env *env, Total left, Total right) {
  if (right.is_cut)
    return right;
  return right.is_some ? append(env, left, right.value) : left;
}

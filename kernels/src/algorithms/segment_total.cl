// The total of a stretch of items that may hold the starts of segments: that of its last segment.
//
// Expects: Item; Total; `operator(env, Item, Item)`; INITIAL, if a value goes before each
// segment.

// The `state` of a Total: whether there is a value, and whether a segment starts in the stretch.
enum { SOME = 1, CUT = 2 };

// What a segment starts from.
INLINE Total fresh_total(Env *env) {
#ifdef INITIAL
  const Total total = {INITIAL, SOME | CUT};
#else
  const Total total = {ZERO_OF(Item), CUT};
#endif
  return total;
}

INLINE Total combine(Env *env, Total left, Total right) {
  if (right.state == SOME && left.state & SOME)
    right.value = operator(env, left.value, right.value);
  const Total total = {right.state ? right.value : left.value,
                       right.state & CUT ? right.state : left.state | right.state};
  return total;
}

INLINE Total append(Env *env, Total total, Item item) {
  const Total next = {item, SOME};
  return combine(env, total, next);
}

INLINE Total lift(Env *env, Item item, bool is_head) {
  const Total alone = {item, SOME};
  return is_head ? combine(env, fresh_total(env), alone) : alone;
}

// The order of a stable sort. A group's total is the first of its entries.
//
// Expects: Item; `compare(env, Item, Item)`, which gives an Ordering; Total, a position and its
// item.

INLINE bool comes_after(Env *env, Total one, Total other) {
  const int order = compare(env, one.item, other.item);
  return (order > 0) | ((order == 0) & (one.position > other.position));
}

// Field by field, for a compiler that `crashes_choosing_padded_bytes`.
INLINE Total combine(Env *env, Total left, Total right) {
  if (comes_after(env, left, right)) {
    left.item = right.item;
    left.position = right.position;
  }
  return left;
}

INLINE Total entry_at(Env *env, ulong position) {
  Total entry = ZERO_OF(Total);
  entry.position = position;
  load(env, position, &entry.item);
  return entry;
}

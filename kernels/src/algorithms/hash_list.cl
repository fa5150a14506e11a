// Shortens a sequence of keys and values by totalling equal keys in hash tables. What is left goes
// to a list. A row that finds no place in a table is *spilled* there as it is, so the hash decides
// only how long the list gets.
//
// Expects: Key, Value, and Pair, their tuple; COUNTS, if an Item is a bare key whose value is 1;
// `hash_of(env, Key, seed)`, `compare` and `operator`; List, and the places LISTED and REPEATS in
// its tally.

#if COUNTS
#define KEY_OF(item) (item)
#define VALUE_OF(item) ((Value)1)
#else
#define KEY_OF(item) (item).f0
#define VALUE_OF(item) (item).f1
#endif

INLINE bool is_same(Env *env, Key one, Key other) { return compare(env, one, other) == 0; }

// The list can grow past its room, which tells the host to take another method.
INLINE uint lengthen(List list, uint count) { return atomic_add(list.tally + LISTED, count); }

INLINE void give_up(List list) { atomic_max(list.tally + LISTED, list.room + 1); }

INLINE bool put_in_list(List list, uint place, Key key, Value value) {
  if (place < list.room) {
    list.keys[place] = key;
    list.values[place] = value;
  }
  return place < list.room;
}

INLINE void note_repeats(List list) { atomic_xchg(list.tally + REPEATS, 1); }

// What has come of a work-item's spills.
enum { NONE_SPILLED, SOME_SPILLED, STUCK };

// A work-item that is stuck adds no more, so the length cannot wrap.
INLINE void spill(List list, uint *spills, Key key, Value value) {
  const bool fits =
      *spills != STUCK && list.room > 0 && put_in_list(list, lengthen(list, 1), key, value);
  *spills = fits ? SOME_SPILLED : STUCK;
}

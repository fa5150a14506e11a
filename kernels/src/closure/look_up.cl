// Finds a key in a map or set.
//
// SLOTS is an open table of BUCKETS of WIDTH entries, and a bucket loads as whole Words. An empty
// slot holds a copy of one true entry, which has no slot of its own, and so does the one past the
// buckets. So no key is reserved. An empty map has no buckets.
#define CLKIT_LOOK_UP(NAME, Entry, Key, Word, WIDTH, SLOTS, BUCKETS, SEED, KEY_OF, HASH, SAME)     \
  INLINE bool NAME(Env *env, Key key, Entry *found) {                                              \
    const uint buckets = BUCKETS, words = WIDTH * sizeof(Entry) / sizeof(Word);                    \
    uint bucket = (ulong)HASH(env, key, SEED) * buckets >> 32;                                     \
    bool is_found = false;                                                                         \
    for (bool goes_on = buckets > 0; goes_on; bucket = bucket + 1 < buckets ? bucket + 1 : 0) {    \
      union {                                                                                      \
        Entry entries[WIDTH];                                                                      \
        Word words[WIDTH * sizeof(Entry) / sizeof(Word)];                                          \
      } held;                                                                                      \
      for (uint k = 0; k < words; k++)                                                             \
        held.words[k] = ((global const Word *)SLOTS)[(ulong)bucket * words + k];                   \
      for (uint k = 0; k < WIDTH; k++) {                                                           \
        if (SAME(env, KEY_OF(env, held.entries[k]), key)) {                                        \
          *found = held.entries[k];                                                                \
          is_found = true;                                                                         \
        }                                                                                          \
      }                                                                                            \
      goes_on = !is_found && !SAME(env, KEY_OF(env, held.entries[WIDTH - 1]),                      \
                                   KEY_OF(env, SLOTS[(ulong)buckets * WIDTH]));                    \
    }                                                                                              \
    return is_found;                                                                               \
  }

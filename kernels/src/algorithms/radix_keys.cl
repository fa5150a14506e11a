// Keys as unsigned numbers that sort in the wanted order.
//
// Expects: Key, an unsigned integer; Index, which holds any position; ValueWord and VALUE_WORDS, if
// keys have values.
//
// One program serves unsigned, signed and float keys in both directions. `flip` is the set of bits
// to invert in every key, and `negative_flip` those to invert as well if the top bit is set, which
// never include the top bit itself.

#ifdef VALUE_WORDS
#if VALUE_WORDS == 1
#define Value ValueWord
#else
typedef struct {
  ValueWord words[VALUE_WORDS];
} ValueWords;
#define Value ValueWords
#endif
#endif

#define KEY_BITS (8 * (uint)sizeof(Key))

typedef struct {
  Key flip, negative_flip;
} Order;

#define ORDER_PARAMETERS ulong flip, ulong negative_flip
#define OPEN_ORDER const Order order = {(Key)flip, (Key)negative_flip}

INLINE Key sign_mask(Key key) { return (Key)0 - (key >> (KEY_BITS - 1)); }

INLINE Key encode(Order order, Key key) {
  return key ^ (sign_mask(key) & order.negative_flip) ^ order.flip;
}

INLINE Key decode(Order order, Key code) {
  code ^= order.flip;
  return code ^ (sign_mask(code) & order.negative_flip);
}

// Keys, and their values if there are any.
typedef struct {
  global Key *keys;
#ifdef Value
  global Value *values;
#endif
} Columns;

#ifdef Value
#define COLUMN_PARAMETERS(name)                                                                    \
  global Key *name##_keys, ulong name##_key_start, global Value *name##_values,                    \
      ulong name##_value_start
#define OPEN_COLUMNS(name)                                                                         \
  const Columns name = {name##_keys + name##_key_start, name##_values + name##_value_start}
#else
#define COLUMN_PARAMETERS(name) global Key *name##_keys, ulong name##_key_start
#define OPEN_COLUMNS(name) const Columns name = {name##_keys + name##_key_start}
#endif

INLINE Columns columns_from(Columns columns, ulong start) {
  columns.keys += start;
#ifdef Value
  columns.values += start;
#endif
  return columns;
}

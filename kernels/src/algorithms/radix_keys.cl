// Keys as unsigned numbers that sort in the wanted order.
//
// Expects: Key, an unsigned integer; Index, which holds any position; HAS_VALUES, and Value; Order
// and Columns; NUMBERED, if the values are the places that the keys start at, and are not read.

#define KEY_BITS (8 * (uint)sizeof(Key))

// Ends a kernel that has nothing to do.
#define SKIP_IF_SORTED(order)                                                                      \
  if (DEVICE_LENGTH && true_length(ULONG_MAX) <= order.most_skipped)                               \
  return

// A value before anything has moved.
#if NUMBERED
#define FIRST_VALUE(columns, place) (place)
#else
#define FIRST_VALUE(columns, place) (columns).values[place]
#endif

INLINE Key sign_mask(Key key) { return (Key)0 - (key >> (KEY_BITS - 1)); }

INLINE Key encode(Order order, Key key) {
  return key ^ (sign_mask(key) & order.negative_flip) ^ order.flip;
}

INLINE Key decode(Order order, Key code) {
  code ^= order.flip;
  return code ^ (sign_mask(code) & order.negative_flip);
}

INLINE Columns columns_from(Columns columns, ulong start) {
  columns.keys += start;
#if HAS_VALUES
  columns.values += start;
#endif
  return columns;
}

// The whole group calls it. Several loads go out before the first store.
#define COPIED_AT_ONCE (CPU ? 1 : sizeof(Value) > 8 ? 2 : 8)
INLINE void copy_items(Columns from, Columns to, ulong start, ulong end) {
  NO_UNROLL for (ulong first = start + get_local_id(0); first < end;
                 first += COPIED_AT_ONCE * GROUP) {
    Key keys[COPIED_AT_ONCE];
#if HAS_VALUES
    Value values[COPIED_AT_ONCE];
#endif
    UNROLL for (uint k = 0; k < COPIED_AT_ONCE; k++) {
      const ulong index = first + k * GROUP < end ? first + k * GROUP : first;
      keys[k] = from.keys[index];
#if HAS_VALUES
      values[k] = from.values[index];
#endif
    }
    UNROLL for (uint k = 0; k < COPIED_AT_ONCE; k++) {
      if (first + k * GROUP < end) {
        to.keys[first + k * GROUP] = keys[k];
#if HAS_VALUES
        to.values[first + k * GROUP] = values[k];
#endif
      }
    }
  }
}

// For the kernels that cannot be NUMBERED.
KERNEL number_values(data, chunks) {
  OPEN_CHUNK(chunks);
  for (ulong index = chunk_start + get_local_id(0); index < chunk_end; index += GROUP)
    data.values[index] = index;
}

// Ends an odd number of passes, where the host does not know how much to copy.
KERNEL copy_back(from, to, chunks, order) {
  OPEN_CHUNK(chunks);
  copy_items(from, to, chunk_start, chunk_end);
}

// A stable radix sort for CPUs. One split on the highest eight bits that differ makes buckets that
// fit in cache, and each bucket is then sorted from its lowest digit up. Wide keys take only their
// leading digits that way, and the others where those are equal.
//
// Expects: radix_keys.cl; GROUP is 1; DIGITS, which is 256, and TABLE_ROW.
//
// `table` holds a row for each chunk: the count of each bucket, then the bits that are set in some
// key, and those that are clear in some key.

#define INSERTION_LIMIT 48

// The bits of `key_mask` that are not the same in all keys.
BULKY Key differing_bits(global const ulong *table, uint chunks) {
  ulong set = 0, clear = 0;
  for (uint chunk = 0; chunk < chunks; chunk++) {
    set |= table[chunk * TABLE_ROW + DIGITS];
    clear |= table[chunk * TABLE_ROW + DIGITS + 1];
  }
  return set & clear;
}

INLINE uint split_shift(Key differing) { return max(KEY_BITS - (uint)clz(differing), 8u) - 8; }

INLINE uint digit_at(Key code, uint shift, uint mask) { return (uint)(code >> shift) & mask; }

// Bits that are the same in all keys, or outside the sorted range, count as 0.
INLINE uint mask_at(Key differing, uint shift) { return digit_at(differing, shift, DIGITS - 1); }

INLINE void move_item(Columns from, ulong source, Columns to, ulong target, Key key) {
  to.keys[target] = key;
#if HAS_VALUES
  to.values[target] = from.values[source];
#endif
}

// A load may have to wait until the addresses of all earlier stores are known. So keys go in
// batches: first all their loads, then all their counters, then all their stores.
#define BATCH 4
#define FOR_BATCH(k) UNROLL for (uint k = 0; k < BATCH; k++)

typedef struct {
  Order order; // Of the keys that are read. Those that are stored are encoded.
  uint shift, mask;
} Digit;

INLINE void count_digits(Digit digit, global const Key *keys, Index len, Index counts[DIGITS]) {
  Index index = 0;
  for (; len - index >= BATCH; index += BATCH) {
    Key codes[BATCH];
    FOR_BATCH(k)
      codes[k] = encode(digit.order, (keys + index)[k]);
    FOR_BATCH(k)
      counts[digit_at(codes[k], digit.shift, digit.mask)]++;
  }
  for (; index < len; index++)
    counts[digit_at(encode(digit.order, keys[index]), digit.shift, digit.mask)]++;
}

// The hardware follows far fewer streams than there are buckets. No address can fault here.
INLINE void prefetch_past(Columns to, Index place) {
#ifdef CLKIT_QUIRK_HOST_BUILTINS
  __builtin_prefetch(to.keys + place + 128 / sizeof(Key), 1);
#if HAS_VALUES
  __builtin_prefetch(to.values + place + DIVIDE_UP(128, sizeof(Value)), 1);
#endif
#endif
}

// Moves each item to the `next` place of its digit.
INLINE void deal(Digit digit, Columns from, Columns to, Index len, Index next[DIGITS],
                 bool is_cold) {
  Index index = 0;
  for (; len - index >= BATCH; index += BATCH) {
    const Columns batch = columns_from(from, index);
    Key codes[BATCH];
    Index places[BATCH];
    FOR_BATCH(k)
      codes[k] = encode(digit.order, batch.keys[k]);
    FOR_BATCH(k)
      places[k] = next[digit_at(codes[k], digit.shift, digit.mask)]++;
    FOR_BATCH(k) {
      if (is_cold)
        prefetch_past(to, places[k]);
      move_item(batch, k, to, places[k], codes[k]);
    }
  }
  for (; index < len; index++) {
    const Key code = encode(digit.order, from.keys[index]);
    move_item(from, index, to, next[digit_at(code, digit.shift, digit.mask)]++, code);
  }
}

INLINE Digit split_digit(Order order, Key differing) {
  const Digit digit = {order, split_shift(differing), mask_at(differing, split_shift(differing))};
  return digit;
}

KERNEL survey(data, chunks, order, key_mask, table) {
  OPEN_CHUNK(chunks);
  Key set = 0, clear = 0;
  IN_VECTORS(Key) for (ulong index = chunk_start; index < chunk_end; index++) {
    const Key code = encode(order, data.keys[index]);
    set |= code;
    clear |= ~code;
  }
  table[get_group_id(0) * TABLE_ROW + DIGITS] = set & key_mask;
  table[get_group_id(0) * TABLE_ROW + DIGITS + 1] = clear;
}

KERNEL count_buckets(data, chunks, order, table) {
  OPEN_CHUNK(chunks);
  Index counts[DIGITS] = {0};
  count_digits(split_digit(order, differing_bits(table, chunks.count)), data.keys + chunk_start,
               chunk_end - chunk_start, counts);
  for (uint digit = 0; digit < DIGITS; digit++)
    table[get_group_id(0) * TABLE_ROW + digit] = counts[digit];
}

// Moves the chunk to its places in `spare`, encoded. The first chunk notes where the buckets start.
KERNEL split_buckets(data, spare, chunks, order, table) {
  OPEN_CHUNK(chunks);

  Index next[DIGITS], total = 0;
  for (uint digit = 0; digit < DIGITS; digit++) {
    for (uint other = 0; other < chunks.count; other++) {
      if (other == get_group_id(0))
        next[digit] = total;
      total += table[other * TABLE_ROW + digit];
    }
  }
  if (get_group_id(0) == 0) {
    for (uint digit = 0; digit <= DIGITS; digit++)
      table[chunks.count * TABLE_ROW + digit] = digit < DIGITS ? next[digit] : total;
  }
  deal(split_digit(order, differing_bits(table, chunks.count)), columns_from(data, chunk_start),
       spare, chunk_end - chunk_start, next, true);
}

BULKY void insertion_sort(Columns from, Columns to, Index len, Key bits) {
  for (Index index = 0; index < len; index++) {
    const Key code = from.keys[index];
    Index place = index;
    for (; place > 0 && (to.keys[place - 1] & bits) > (code & bits); place--)
      move_item(to, place - 1, to, place, to.keys[place - 1]);
    move_item(from, index, to, place, code);
  }
}

// The lowest of `bits` from `shift` up. Without one, at least KEY_BITS.
INLINE uint lowest_from(Key bits, uint shift) {
  while (shift < KEY_BITS && !((bits >> shift) & 1))
    shift++;
  return shift;
}

// Sorts codes by `bits`, moving back and forth. Gives the side on which the items end up.
BULKY Columns radix_passes(Columns from, Columns to, Index len, Key bits) {
  for (uint shift = lowest_from(bits, 0); shift < KEY_BITS; shift = lowest_from(bits, shift + 8)) {
    const Digit digit = {{0, 0}, shift, mask_at(bits, shift)};
    Index next[DIGITS] = {0}, total = 0;
    count_digits(digit, from.keys, len, next);
    for (uint value = 0; value < DIGITS; value++) {
      const Index count = next[value];
      next[value] = total;
      total += count;
    }
    deal(digit, from, to, len, next, false);
    const Columns emptied = from;
    from = to;
    to = emptied;
  }
  return from;
}

INLINE Columns sort_codes(Columns from, Columns to, Index len, Key bits) {
  if (len > INSERTION_LIMIT)
    return radix_passes(from, to, len, bits);
  insertion_sort(from, to, len, bits);
  return to;
}

BULKY void bring(Columns from, Columns to, Index len) {
  for (Index index = 0; from.keys != to.keys && index < len; index++)
    move_item(from, index, to, index, from.keys[index]);
}

// What is left of `bits` after the digits that tell nearly all of `len` even keys apart.
INLINE Key trailing_bits(Key bits, ulong len) {
  for (int wanted = 68 - clz(len); wanted > 0; wanted -= 8)
    bits &= ((Key)1 << split_shift(bits)) - 1;
  return bits;
}

// Sorts by the `trailing` bits wherever the `leading` ones are equal.
INLINE void sort_ties(Columns items, Columns spare, Index len, Key leading, Key trailing) {
  for (Index start = 0, end = 1; end < len; start = end++) {
    while (end < len && ((items.keys[end] ^ items.keys[start]) & leading) == 0)
      end++;
    const Columns tie = columns_from(items, start);
    if (end - start > 1)
      bring(sort_codes(tie, columns_from(spare, start), end - start, trailing), tie, end - start);
  }
}

// One group for each bucket: sorts it from `spare` back into `data`.
KERNEL sort_buckets(data, spare, chunks, order, table) {
  global const ulong *bounds = table + chunks.count * TABLE_ROW + get_group_id(0);
  const Index len = bounds[1] - bounds[0];
  const Columns from = columns_from(spare, bounds[0]), to = columns_from(data, bounds[0]);
  const Key differing = differing_bits(table, chunks.count);
  const Key bits = differing & (((Key)1 << split_shift(differing)) - 1);
  const Key trailing = KEY_BITS > 32 ? trailing_bits(bits, len) : 0;

  bring(sort_codes(from, to, len, bits ^ trailing), to, len);
  if (trailing != 0)
    sort_ties(to, from, len, bits ^ trailing, trailing);
  if (order.flip | order.negative_flip) {
    for (Index index = 0; index < len; index++)
      to.keys[index] = decode(order, to.keys[index]);
  }
}

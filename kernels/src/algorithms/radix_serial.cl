// A stable radix sort by one work-item, from the lowest digit up. Wide keys take only their leading
// digits that way, and the others where those are equal.
//
// Expects: radix_keys.cl; DIGITS, which is 256.

#define INSERTION_LIMIT 48
// The most items that a pass is likely to find in a core's first cache, and in its second.
#define WARM_ITEMS (1 << 13)
#define NEAR_ITEMS (1 << 16)

// Where the highest digit of `bits` starts.
INLINE uint split_shift(Key bits) { return max(KEY_BITS - (uint)clz(bits), 8u) - 8; }

// Bits that are the same in all keys, or outside the sorted range, count as 0.
INLINE uint mask_at(Key bits, uint shift) { return (uint)(bits >> shift) & (DIGITS - 1); }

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
  // Whether `lookup` turns those bits into the digit. A null would not do: `loses_local_or_null`.
  uint looks_up;
  local const uchar *lookup;
} Digit;

INLINE uint digit_of(Digit digit, Key code) {
  const uint bits = (uint)(code >> digit.shift) & digit.mask;
  return digit.looks_up ? digit.lookup[bits] : bits;
}

INLINE void count_digits(Digit digit, global const Key *keys, Index len, Index counts[DIGITS]) {
  Index index = 0;
  for (; len - index >= BATCH; index += BATCH) {
    Key codes[BATCH];
    FOR_BATCH(k)
      codes[k] = encode(digit.order, (keys + index)[k]);
    FOR_BATCH(k)
      counts[digit_of(digit, codes[k])]++;
  }
  for (; index < len; index++)
    counts[digit_of(digit, encode(digit.order, keys[index]))]++;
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
      places[k] = next[digit_of(digit, codes[k])]++;
    FOR_BATCH(k) {
      if (is_cold)
        prefetch_past(to, places[k]);
      move_item(batch, k, to, places[k], codes[k]);
    }
  }
  for (; index < len; index++) {
    const Key code = encode(digit.order, from.keys[index]);
    move_item(from, index, to, next[digit_of(digit, code)]++, code);
  }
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

// One pass, over the digit of `bits` from `shift` up. It tells where the items of each value end.
INLINE void sort_by_digit(Columns from, Columns to, Index len, Key bits, uint shift,
                          Index ends[DIGITS]) {
  const Digit digit = {{0, 0}, shift, mask_at(bits, shift)};
  for (uint value = 0; value < DIGITS; value++)
    ends[value] = 0;
  count_digits(digit, from.keys, len, ends);
  Index total = 0;
  for (uint value = 0; value < DIGITS; value++) {
    const Index count = ends[value];
    ends[value] = total;
    total += count;
  }
  deal(digit, from, to, len, ends, len > WARM_ITEMS);
}

// Sorts codes by `bits`, moving back and forth. Gives the side on which the items end up.
BULKY Columns radix_passes(Columns from, Columns to, Index len, Key bits) {
  for (uint shift = lowest_from(bits, 0); shift < KEY_BITS; shift = lowest_from(bits, shift + 8)) {
    Index ends[DIGITS];
    sort_by_digit(from, to, len, bits, shift, ends);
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

// Sorts codes by `bits` into `to`. If they are many, their highest digit first cuts them into parts
// that stay in cache.
INLINE void sort_serially(Columns from, Columns to, Index len, Key bits) {
  const uint shift = split_shift(bits), is_cut = len > NEAR_ITEMS && shift > 0;
  Index ends[DIGITS];
  ends[0] = len;
  if (is_cut) {
    sort_by_digit(from, to, len, bits, shift, ends);
    bits &= ((Key)1 << shift) - 1;
  }
  for (Index start = 0, value = 0; start < len; start = ends[value++]) {
    const Index count = ends[value] - start;
    const Columns home = columns_from(to, start);
    const Key trailing = KEY_BITS > 32 ? trailing_bits(bits, count) : 0;
    bring(sort_codes(is_cut ? home : from, is_cut ? from : home, count, bits ^ trailing), home,
          count);
    if (trailing != 0)
      sort_ties(home, from, count, bits ^ trailing, trailing);
  }
}

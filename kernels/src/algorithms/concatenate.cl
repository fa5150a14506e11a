// Copies lists of bytes end to end. Each work-item writes one span of the output, whatever the
// rows.
//
// Expects: text.cl; Item, a list of bytes, and load; load_offset, for the start of each row in the
// output and then its length; SPAN, a multiple of 16, and BLOCK, a multiple of that.

// The row in `low..=high` that holds byte `at`.
INLINE ulong row_holding(Env *env, ulong at, ulong low, ulong high) {
  while (low < high) {
    const ulong middle = low + (high - low) / 2;
    ulong end;
    load_offset(env, middle + 1, &end);
    low = end <= at ? middle + 1 : low;
    high = end <= at ? high : middle;
  }
  return low;
}

#define OWN_NUMBER (get_group_id(0) * (ulong)GROUP + get_local_id(0))

// The row at the start of each block, and at the end of the last.
KERNEL find_rows(rows, blocks, firsts) {
  if (OWN_NUMBER <= blocks)
    firsts[OWN_NUMBER] = row_holding(env, OWN_NUMBER * BLOCK, 0, rows - 1);
}

typedef struct __attribute__((packed)) {
  ulong low, high;
} Unaligned;

typedef struct {
  Item rest; // Of the row.
  ulong row, last_row;
} Cursor;

// The `wanted` bytes of the output from `at` on, of which there are up to 16.
INLINE ulong2 next_words(Env *env, Cursor *cursor, ulong at, uint wanted) {
  ulong2 words = 0;
  for (uint filled = 0, count; filled < wanted; filled += count) {
    if (cursor->rest.len == 0) {
      cursor->row = min(cursor->row + 1, cursor->last_row);
      load(env, cursor->row, &cursor->rest);
    }
    if (cursor->rest.len == 0) {
      cursor->row = row_holding(env, at + filled, cursor->row, cursor->last_row);
      load(env, cursor->row, &cursor->rest);
    }
    count = min(cursor->rest.len, (ulong)(wanted - filled));
    if (count == 0)
      break;
    // With no branch between them, the two words wait for memory together.
    global const uchar *bytes = cursor->rest.item;
    const uint second = count > 8 ? 8 : 0, shift = filled % 8 * 8;
    const ulong low = clkit_word(bytes, count),
                other = clkit_word(bytes + second, max(count - second, 1u));
    const ulong high = (count > 8 ? other : 0) << shift | low >> 1 >> (63 - shift);
    words.x |= filled < 8 ? low << shift : 0;
    words.y |= filled < 8 ? high : low << shift;
    cursor->rest.item += count;
    cursor->rest.len -= count;
  }
  return words;
}

KERNEL copy_rows(len, firsts, out) {
  const ulong start = OWN_NUMBER * SPAN, end = min(start + SPAN, len);
  if (start < end) {
    Cursor cursor;
    cursor.last_row = firsts[start / BLOCK + 1];
    cursor.row = row_holding(env, start, firsts[start / BLOCK], cursor.last_row);
    ulong row_start;
    load_offset(env, cursor.row, &row_start);
    load(env, cursor.row, &cursor.rest);
    const ulong skipped = min(start - row_start, cursor.rest.len);
    cursor.rest.item += skipped;
    cursor.rest.len -= skipped;
    NO_UNROLL for (ulong at = start; at < end; at += 16) {
#if CPU
      for (; cursor.rest.len >= 16 && end - at > 16; at += 16) {
        *(global Unaligned *)(out + at) = *(global const Unaligned *)cursor.rest.item;
        cursor.rest.item += 16;
        cursor.rest.len -= 16;
      }
#endif
      const ulong2 words = next_words(env, &cursor, at, min(end - at, 16ul));
      if (end - at >= 16) {
        *(global ulong2 *)(out + at) = words;
      } else {
        for (uint k = 0; k < end - at; k++)
          out[at + k] = (k < 8 ? words.x : words.y) >> k % 8 * 8;
      }
    }
  }
}

// What the reductions and scans along an axis share.
//
// Expects: scan_operator.cl and small_division.cl; load and store; Lines and Cut, which
// `engine/lines/cut.rs` explains; NARROW, which is `inner` if a block always spans that, or else 0;
// EXCLUSIVE; CARRY, if a value goes before each line of a scan.
//
// Lines that span several blocks leave a total for each in `partials`, as shorter lines. The same
// kernels then go over those: `source`, unless it is null, takes the place of the sequence, and in
// a scan that of the sink too.

// What the compiler can know of the narrowest lines.
#define FIT_LINES(lines) lines.inner = NARROW ? NARROW : lines.inner
#define FIT_CUT(cut)                                                                               \
  if (NARROW)                                                                                      \
  cut.width = NARROW, cut.across = 1, cut.by_width = DIVIDE_UP(1u << 31, max(NARROW, 1))

// `rows` items of each of `columns` neighbouring lines, in each of `slices` outer positions.
typedef struct {
  ulong first;       // The index of its first item.
  ulong first_total; // That of its first line among the totals of all blocks.
  uint chunk, rows, columns, slices;
} Block;

INLINE Block block_of(Lines lines, Cut cut, uint number) {
  const uint down = number / cut.across, slab = down / cut.chunks, chunk = down - slab * cut.chunks;
  const ulong column = (ulong)(number - down * cut.across) * cut.width;
  const ulong outer = (ulong)slab * cut.slices, row = (ulong)chunk * cut.rows;
  const Block block = {(outer * lines.len + row) * lines.inner + column,
                       (outer * cut.chunks + chunk) * lines.inner + column,
                       chunk,
                       (uint)min(lines.len - row, (ulong)cut.rows),
                       NARROW ? NARROW : (uint)min(lines.inner - column, (ulong)cut.width),
                       (uint)min(lines.outer - outer, (ulong)cut.slices)};
  return block;
}

// A work-item's place in a block. Neighbours take neighbouring columns.
typedef struct {
  uint down, column;
} Seat;

INLINE Seat seat_of(Cut cut) {
  const uint thread = get_local_id(0), down = divide_small(thread, cut.by_width);
  const Seat seat = {down, thread - down * cut.width};
  return seat;
}

INLINE Item item_at(Env *env, bool has_source, global const Item *source, ulong index) {
  Item item;
  if (has_source)
    item = source[index];
  else
    load(env, index, &item);
  return item;
}

INLINE void put(Env *env, bool has_target, global Item *target, ulong index, Item item) {
  if (has_target)
    target[index] = item;
  else
    store(env, index, item);
}

// What comes before some point of a line: nothing, or a total.
typedef struct {
  Item total;
  uint is_some;
} Prefix;

INLINE void extend(Env *env, Prefix *prefix, Item next) {
  if (prefix->is_some)
    next = operator(env, prefix->total, next);
  prefix->total = next;
  prefix->is_some = true;
}

// What comes before one of a block's lines, as far as `partials`, their inclusive scan, tells.
INLINE void open_prefix(Env *env, Prefix *prefix, Lines lines, Block block, uint column,
                        bool has_source, global const Item *partials) {
  prefix->total = ZERO_OF(Item);
  prefix->is_some = false;
#ifdef CARRY
  if (!has_source)
    extend(env, prefix, CARRY);
#endif
  if (partials && block.chunk > 0)
    extend(env, prefix, partials[block.first_total - lines.inner + column]);
}

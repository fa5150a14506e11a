// An ordered scan over the work-items of a group, for an operator with no identity.
//
// Expects: group.cl; Total, and `Total combine(env, Total left, Total right)`.
//
// The group is cut into rows. A row is scanned with shuffles where there are real sub-groups, and
// by one work-item in local memory where there are none. Then every work-item folds the row totals.

#if CLKIT_EMULATED
#define ROW (GROUP < 16 ? GROUP : 16)
#else
#define ROW CLKIT_SUB_GROUP_SIZE
#endif
#define ROWS (GROUP / ROW)

typedef struct {
  Total row_totals[ROWS];
#if CLKIT_EMULATED
  Total rows[ROWS][ROW + 1]; // The spare column keeps the rows in different banks.
#endif
} GroupStorage;

typedef struct {
  clkit_sub_group sg;
  uint thread;
  local GroupStorage *storage;
} Group;

// Declares `group`, in the outermost scope of a kernel.
#define OPEN_GROUP                                                                                 \
  CLKIT_SUB_GROUP(sg);                                                                             \
  local GroupStorage group_storage;                                                                \
  Group group = {sg, thread_of(sg), &group_storage}

#if !CLKIT_EMULATED
INLINE Total shuffle_total_up(clkit_sub_group sg, Total value, uint delta) {
  union {
    uint words[DIVIDE_UP(sizeof(Total), 4)];
    Total value;
  } bits = {};
  bits.value = value;
  UNROLL for (uint k = 0; k < DIVIDE_UP(sizeof(Total), 4); k++) {
    bits.words[k] = clkit_sub_group_shuffle_up_uint(sg, bits.words[k], delta);
  }
  return bits.value;
}
#endif

// Gives the total of the row's earlier values, and leaves the row's total in `row_totals`.
INLINE Total scan_rows(Env *env, Group group, Total value, uint count) {
  const uint row = group.thread / ROW, column = group.thread % ROW;
#if CLKIT_EMULATED
  group.storage->rows[row][column] = value;
  SYNC();
  if (group.thread * ROW < count) {
    local Total *cells = group.storage->rows[group.thread];
    Total total = cells[0];
    UNROLL for (uint k = 1; k < ROW; k++) {
      if (group.thread * ROW + k < count) {
        const Total next = cells[k];
        cells[k] = total;
        total = combine(env, total, next);
      }
    }
    group.storage->row_totals[group.thread] = total;
  }
  SYNC();
  return group.storage->rows[row][column];
#else
  UNROLL for (uint delta = 1; delta < ROW; delta *= 2) {
    const Total left = shuffle_total_up(group.sg, value, delta);
    if (column >= delta && group.thread < count)
      value = combine(env, left, value);
  }
  if (group.thread < count && (column == ROW - 1 || group.thread == count - 1))
    group.storage->row_totals[row] = value;
  const Total before = shuffle_total_up(group.sg, value, 1);
  SYNC();
  return before;
#endif
}

// Scans the values of the first `count` work-items, and gives their total to all. Work-items from
// 1 to `count - 1` get the total of the values before theirs in `before`. The whole group calls it.
INLINE Total scan_group(Env *env, Group group, Total value, uint count, Total *before) {
#if GROUP == 1
  *before = value;
  return value;
#else
  *before = scan_rows(env, group, value, count);
  Total total = count > 0 ? group.storage->row_totals[0] : value, earlier_rows = total;
  UNROLL for (uint row = 1; row < ROWS; row++) {
    if (row == group.thread / ROW)
      earlier_rows = total;
    if (row * ROW < count)
      total = combine(env, total, group.storage->row_totals[row]);
  }
  if (group.thread >= ROW && group.thread < count)
    *before = group.thread % ROW == 0 ? earlier_rows : combine(env, earlier_rows, *before);
  SYNC(); // The next call overwrites the storage.
  return total;
#endif
}

INLINE Total reduce_group(Env *env, Group group, Total value, uint count) {
  Total before;
  return scan_group(env, group, value, count, &before);
}

// Deals `count` totals out to the work-items, and scans them. TOTAL is an expression for number
// `k`. It declares `first..last`, this work-item's neighbouring totals; `before`, the total of
// those before them, if there are any; and `all`. The whole group runs it.
#define DEAL_TOTALS(count, k, TOTAL)                                                               \
  const uint each = max((uint)DIVIDE_UP(count, GROUP), 1u);                                        \
  const uint first = min(group.thread * each, (uint)(count));                                      \
  const uint last = min(first + each, (uint)(count));                                              \
  Total own = ZERO_OF(Total), before;                                                              \
  if (first < last) {                                                                              \
    const uint k = first;                                                                          \
    own = TOTAL;                                                                                   \
  }                                                                                                \
  for (uint k = first + 1; k < last; k++)                                                          \
    own = combine(env, own, TOTAL);                                                                \
  const Total all = scan_group(env, group, own, DIVIDE_UP((uint)(count), each), &before)

// The greatest of some structs, found as a library's reduction finds it: they are relayed as words,
// and then scanned. NVIDIA's fault needs the zeros that `greater` and `own` start as, the loop over
// a work-item's share, and much of this plumbing: shorter kernels have all come out right.
// Expects Total and INLINE.

typedef struct {
  bool faulted;
  bool aligned;
  global const Total *items;
  ulong len;
} Env;

typedef struct {
  uint chosen;
  uint flagged;
  local uint *words;
  uint id, lane, size, count;
} Row;

typedef struct {
  Total row_totals[N / 32];
} Storage;

typedef struct {
  Row row;
  uint thread;
  local Storage *storage;
} Group;

typedef struct {
  global ulong *words;
  uint epoch;
} Relay;

typedef union {
  uint words[sizeof(Total) / 4];
  Total total;
} Parts;

INLINE Row make_row(void) {
  Row row;
  row.chosen = ~0u;
  row.flagged = 0;
  const uint item = get_local_id(0), items = get_local_size(0);
  row.id = item / 32;
  row.lane = item % 32;
  row.size = min(items - row.id * 32, 32u);
  row.count = (items + 31) / 32;
  return row;
}

INLINE uint word_before(Row row, uint word, uint step) {
  uint result;
  row.words[get_local_id(0)] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  result = row.words[(get_local_id(0) - step) % N];
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

INLINE Total greater(Env *env, Total left, Total right) {
  Total a = ((Total){.value = 0});
  Total b = ((Total){.value = 0});
  a = left;
  b = right;
  char order = 0;
  if (order == 0) {
    uchar is_less = b.value < a.value;
    uchar is_more = b.value > a.value;
    char next = is_less ? -1 : is_more;
    order = next;
  }
  if (order == 0) {
    uchar is_less = b.tag < a.tag;
    uchar is_more = b.tag > a.tag;
    char next = is_less ? -1 : is_more;
    order = next;
  }
  uchar takes_right = order >= 0 && order != 2;
  Total result = takes_right ? b : a;
  return result;
}

INLINE Total total_before(Row row, Total total, uint step) {
  Parts parts = {{0}};
  parts.total = total;
  for (uint k = 0; k < sizeof(Total) / 4; k++) {
    parts.words[k] = word_before(row, parts.words[k], step);
  }
  return parts.total;
}

INLINE Total scan_rows(Env *env, Group group, Total own, uint count) {
  const uint row = group.thread / 32, column = group.thread % 32;
  for (uint step = 1; step < 32; step *= 2) {
    const Total left = total_before(group.row, own, step);
    if (column >= step && group.thread < count)
      own = greater(env, left, own);
  }
  if (group.thread < count && (column == 31 || group.thread == count - 1))
    group.storage->row_totals[row] = own;
  const Total before = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  return before;
}

INLINE Total scan_group(Env *env, Group group, Total own, uint count, Total *before) {
  *before = scan_rows(env, group, own, count);
  Total total = count > 0 ? group.storage->row_totals[0] : own, earlier = total;
  for (uint row = 1; row < N / 32; row++) {
    if (row == group.thread / 32)
      earlier = total;
    if (row * 32 < count)
      total = greater(env, total, group.storage->row_totals[row]);
  }
  if (group.thread >= 32 && group.thread < count)
    *before = group.thread % 32 == 0 ? earlier : greater(env, earlier, *before);
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

INLINE volatile global ulong *place(Relay relay, uint sender, uint k) {
  return relay.words + (ulong)sender * (sizeof(Total) / 4) + k;
}

INLINE void send(Relay relay, uint sender, Total total) {
  Parts parts = {{0}};
  parts.total = total;
  for (uint k = 0; k < sizeof(Total) / 4; k++) {
    *place(relay, sender, k) = upsample(relay.epoch, parts.words[k]);
  }
}

INLINE bool has_read(Relay relay, uint sender, Parts *parts) {
  for (uint k = 0; k < sizeof(Total) / 4; k++) {
    const ulong word = *place(relay, sender, k);
    parts->words[k] = (uint)word;
  }
  return true;
}

INLINE Total receive(Relay relay, uint sender) {
  Parts parts;
  while (!has_read(relay, sender, &parts)) {
  }
  return parts.total;
}

// Tells the host how long the list is, and orders a short one.
//
// Expects: hash_list.cl and ranks.cl.

// The count is twice the length, plus 1 if a key may be there twice. If none is and the list is no
// longer than `room`, it also goes to `keys` and `totals`, in order.
KERNEL order_list(list, keys, totals, room, outcome) {
  OPEN_RANKS(Key);
  const uint len = min(list.tally[LISTED], list.room + 1), repeats = list.tally[REPEATS];
  if (get_global_id(0) == 0)
    report_count(env, outcome, 2ul * len + repeats);
  const uint thread = get_local_id(0), ordered = repeats || len > room ? 0 : len;
  for (uint first = get_group_id(0) * RANKED; first < ordered;
       first += get_num_groups(0) * RANKED) {
    const uint own = first + thread % RANKED;
    const Key key = list.keys[min(own, len - 1)];
    COUNT_RANKS(Key, len, index, list.keys[index], other, compare(env, other, key) < 0);
    if (thread < RANKED && own < len) {
      keys[ranks[thread]] = key;
      totals[ranks[thread]] = list.values[own];
    }
  }
}

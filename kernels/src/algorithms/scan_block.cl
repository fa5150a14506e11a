// Scans a block of items in one work-item, without adding any of them straight to a long total.
//
// Expects: Item; load and store; `operator(env, Item, Item)`; EXCLUSIVE.

// Gives the total of `earlier` and the block, which is not empty. Taking the items in pairs halves
// the chain of operations that wait for each other, which pays for keeping two totals.
INLINE Item scan_block(Env *env, Item earlier, ulong from, ulong to) {
  Item own, first, second;
  load(env, from, &own);
  Item total = operator(env, earlier, own);
  store(env, from, EXCLUSIVE ? earlier : total);
  ulong index = from + 1;
  for (; index + 1 < to; index += 2) {
    load(env, index, &first);
    load(env, index + 1, &second);
    const Item between = operator(env, total, first);
    store(env, index, EXCLUSIVE ? total : between);
    own = operator(env, own, operator(env, first, second));
    total = operator(env, earlier, own);
    store(env, index + 1, EXCLUSIVE ? between : total);
  }
  if (index < to) {
    load(env, index, &first);
    const Item last = operator(env, earlier, operator(env, own, first));
    store(env, index, EXCLUSIVE ? total : last);
    total = last;
  }
  return total;
}

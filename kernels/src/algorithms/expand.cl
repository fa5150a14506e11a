// Makes the outputs of each item of a sequence, with the same work for every tile.
//
// Expects: segment_path.cl, where offset `k` is the number of outputs of items 0 to `k`, and there
// are no more items than the last offset; Item and load; `Output produce(env, Item, rank)` and
// store.
//
// Every output is written, also after a fault.

KERNEL expand(path) {
  FOR_TURNS(number, TILE_COUNT) {
    const Tile tile = tile_at(path, number);
    const ulong end = tile.start + tile.count;
    ulong owner = tile.first_cut, index = tile.start + get_local_id(0);
    while (index < end) {
#if CPU
      while (offset_at(env, owner) <= index)
        owner++;
#else
      owner = first_offset_above(env, owner, tile.first_cut + tile.cuts, index);
#endif
      Item item;
      const bool kept = load(env, owner, &item);
      const ulong first = owner > 0 ? offset_at(env, owner - 1) : 0;
      // A CPU stays with the item. Elsewhere the work-items keep in step, so that their stores
      // join.
      const ulong stop = CPU ? min(offset_at(env, owner), end) : index + 1;
      for (; index < stop; index += GROUP)
        store(env, index,
              kept && !env->faulted ? produce(env, item, index - first) : ZERO_OF(Output));
    }
  }
}

// Hands each kept item of a sequence to a sink, with its own index. Each is loaded exactly once.
//
// Expects: tile.cl, with a sink; NOTED_LENGTH, if the number of positions is to be stored there.

// More at once would take more registers than whole runs do.
#define MOST_STRIPES (sizeof(Item) <= 4 ? 8 : 2)
#define STRIPES (RUNS * RUN < MOST_STRIPES ? RUNS * RUN : MOST_STRIPES)

// Where runs cannot be moved whole, neighbouring work-items take neighbouring items.
INLINE void map_in_stripes(Env *env, ulong start, uint count, uint thread) {
  NO_UNROLL for (uint first = thread; first < count; first += STRIPES * GROUP) {
    Item items[STRIPES];
    bool kept[STRIPES];
    UNROLL for (uint k = 0; k < STRIPES; k++) {
      kept[k] = first + k * GROUP < count && load(env, start + first + k * GROUP, &items[k]);
    }
    UNROLL for (uint k = 0; k < STRIPES; k++) {
      if (kept[k])
        store(env, start + first + k * GROUP, items[k]);
    }
  }
}

KERNEL map(chunks) {
  OPEN_CHUNK(chunks);
#ifdef NOTED_LENGTH
  if (get_global_id(0) == 0)
    NOTED_LENGTH = chunks.len;
#endif
#if CPU && RUN == 1
  IN_VECTORS(Item) for (ulong index = chunk_start; index < chunk_end; index++) {
    Item item;
    if (load(env, index, &item))
      store(env, index, item);
  }
#else
  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = tile_count(start, chunk_end), thread = get_local_id(0);
    if (is_whole(env, count)) {
      HeldItems held;
      load_whole_tile(env, start, thread, &held);
      store_tile(env, start, TILE, thread, &held);
    } else {
      map_in_stripes(env, start, count, thread);
    }
  }
#endif
}

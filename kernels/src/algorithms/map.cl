// Hands each kept item of a sequence to a sink, with its own index. Each is loaded exactly once.
//
// Expects: tile.cl, with a sink; NOTED_LENGTH, if the number of positions is to be stored there.

KERNEL map(chunks) {
  OPEN_CHUNK(chunks);
#ifdef NOTED_LENGTH
  if (get_global_id(0) == 0)
    NOTED_LENGTH = chunks.len;
#endif
#if CPU && RUN == 1
  for (ulong index = chunk_start; index < chunk_end; index++) {
    Item item;
    if (load(env, index, &item))
      store(env, index, item);
  }
#else
  FOR_TILES(chunk_start, chunk_end, get_local_id(0))
    store_tile(env, start, count, get_local_id(0), &held);
#endif
}

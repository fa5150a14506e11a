// Hands each kept item of a sequence to a sink, with its own index. Each is loaded exactly once.
//
// Expects: tile.cl, with a sink.

KERNEL map(ENV_PARAMETERS, ulong len, ulong chunk) {
  OPEN_ENV;
  OPEN_CHUNK(len, chunk);
#if CPU && RUN == 1
  for (ulong index = chunk_start; index < chunk_end; index++) {
    Item item;
    if (load(env, index, &item))
      store(env, index, item);
  }
#else
  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    Share share;
    load_tile(env, start, tile_count(start, chunk_end), get_local_id(0), &share);
    store_tile(env, start, tile_count(start, chunk_end), get_local_id(0), &share);
  }
#endif
}

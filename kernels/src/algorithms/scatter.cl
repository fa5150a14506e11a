// Stores the second of each kept pair at the index that is its first. Where several name one index,
// one value wins, whole.
//
// Expects: tile.cl; Value; FAULT_SITE; Word, an unsigned type, and
// WIDE_WORD if that has 64 bits; ONE_WORD, if a Value is one aligned Word.
//
// A value of one word is stored atomically. Any other takes two launches. In the first, each item
// stores its position as the owner of its index. In the second, the owner alone stores its value.

// A relaxed atomic store. OpenCL C 1.2 has only the exchange, which is many times slower.
INLINE void store_word(global Word *place, Word word) {
#if defined(CLKIT_QUIRK_RELAXED_PTX) && WIDE_WORD
  __asm__ volatile("st.relaxed.gpu.global.u64 [%0],%1;" : : "l"(place), "l"(word));
#elif defined(CLKIT_QUIRK_RELAXED_PTX)
  __asm__ volatile("st.relaxed.gpu.global.u32 [%0],%1;" : : "l"(place), "r"(word));
#elif defined(CLKIT_QUIRK_HOST_BUILTINS)
  __atomic_store_n(place, word, __ATOMIC_RELAXED);
#elif WIDE_WORD
  atom_xchg(place, word);
#else
  atomic_xchg(place, word);
#endif
}

INLINE void place_item(Env *env, ulong position, Item item, global Value *target, ulong len,
                       bool claims, global Word *owners) {
  const ulong index = (ulong)item.f0;
  if (env->faulted)
    return;
  if (index >= len) {
    raise_fault_with(env, FAULT_SITE, index, len);
    return;
  }
#if ONE_WORD
  const union {
    Value value;
    Word word;
  } bits = {item.f1};
  store_word((global Word *)(target + index), bits.word);
#else
  if (claims)
    store_word(owners + index, (Word)position);
  else if (owners[index] == (Word)position)
    target[index] = item.f1;
#endif
}

// `owners` has a word for each element of the target, unless ONE_WORD.
KERNEL scatter(chunks, target, len, claims, owners) {
  OPEN_CHUNK(chunks);
#if CPU
  for (ulong position = chunk_start; position < chunk_end; position++) {
    Item item;
    if (load(env, position, &item))
      place_item(env, position, item, target, len, claims, owners);
  }
#else
  const uint thread = get_local_id(0);
  FOR_TILES(chunk_start, chunk_end, thread) {
    FOR_RUNS(r)
      FOR_RUN(j) {
        if (HAS_BIT(held.kept[r], j))
          place_item(env, start + RUN_START(r, thread) + j, held.items[r][j], target, len, claims,
                     owners);
      }
  }
#endif
}

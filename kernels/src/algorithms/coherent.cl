// Loads and stores through which running work-groups talk to each other.
//
// No order is promised among different words, so each word carries its own mark of being ready.

// Reads of a word before it counts as late, where no group may wait for another.
#define PATIENCE 64

#ifdef CLKIT_QUIRK_RELAXED_PTX

INLINE uint load_coherent32(global uint *place) {
  uint word;
  __asm__ volatile("ld.relaxed.gpu.global.u32 %0,[%1];" : "=r"(word) : "l"(place) : "memory");
  return word;
}

INLINE ulong load_coherent64(global ulong *place) {
  ulong word;
  __asm__ volatile("ld.relaxed.gpu.global.u64 %0,[%1];" : "=l"(word) : "l"(place) : "memory");
  return word;
}

INLINE void store_coherent32(global uint *place, uint word) {
  __asm__ volatile("st.relaxed.gpu.global.u32 [%0],%1;" : : "l"(place), "r"(word) : "memory");
}

INLINE void store_coherent64(global ulong *place, ulong word) {
  __asm__ volatile("st.relaxed.gpu.global.u64 [%0],%1;" : : "l"(place), "l"(word) : "memory");
}

#else

// An exchange that changes nothing: unlike adding 0, compilers do not make it a plain load.
INLINE uint load_coherent32(global uint *place) { return atomic_cmpxchg(place, 0u, 0u); }
INLINE ulong load_coherent64(global ulong *place) { return atom_cmpxchg(place, 0ul, 0ul); }
INLINE void store_coherent32(global uint *place, uint word) { atomic_xchg(place, word); }
INLINE void store_coherent64(global ulong *place, ulong word) { atom_xchg(place, word); }

#endif

// Orders a work-item's loads and stores for all groups, on a driver that has `fences_among_groups`.
INLINE void fence_among_groups(void) {
#ifdef CLKIT_QUIRK_RELAXED_PTX
  __asm__ volatile("fence.acq_rel.gpu;" : : : "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

// The next of `draws` tickets. They go out in the order in which groups ask, so a group only ever
// waits for one that is running. The last sets the counter back to 0. The whole group calls it.
INLINE uint take_ticket(global uint *counter, uint draws, local uint *ticket) {
  if (get_local_id(0) == 0) {
    const uint last = draws - 1;
    *ticket = last > 0 ? atomic_inc(counter) : 0;
    if (last > 0 && *ticket == last)
      store_coherent32(counter, 0);
  }
  SYNC();
  return *ticket;
}

// Runs a block for each `tile` that this group draws, in the outermost scope of a kernel.
#if DEVICE_LENGTH
// If there are more tiles than groups, each group goes on until it draws a blank.
#define FOR_TICKETS(tile, counter, tiles)                                                          \
  local uint ticket;                                                                               \
  const uint blanks = (tiles) > get_num_groups(0) ? get_num_groups(0) : 0;                         \
  for (uint tile, more = get_group_id(0) < (tiles);                                                \
       more && (tile = take_ticket(counter, (tiles) + blanks, &ticket)) < (tiles); more = blanks)
#elif defined(CLKIT_QUIRK_STARTS_GROUPS_IN_ORDER) && !STANDS_IN
// The group's number serves as its ticket.
#define FOR_TICKETS(tile, counter, tiles)                                                          \
  local uint ticket __attribute__((unused));                                                       \
  const uint tile = get_group_id(0);
#else
#define FOR_TICKETS(tile, counter, tiles)                                                          \
  local uint ticket;                                                                               \
  const uint tile = take_ticket(counter, tiles, &ticket);
#endif

// The offsets that cut items into segments. Nothing here trusts their values.
//
// Expects: load_offset, without which it is empty; Offset, an integer; FAULT_SITE, if they come
// from the user.

#ifdef load_offset

// A negative offset comes out past every end.
INLINE ulong offset_at(Env *env, ulong index) {
  Offset offset;
  load_offset(env, index, &offset);
  return (ulong)offset;
}

// Where the segment starts that offset number `cut` ends.
INLINE ulong start_before(Env *env, ulong cut) { return cut > 0 ? offset_at(env, cut - 1) : 0; }

#ifdef FAULT_SITE
INLINE void refuse_offsets(Env *env) {
  if (!env->faulted)
    raise_fault(env, FAULT_SITE);
}
#endif

// The first index in `low..high` whose offset is above `position`, or `high`.
INLINE ulong first_offset_above(Env *env, ulong low, ulong high, ulong position) {
  while (low < high) {
    const ulong middle = (low + high) / 2;
    if (offset_at(env, middle) > position)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

#endif

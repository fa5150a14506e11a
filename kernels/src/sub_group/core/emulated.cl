// The sub-group primitives in local memory. The whole work-group must reach each call, and no
// barrier here is conditional.
//
// Expects: handle.cl.

CLKIT_INLINE void clkit_sub_group_barrier(clkit_sub_group sg) {
  (void)sg;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Shows `bits` to the other lanes, until clkit_retract.
CLKIT_INLINE void clkit_publish(clkit_sub_group sg, ulong bits) {
  sg.slots[sg.lane] = bits;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Waits for every reader, so that the next call may overwrite the slots.
CLKIT_INLINE void clkit_retract(void) { barrier(CLK_LOCAL_MEM_FENCE); }

CLKIT_INLINE ulong clkit_read_lane(clkit_sub_group sg, ulong bits, uint lane) {
  clkit_publish(sg, bits);
  const ulong result = sg.slots[min(lane % CLKIT_SUB_GROUP_SIZE, sg.size - 1)];
  clkit_retract();
  return result;
}

CLKIT_INLINE clkit_lanes clkit_poll_lanes(clkit_sub_group sg, int predicate) {
  clkit_publish(sg, (ulong)(predicate != 0) << sg.lane);
  ulong votes = 0;
  for (uint lane = 0; lane < CLKIT_SUB_GROUP_SIZE; lane++)
    votes |= sg.slots[min(lane, sg.size - 1)];
  clkit_retract();
  return (clkit_lanes)votes;
}

CLKIT_INLINE uint clkit_sub_group_shuffle_uint(clkit_sub_group sg, uint x, uint lane) {
  return (uint)clkit_read_lane(sg, x, lane);
}

CLKIT_INLINE uint clkit_sub_group_shuffle_up_uint(clkit_sub_group sg, uint x, uint delta) {
  return (uint)clkit_read_lane(sg, x, sg.lane >= delta ? sg.lane - delta : sg.lane);
}

CLKIT_INLINE uint clkit_sub_group_ballot32(clkit_sub_group sg, int predicate) {
  return (uint)clkit_poll_lanes(sg, predicate);
}

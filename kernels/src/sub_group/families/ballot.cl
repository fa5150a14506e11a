// The functions of cl_khr_subgroup_ballot. Those that only look at a mask involve no other lane,
// so they are plain arithmetic on every back end.
//
// Expects: exchange.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_ballot) && !defined(CLKIT_FILL_BALLOT)
#define CLKIT_BALLOT CLKIT_BUILT_IN
#else
#define CLKIT_BALLOT CLKIT_STAND_IN
#endif

#define CLKIT_DEFINE_NON_UNIFORM_BROADCAST(V, T, N)                                                \
  CLKIT_OVERLOAD V clkit_sub_group_non_uniform_broadcast(clkit_sub_group sg, V x, uint lane) {     \
    return CLKIT_BALLOT(sub_group_non_uniform_broadcast(x, lane), CLKIT_SHUFFLE_FROM(x, lane));    \
  }
#define CLKIT_DEFINE_BALLOT_BROADCASTS(T, unused)                                                  \
  CLKIT_DEFINE_NON_UNIFORM_BROADCAST(T, T, 1)                                                      \
  CLKIT_VECTORS(T, CLKIT_DEFINE_NON_UNIFORM_BROADCAST)                                             \
  CLKIT_OVERLOAD T clkit_sub_group_broadcast_first(clkit_sub_group sg, T x) {                      \
    return CLKIT_BALLOT(                                                                           \
        sub_group_broadcast_first(x),                                                              \
        CLKIT_SHUFFLE_FROM(x, clkit_lowest_lane(clkit_calling_lanes(sg) & sg.chosen)));            \
  }
CLKIT_SCALARS(CLKIT_DEFINE_BALLOT_BROADCASTS, 0)

// Between the two forms of a set of lanes. Bits from the sub-group size up are dropped.
CLKIT_INLINE uint4 clkit_to_mask(clkit_lanes lanes) {
  const ulong bits = lanes & clkit_lanes_below(CLKIT_SUB_GROUP_SIZE);
  return (uint4)((uint)bits, (uint)(bits >> 32), 0, 0);
}
CLKIT_INLINE clkit_lanes clkit_from_mask(uint4 mask) {
  return (clkit_lanes)upsample(mask.y, mask.x) & clkit_lanes_below(CLKIT_SUB_GROUP_SIZE);
}

CLKIT_INLINE uint4 clkit_sub_group_ballot(clkit_sub_group sg, int predicate) {
  return CLKIT_BALLOT(sub_group_ballot(predicate),
                      clkit_to_mask(clkit_vote(sg, clkit_calling_lanes(sg), predicate)));
}

CLKIT_INLINE int clkit_sub_group_inverse_ballot(clkit_sub_group sg, uint4 mask) {
  return clkit_from_mask(mask) >> sg.lane & 1;
}

CLKIT_INLINE int clkit_sub_group_ballot_bit_extract(clkit_sub_group sg, uint4 mask, uint lane) {
  (void)sg;
  return clkit_from_mask(mask) >> lane & 1;
}

CLKIT_INLINE uint clkit_sub_group_ballot_bit_count(clkit_sub_group sg, uint4 mask) {
  (void)sg;
  return popcount(clkit_from_mask(mask));
}

CLKIT_INLINE uint clkit_sub_group_ballot_inclusive_scan(clkit_sub_group sg, uint4 mask) {
  return popcount(clkit_from_mask(mask) & clkit_lanes_below(sg.lane + 1));
}

CLKIT_INLINE uint clkit_sub_group_ballot_exclusive_scan(clkit_sub_group sg, uint4 mask) {
  return popcount(clkit_from_mask(mask) & clkit_lanes_below(sg.lane));
}

CLKIT_INLINE uint clkit_sub_group_ballot_find_lsb(clkit_sub_group sg, uint4 mask) {
  (void)sg;
  return clkit_lowest_lane(clkit_from_mask(mask));
}

CLKIT_INLINE uint clkit_sub_group_ballot_find_msb(clkit_sub_group sg, uint4 mask) {
  (void)sg;
  return clkit_highest_lane(clkit_from_mask(mask));
}

CLKIT_INLINE uint4 clkit_get_sub_group_eq_mask(clkit_sub_group sg) {
  return clkit_to_mask((clkit_lanes)1 << sg.lane);
}
CLKIT_INLINE uint4 clkit_get_sub_group_ge_mask(clkit_sub_group sg) {
  return clkit_to_mask(~clkit_lanes_below(sg.lane));
}
CLKIT_INLINE uint4 clkit_get_sub_group_gt_mask(clkit_sub_group sg) {
  return clkit_to_mask(~clkit_lanes_below(sg.lane + 1));
}
CLKIT_INLINE uint4 clkit_get_sub_group_le_mask(clkit_sub_group sg) {
  return clkit_to_mask(clkit_lanes_below(sg.lane + 1));
}
CLKIT_INLINE uint4 clkit_get_sub_group_lt_mask(clkit_sub_group sg) {
  return clkit_to_mask(clkit_lanes_below(sg.lane));
}

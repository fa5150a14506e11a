// Work-group reduce, scans and broadcast. The whole work-group must reach each call.
//
// A scan runs in the order of sub-group id, then lane. That is the order of linear local id on
// the ptx and emulated back ends, and with any driver that packs its sub-groups in that order.
//
// Expects: sub_group/families/base.cl.

// A driver may start a new sub-group on each row of a work-group.
#if CLKIT_NATIVE
#define CLKIT_MAX_SUB_GROUPS CLKIT_MAX_GROUP_SIZE
#else
#define CLKIT_MAX_SUB_GROUPS                                                                       \
  ((CLKIT_MAX_GROUP_SIZE + CLKIT_SUB_GROUP_SIZE - 1) / CLKIT_SUB_GROUP_SIZE)
#endif

// The fields are private.
typedef struct {
  clkit_sub_group sg;
  local ulong *totals; // One for each sub-group.
} clkit_work_group;

// Declares the handle `name`, in the outermost scope of a kernel. `sub_group` is the handle that
// CLKIT_SUB_GROUP declared.
#define CLKIT_WORK_GROUP(name, sub_group)                                                          \
  local ulong name##_totals[CLKIT_MAX_SUB_GROUPS];                                                 \
  __attribute__((unused)) const clkit_work_group name = {sub_group, name##_totals}

// In each function the last barrier lets the next call overwrite the totals.
// clkit_fold_totals combines the totals of the first `count` sub-groups; a sub-group's last lane
// holds its own.
#define CLKIT_DEFINE_WORK_GROUP_SUPPORT(T, unused)                                                 \
  CLKIT_OVERLOAD T clkit_fold_totals(clkit_work_group wg, T total, uint op, uint count) {          \
    if (wg.sg.lane == wg.sg.size - 1)                                                              \
      wg.totals[wg.sg.id] = clkit_to_bits(total);                                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    T result = clkit_identity_##T(op);                                                             \
    for (uint id = 0; id < count; id++)                                                            \
      result = clkit_combine(op, result, clkit_from_bits_##T(wg.totals[id]));                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    return result;                                                                                 \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_work_group_broadcast(clkit_work_group wg, T x, uint linear_id) {          \
    if (clkit_local_linear_id() == linear_id)                                                      \
      wg.totals[0] = clkit_to_bits(x);                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    const T result = clkit_from_bits_##T(wg.totals[0]);                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    return result;                                                                                 \
  }
CLKIT_SCALARS(CLKIT_DEFINE_WORK_GROUP_SUPPORT, 0)

#define CLKIT_DEFINE_WORK_GROUP_FOLDS(T, suffix, op)                                               \
  CLKIT_OVERLOAD T clkit_work_group_reduce##suffix(clkit_work_group wg, T x) {                     \
    return clkit_fold_totals(wg, clkit_sub_group_reduce##suffix(wg.sg, x), op, wg.sg.count);       \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_work_group_scan_inclusive##suffix(clkit_work_group wg, T x) {             \
    const T within = clkit_sub_group_scan_inclusive##suffix(wg.sg, x);                             \
    return clkit_combine(op, clkit_fold_totals(wg, within, op, wg.sg.id), within);                 \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_work_group_scan_exclusive##suffix(clkit_work_group wg, T x) {             \
    const T within = clkit_sub_group_scan_exclusive##suffix(wg.sg, x);                             \
    const T before = clkit_fold_totals(wg, clkit_combine(op, within, x), op, wg.sg.id);            \
    return clkit_combine(op, before, within);                                                      \
  }
#define CLKIT_DEFINE_WORK_GROUP(T, unused)                                                         \
  CLKIT_DEFINE_WORK_GROUP_FOLDS(T, _add, CLKIT_ADD)                                                \
  CLKIT_DEFINE_WORK_GROUP_FOLDS(T, _min, CLKIT_MIN)                                                \
  CLKIT_DEFINE_WORK_GROUP_FOLDS(T, _max, CLKIT_MAX)
CLKIT_SCALARS(CLKIT_DEFINE_WORK_GROUP, 0)

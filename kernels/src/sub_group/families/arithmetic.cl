// The functions of cl_khr_subgroup_non_uniform_arithmetic.
//
// Expects: fold.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_non_uniform_arithmetic) &&                             \
    !defined(CLKIT_FILL_ARITHMETIC)
#define CLKIT_ARITHMETIC CLKIT_BUILT_IN
#else
#define CLKIT_ARITHMETIC CLKIT_STAND_IN
#endif

#define CLKIT_DEFINE_NON_UNIFORM_FOLD(T, ours, theirs, op, kind, operand)                          \
  CLKIT_OVERLOAD T clkit_sub_group_non_uniform_##ours(clkit_sub_group sg, T x) {                   \
    return CLKIT_ARITHMETIC(sub_group_non_uniform_##theirs(operand),                               \
                            clkit_fold(sg, operand, op, kind, CLKIT_SUB_GROUP_SIZE, false));       \
  }
#define CLKIT_DEFINE_NON_UNIFORM_FOLDS(T, ours, theirs, op, operand)                               \
  CLKIT_DEFINE_NON_UNIFORM_FOLD(T, reduce##ours, reduce##theirs, op, CLKIT_REDUCE, operand)        \
  CLKIT_DEFINE_NON_UNIFORM_FOLD(T, scan_inclusive##ours, scan_inclusive##theirs, op,               \
                                CLKIT_INCLUSIVE, operand)                                          \
  CLKIT_DEFINE_NON_UNIFORM_FOLD(T, scan_exclusive##ours, scan_exclusive##theirs, op,               \
                                CLKIT_EXCLUSIVE, operand)
CLKIT_ALL_OPERATORS(CLKIT_DEFINE_NON_UNIFORM_FOLDS)

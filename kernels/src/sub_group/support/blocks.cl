// The list of Intel's block reads and writes, which buffers and images share.
//
// Expects: types.cl.

// Each gives PICK if the driver has the built-ins for that type.
#if CLKIT_NATIVE && defined(cl_intel_subgroups)
#define CLKIT_BLOCK_UINT(PICK) PICK
#else
#define CLKIT_BLOCK_UINT(PICK) CLKIT_STAND_IN
#endif

#if CLKIT_NATIVE && defined(cl_intel_subgroups_short)
#define CLKIT_BLOCK_USHORT(PICK) PICK
#else
#define CLKIT_BLOCK_USHORT(PICK) CLKIT_STAND_IN
#endif

#if CLKIT_NATIVE && defined(cl_intel_subgroups_char)
#define CLKIT_BLOCK_UCHAR(PICK) PICK
#else
#define CLKIT_BLOCK_UCHAR(PICK) CLKIT_STAND_IN
#endif

#if CLKIT_NATIVE && defined(cl_intel_subgroups_long)
#define CLKIT_BLOCK_ULONG(PICK) PICK
#else
#define CLKIT_BLOCK_ULONG(PICK) CLKIT_STAND_IN
#endif

// Calls X(vector, component, width, our suffix, the built-in's suffix, PICK). The base extension
// has no _ui names, and nothing tells whether a driver's _short extension has _us16.
// clang-format off
#define CLKIT_BLOCK_WIDTHS(X, T, ours, theirs, PICK) \
  X(T, T, 1, ours, theirs, PICK) \
  X(T##2, T, 2, ours##2, theirs##2, PICK) \
  X(T##4, T, 4, ours##4, theirs##4, PICK) \
  X(T##8, T, 8, ours##8, theirs##8, PICK)
#define CLKIT_BLOCKS(X, PICK) \
  CLKIT_BLOCK_WIDTHS(X, uint, , , CLKIT_BLOCK_UINT(PICK)) \
  CLKIT_BLOCK_WIDTHS(X, uint, _ui, , CLKIT_BLOCK_UINT(PICK)) \
  CLKIT_BLOCK_WIDTHS(X, ushort, _us, _us, CLKIT_BLOCK_USHORT(PICK)) \
  CLKIT_BLOCK_WIDTHS(X, uchar, _uc, _uc, CLKIT_BLOCK_UCHAR(PICK)) \
  CLKIT_BLOCK_WIDTHS(X, ulong, _ul, _ul, CLKIT_BLOCK_ULONG(PICK)) \
  X(ushort16, ushort, 16, _us16, _us16, CLKIT_STAND_IN) \
  X(uchar16, uchar, 16, _uc16, _uc16, CLKIT_BLOCK_UCHAR(PICK))
// clang-format on

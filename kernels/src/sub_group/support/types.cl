// Lists of the types that the overloaded functions take. Each list calls X once for each type.
//
// Expects: core/handle.cl.

#define CLKIT_OVERLOAD CLKIT_INLINE __attribute__((overloadable))

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLKIT_DOUBLE(X, argument) X(double, argument)
#else
#define CLKIT_DOUBLE(X, argument)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLKIT_HALF(X, argument) X(half, argument)
#else
#define CLKIT_HALF(X, argument)
#endif

// clang-format off
#define CLKIT_NARROW_INTEGERS(X, a) X(char, a) X(uchar, a) X(short, a) X(ushort, a)
#define CLKIT_WIDE_INTEGERS(X, a) X(int, a) X(uint, a) X(long, a) X(ulong, a)
#define CLKIT_INTEGERS(X, a) CLKIT_NARROW_INTEGERS(X, a) CLKIT_WIDE_INTEGERS(X, a)
#define CLKIT_FLOATS(X, a) CLKIT_HALF(X, a) X(float, a) CLKIT_DOUBLE(X, a)
#define CLKIT_SCALARS(X, a) CLKIT_INTEGERS(X, a) CLKIT_FLOATS(X, a)

// The vectors of T. Pass it to a list above, with X as the argument, for the vectors of them all.
#define CLKIT_VECTORS(T, X) X(T##2, T, 2) X(T##3, T, 3) X(T##4, T, 4) X(T##8, T, 8) X(T##16, T, 16)
// clang-format on

// A family picks between a built-in and its stand-in with one of these two. Built-ins know
// nothing of clkit_sub_group_where, so a handle from there takes the stand-in.
#define CLKIT_BUILT_IN(built_in, stand_in) (sg.flagged ? (stand_in) : (built_in))
#define CLKIT_STAND_IN(built_in, stand_in) (stand_in)

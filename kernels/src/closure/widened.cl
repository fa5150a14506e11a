// Widens an integer of 8 bits to `int`, without letting Mesa 25.0 see where the `int` came from.
//
// Where branches join such a value and a constant, Mesa joins the bytes instead, but narrows the
// constant to 16 bits. For the same reason no `?:` has a `char` operand, which C would widen.

#ifdef CLKIT_QUIRK_NARROWS_JOINS_WRONGLY
#define rust_widened(x) ((int)(x) + (int)(get_work_dim() / 4))
#else
#define rust_widened(x) (x)
#endif

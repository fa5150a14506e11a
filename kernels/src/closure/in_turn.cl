// Stands before a loop that assigns to an item of an array. Intel's vectoriser overlooks that a
// turn may read what one shortly before it wrote.

#ifdef CLKIT_QUIRK_VECTORISES_RECURRENCES
#define rust_in_turn _Pragma("clang loop vectorize(disable)")
#else
#define rust_in_turn
#endif

// Tiles in which a work-item owns neighbouring items, as the merge and segment engines cut them.
//
// Expects: group.cl; SPAN, the items of a tile; ITEMS, at most 31. Unless CPU, SPAN is GROUP *
// ITEMS, and ITEMS is odd, which keeps the strips of a sub-group in different banks of local
// memory.

#define FOR_ITEMS(k) UNROLL for (uint k = 0; k < ITEMS; k++)

// Place `k` of a work-item when neighbours touch neighbouring memory.
#define STRIPE(k) ((k)*GROUP + (uint)get_local_id(0))
// In this form the places differ by constants, and need no register each.
#define STRIPED(array, k) ((array) + get_local_id(0))[(k)*GROUP]

INLINE uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

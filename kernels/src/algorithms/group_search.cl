// Two searches at once by a whole group. Its work-items probe many places in each round, so they
// wait for memory a few times where a binary search would do so for every bit.

#define WIDE_FAN_BITS 5
#define FAN_BITS (GROUP >= 64 ? WIDE_FAN_BITS : GROUP >= 8 ? 2 : 1)
#define FAN (1u << FAN_BITS)

// Declares `found[2]`: for each `side`, the first `place` at which IS_BEFORE does not hold. That is
// at most `longest`, so it must not hold from there on. Whatever it gives, a search in which it
// holds more often finds no earlier place. `tallies` is two words of local memory.
#define SEARCH_BOTH_SIDES(found, longest, tallies, side, place, IS_BEFORE)                         \
  ulong found[2] = {0, 0};                                                                         \
  if (get_local_id(0) == 0)                                                                        \
    tallies[0] = tallies[1] = 0;                                                                   \
  SYNC();                                                                                          \
  NO_UNROLL for (uint rounds = DIVIDE_UP(64 - (uint)clz((ulong)(longest)), FAN_BITS), low = 0,     \
                 high = 0;                                                                         \
                 rounds > 0; rounds--) {                                                           \
    const uint shift = (rounds - 1) * FAN_BITS;                                                    \
    NO_UNROLL for (uint probe = get_local_id(0); probe < 2 * FAN; probe += GROUP) {                \
      const uint side = probe / FAN;                                                               \
      const ulong place = (side ? found[1] : found[0]) + ((ulong)(probe % FAN) << shift) - 1;      \
      if (probe % FAN > 0 && (IS_BEFORE))                                                          \
        atomic_inc(tallies + side);                                                                \
    }                                                                                              \
    SYNC();                                                                                        \
    found[0] += (ulong)(tallies[0] - low) << shift;                                                \
    found[1] += (ulong)(tallies[1] - high) << shift;                                               \
    low = tallies[0];                                                                              \
    high = tallies[1];                                                                             \
    SYNC();                                                                                        \
  }

// Totals that running work-groups publish for each other.
//
// Expects: coherent.cl; Total.
//
// `board[0]` is the ticket counter. An entry is written once, 32 bits to a word, beside the
// launch's epoch. What earlier launches left bears other epochs, so nothing has to be cleared.

#define ENTRY_WORDS DIVIDE_UP(sizeof(Total), 4)
#define BOARD_PARAMETERS global ulong *board, uint epoch
#define BOARD_ARGUMENTS board, epoch
#define BOARD_ENTRY(tile) (board + 16 + (ulong)(tile)*ENTRY_WORDS)

typedef union {
  uint words[ENTRY_WORDS];
  Total total;
} Entry;

INLINE void publish(BOARD_PARAMETERS, uint tile, Total total) {
  Entry entry = {};
  entry.total = total;
  UNROLL for (uint k = 0; k < ENTRY_WORDS; k++) {
    store_coherent64(BOARD_ENTRY(tile) + k, upsample(epoch, entry.words[k]));
  }
}

INLINE Total await_entry(BOARD_PARAMETERS, uint tile) {
  Entry entry;
  bool ready;
  do {
    ready = true;
    UNROLL for (uint k = 0; k < ENTRY_WORDS; k++) {
      const ulong word = load_coherent64(BOARD_ENTRY(tile) + k);
      entry.words[k] = (uint)word;
      ready &= word >> 32 == epoch;
    }
  } while (!ready);
  return entry.total;
}

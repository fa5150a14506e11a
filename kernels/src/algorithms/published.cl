// Totals that running work-groups publish for each other.
//
// Expects: coherent.cl; Total.
//
// The first of `published.words` is the ticket counter. An entry gets only one value, 32 bits to a
// word, beside the launch's epoch. What earlier launches left bears other epochs, so nothing is
// cleared.

#define ENTRY_WORDS DIVIDE_UP(sizeof(Total), 4)
#define ENTRY_OF(tile) (published.words + PUBLISHED_HEADER + (ulong)(tile)*ENTRY_WORDS)
#define TICKET_COUNTER ((global uint *)published.words)

typedef union {
  uint words[ENTRY_WORDS];
  Total total;
} Entry;

INLINE void publish(Published published, uint tile, Total total) {
  Entry entry = {};
  entry.total = total;
  UNROLL for (uint k = 0; k < ENTRY_WORDS; k++) {
    store_coherent64(ENTRY_OF(tile) + k, upsample(published.epoch, entry.words[k]));
  }
}

// Whether the entry is there.
INLINE bool read_entry(Published published, uint tile, Entry *entry) {
  bool ready = true;
  UNROLL for (uint k = 0; k < ENTRY_WORDS; k++) {
    const ulong word = load_coherent64(ENTRY_OF(tile) + k);
    entry->words[k] = (uint)word;
    ready &= word >> 32 == published.epoch;
  }
  return ready;
}

INLINE Total await_entry(Published published, uint tile) {
  Entry entry;
  while (!read_entry(published, tile, &entry)) {
  }
  return entry.total;
}

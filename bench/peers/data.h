// The inputs and the checksum, as `src/bin/bench/data.rs` defines them.
//
// The includer defines SHARED(code), which makes CUDA functions or OpenCL source of the code.
// `unsigned long` has 64 bits in OpenCL C and on the systems that the peers are built on.
SHARED(unsigned long scramble(unsigned long x) {
  x += 0x9e3779b97f4a7c15UL;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9UL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebUL;
  return x ^ (x >> 31);
})

SHARED(unsigned int random_key(unsigned long index) { return scramble(index) >> 32; })

SHARED(unsigned int search_target(unsigned long length) { return length - length / 3; })

// There are `segments * copies + 1` offsets.
SHARED(unsigned int segment_offset(unsigned long length, unsigned long segments, unsigned long mean,
                                   unsigned long copies, unsigned long index) {
  index /= copies;
  return index == 0 ? 0 : index == segments ? length : index * mean + scramble(index) % mean;
})

// A checksum is the wrapping sum of these.
SHARED(unsigned long checksum_term(unsigned long index, unsigned long value) {
  return scramble(scramble(index) + value);
})

SHARED(unsigned long pair_checksum(unsigned long keys, unsigned long values) {
  return scramble(keys) + values;
})

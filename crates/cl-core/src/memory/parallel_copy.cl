// Each work-item has the host's C library copy one part of the bytes.
kernel void copy_parts(global const uchar *from, global uchar *to, ulong from_start, ulong to_start,
                       ulong bytes, ulong part) {
  const ulong start = get_global_id(0) * part;
  __builtin_memcpy(to + to_start + start, from + from_start + start, min(part, bytes - start));
}

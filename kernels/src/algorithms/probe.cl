// Uses each sub-group primitive that the engines need, for the host to check.
//
// Expects: the sub-group core. Runs as one group of CLKIT_MAX_GROUP_SIZE.

kernel __attribute__((reqd_work_group_size(CLKIT_MAX_GROUP_SIZE, 1, 1)))
CLKIT_KERNEL_ATTRIBUTES void
probe(global uint *found) {
  CLKIT_SUB_GROUP(sg);
  local uint shared[CLKIT_MAX_GROUP_SIZE];
  const uint lane = clkit_get_sub_group_local_id(sg);
  const uint first = clkit_get_sub_group_id(sg) * CLKIT_SUB_GROUP_SIZE;
  const uint item = (first + lane) % CLKIT_MAX_GROUP_SIZE, value = (item + 1) * 0x9E3779B9u;

  found += 4 * item;
  found[0] = clkit_sub_group_shuffle_uint(sg, value, (lane * 3 + 1) % CLKIT_SUB_GROUP_SIZE);
  found[1] = clkit_sub_group_shuffle_up_uint(sg, value, 2);
  found[2] = clkit_sub_group_ballot32(sg, value >> 31);
  shared[item] = value;
  clkit_sub_group_barrier(sg);
  found[3] = shared[(first + (lane + 1) % CLKIT_SUB_GROUP_SIZE) % CLKIT_MAX_GROUP_SIZE];
}

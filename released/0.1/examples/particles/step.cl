// Moves each particle by one frame. `particles` are sorted by cell, and those of cell `c` are
// starts[c]..starts[c + 1]. Cells are as wide as a particle's reach.
//
// Expects, from Rust: Particle, Index, SIDE, cell_of, push and advance.

kernel void move_particles(global const Particle *particles, global const Index *starts,
                           global Particle *moved, ulong count) {
  const size_t i = get_global_id(0);
  if (i >= count)
    return;
  const Particle own = particles[i];
  const int cell = cell_of(own), column = cell % SIDE, row = cell / SIDE;
  float2 force = 0.0f;
  // Three neighbouring cells of a row are one range of particles.
  for (int y = max(row - 1, 0); y <= min(row + 1, SIDE - 1); y++) {
    const Index end = starts[y * SIDE + min(column + 1, SIDE - 1) + 1];
    for (Index j = starts[y * SIDE + max(column - 1, 0)]; j < end; j++) {
      const Particle other = particles[j];
      force += push(own, other) * (float2)(own.x - other.x, own.y - other.y);
    }
  }
  moved[i] = advance(own, force.x, force.y);
}

// As `map.cl`, for stages that all have one shape. A group takes a box of that shape, and tells the
// stages each item's coordinates, so that they need no division.
//
// Expects: frames.cl; Item, load and store; RANK; Boxes and Sweep, which `engine/boxes/mod.rs`
// explains; READ_ALONG and WRITE_ALONG, the axes of the sweeps; AT_ONCE, the items that a work-item
// waits for together; STAGED, the room for a box in local memory, or 0 if one sweep both reads and
// writes; VIEWS_FIT, if all that closures capture have this shape too.

#define BYTE_OF(bytes, axis) ((uint)((bytes) >> 8 * (axis)) & 0xff)

typedef struct {
  ulong origin[RANK], pitch[RANK], first;
  uint room[RANK], staged_pitch[RANK];
} Box;

INLINE void open_box(Box *box, Boxes boxes, const ulong *shape) {
  uint number = get_group_id(0);
  ulong pitch = 1;
  box->first = 0;
  FOR_AXES(turn, RANK) {
    const uint axis = RANK - 1 - turn, bits = BYTE_OF(boxes.bits, axis);
    const uint count = (uint)((shape[axis] - 1) >> bits) + 1, rest = axis > 0 ? number / count : 0;
    const uint staged_pitch = 1u << BYTE_OF(boxes.shifts, axis);
    box->origin[axis] = (ulong)(number - rest * count) << bits;
    box->room[axis] = (uint)min(shape[axis] - box->origin[axis], 1ul << bits);
    box->pitch[axis] = pitch;
    box->staged_pitch[axis] = staged_pitch + (staged_pitch >> boxes.pad_shift);
    box->first += box->origin[axis] * pitch;
    pitch *= shape[axis];
    number = rest;
  }
}

// `count` places of a box, from `place` on, that lie `step` apart along an axis.
typedef struct {
  ulong first;
  uint place[RANK], count, step, staged;
} Stretch;

INLINE void find_stretch(Stretch *stretch, const Box *box, Sweep sweep, uint along, uint number) {
  const uint near = BYTE_OF(sweep.bits, along);
  bool is_inside = true;
  stretch->first = box->first;
  stretch->staged = 0;
  FOR_AXES(axis, RANK) {
    const uint place =
        number >> BYTE_OF(sweep.shifts, axis) & ((1u << BYTE_OF(sweep.bits, axis)) - 1);
    is_inside &= place < box->room[axis];
    stretch->place[axis] = place;
    stretch->first += place * box->pitch[axis];
    stretch->staged += place * box->staged_pitch[axis];
  }
  stretch->step = GROUP == 1 ? 1 : 1u << near;
  stretch->count = is_inside ? ((box->room[along] - stretch->place[along] - 1) >> near) + 1 : 0;
}

// Runs a block for each `stretch` of this work-item.
#define FOR_STRETCHES(sweep, along)                                                                \
  NO_UNROLL for (uint number = get_local_id(0);                                                    \
                 number < sweep.stretches &&                                                       \
                 (find_stretch(&stretch, &box, sweep, along, number), true);                       \
                 number += GROUP)

// Tells the stages of a stretch's place number `k`, and gives its index.
INLINE ulong go_to(Env *env, const Box *box, const Stretch *stretch, uint along, ulong k) {
  FOR_AXES(axis, RANK) {
    env->known_place[axis] =
        box->origin[axis] + stretch->place[axis] + (axis == along ? k * stretch->step : 0);
  }
  env->knows_place = true;
  env->views_fit = VIEWS_FIT;
  return env->known_index = stretch->first + k * (stretch->step * box->pitch[along]);
}

#define STAGED_AT(along, k)                                                                        \
  staged[stretch->staged + (k) * (stretch->step * box->staged_pitch[along])]

// Reads up to `most` items of a stretch, and stages them or else writes them. Reading the last one
// again leaves no branch between the loads.
INLINE void read_items(Env *env, const Box *box, const Stretch *stretch, ulong from, uint count,
                       uint most, local Item *staged) {
  Item items[AT_ONCE];
  UNROLL for (uint k = 0; k < most; k++) {
    load(env, go_to(env, box, stretch, READ_ALONG, from + min(k, count - 1)), &items[k]);
  }
  UNROLL for (uint k = 0; k < most; k++) {
    if (STAGED > 0)
      STAGED_AT(READ_ALONG, (uint)from + min(k, count - 1)) = items[k];
    else if (k < count)
      store(env, go_to(env, box, stretch, READ_ALONG, from + k), items[k]);
  }
}

#if CPU && !STAGED

// A load waits for an earlier store to the same place in another page, as each of a stencil's
// would. So a block of items is read before any is stored.
#define BLOCK (512 / sizeof(Item))

// A loop that reports faults cannot become vectors. This one only tells whether there was one.
INLINE uint read_quietly(Env *env, const Box *box, const Stretch *stretch, ulong from, ulong count,
                         Item *items) {
  uint has_faulted = 0;
  env->is_quiet = true;
  IN_VECTORS(Item) for (ulong k = 0; k < count; k++) {
    env->faulted = false;
    Item item;
    load(env, go_to(env, box, stretch, READ_ALONG, from + k), &item);
    items[k] = item;
    has_faulted |= env->faulted;
  }
  env->is_quiet = env->faulted = false;
  return has_faulted;
}

INLINE void read_stretch(Env *env, const Box *box, const Stretch *stretch, local Item *staged) {
  NO_UNROLL for (ulong from = 0; from < stretch->count; from += BLOCK) {
    const ulong count = min(stretch->count - from, (ulong)BLOCK);
    Item items[BLOCK];
    const uint is_due = env->faulted || read_quietly(env, box, stretch, from, count, items);
    NO_VECTORS for (ulong k = 0; is_due && k < count; k++) {
      load(env, go_to(env, box, stretch, READ_ALONG, from + k), &items[k]);
    }
    IN_VECTORS(Item) for (ulong k = 0; k < count; k++) {
      store(env, go_to(env, box, stretch, READ_ALONG, from + k), items[k]);
    }
  }
}

#else

INLINE void read_stretch(Env *env, const Box *box, const Stretch *stretch, local Item *staged) {
  ulong done = 0;
  NO_UNROLL for (uint left = stretch->count; left >= AT_ONCE; left -= AT_ONCE, done += AT_ONCE) {
    read_items(env, box, stretch, done, AT_ONCE, AT_ONCE, staged);
  }
  if (stretch->count % AT_ONCE > 0)
    read_items(env, box, stretch, done, stretch->count % AT_ONCE, AT_ONCE - 1, staged);
}

#endif

INLINE void write_stretch(Env *env, const Box *box, const Stretch *stretch,
                          local const Item *staged) {
  UNROLL_PARTLY for (uint k = 0; k < stretch->count; k++) {
    store(env, go_to(env, box, stretch, WRITE_ALONG, k), STAGED_AT(WRITE_ALONG, k));
  }
}

KERNEL map_boxes(boxes, reading, writing, shape) {
  local Item staged[STAGED + 1];
  Box box;
  Stretch stretch;
  open_box(&box, boxes, shape);
#if CLKIT_PTX && defined(CAPTURES_AHEAD)
  // A closure that branches waits for its items one by one, so all are asked for first.
  const Sweep whole = {boxes.bits, boxes.shifts, 0};
  find_stretch(&stretch, &box, whole, 0, get_local_id(0) * (boxes.places / GROUP));
  if (stretch.count > 0) {
    go_to(env, &box, &stretch, 0, 0);
    CAPTURES_AHEAD;
  }
#endif
  FOR_STRETCHES(reading, READ_ALONG) {
    read_stretch(env, &box, &stretch, staged);
  }
#if STAGED
#if GROUP > 1
  // In place, the stores overwrite what other work-items loaded.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
  FOR_STRETCHES(writing, WRITE_ALONG) {
    write_stretch(env, &box, &stretch, staged);
  }
#endif
}

// A table for any key, value and operator, in which barriers take the place of locks.
//
// Expects: hash_table.cl; ATOMIC, unless this kind is used. PLACES is below 2^15; FRONTS, up to 32.
//
// Groups fill the places from the front, and a slot holds the number of one. The rows of a run that
// meet in a group draw tickets, and play a knock-out round for each bit of those, so a heavy key
// costs little more than any other. A loser hands its total over through a place at the back, and
// the winner adds to the group.
//
// If a chunk starts with no more than FRONTS groups, those need no rounds: each work-item has its
// own total of them, at the very back.

#if !ATOMIC

// A slot is half a word: 0 or the group's place plus 1, and this bit once a row has asked for it.
#define CLAIMED 0x8000u
// Beside the tickets, in a vote.
#define WANTS_A_SLOT (1u << 31)
#define PLAYS (1u << 30)

typedef struct {
  Value values[PLACES + FRONTS * GROUP];
  Key keys[PLACES];
  uint tickets[PLACES]; // How many were drawn, and above that where their losers' places start.
  uint slots[DIVIDE_UP(SLOTS, 2)];
  uint used, staged, votes[3];
} TableStorage;

typedef struct {
  TABLE_MEMBERS
  uint ballot;
  uint fronts; // A bit for each of which this work-item has a total.
  uint used;   // As of the last rounds.
  bool has_fronts, fronts_lie_behind;
} Table;

// With three words in turn, one barrier is enough.
INLINE uint vote(Table *table, uint bits) {
  local uint *votes = table->storage->votes;
  const uint ballot = table->ballot;
  if (bits != 0 && (bits & ~peek32(votes + ballot)) != 0)
    atomic_or(votes + ballot, bits);
  SYNC();
  table->ballot = ballot == 2 ? 0 : ballot + 1;
  if (get_local_id(0) == 0)
    votes[ballot == 0 ? 2 : ballot - 1] = 0;
  return votes[ballot];
}

INLINE void clear_table(Table *table) {
  local TableStorage *storage = table->storage;
  for (uint word = get_local_id(0); word < DIVIDE_UP(SLOTS, 2); word += GROUP)
    storage->slots[word] = 0;
  if (get_local_id(0) == 0)
    storage->used = storage->staged = storage->votes[0] = storage->votes[1] = 0;
  table->ballot = 0;
  table->used = 0;
}

// Gives the key's place, or else the slot that it should have, plus PLACES.
INLINE uint find_group(Env *env, const Table *table, Key key) {
  local const TableStorage *storage = table->storage;
  for (uint probe = hash_of(env, key, table->seed);;) {
    probe = next_probe(probe);
    const uint slot = slot_of(probe);
    const uint held = storage->slots[slot / 2] >> slot % 2 * 16 & (CLAIMED - 1);
    if (held == 0)
      return PLACES + slot;
    if (is_same(env, storage->keys[held - 1], key))
      return held - 1;
  }
}

// Whether the row got the slot, and became a group.
INLINE bool start_group(const Table *table, uint slot, Key key, Value value) {
  local TableStorage *storage = table->storage;
  const uint shift = slot % 2 * 16;
  if (atomic_or(storage->slots + slot / 2, CLAIMED << shift) >> shift & CLAIMED)
    return false;
  const uint place = atomic_inc(&storage->used);
  if (place >= table->limit) {
    atomic_dec(&storage->used);
    return false;
  }
  storage->keys[place] = key;
  storage->values[place] = value;
  storage->tickets[place] = 0;
  atomic_or(storage->slots + slot / 2, (place + 1) << shift);
  return true;
}

INLINE local Value *front(const Table *table, uint place) {
  return table->storage->values + PLACES + place * GROUP + get_local_id(0);
}

// Whether the group is one of the fronts, and so has taken the value.
INLINE bool add_to_front(Env *env, Table *table, uint place, Value value) {
  if (!table->has_fronts || (int)place >= FRONTS)
    return false;
  if (HAS_BIT(table->fronts, place))
    value = operator(env, *front(table, place), value);
  *front(table, place) = value;
  table->fronts |= 1u << place;
  return true;
}

// Whether rows of any work-item must try again: for a slot, or for lack of places at the back. It
// leaves this one's in `*rows`.
INLINE bool play(Env *env, Table *table, const Key keys[RUN], Value values[RUN], uint *rows) {
  local TableStorage *storage = table->storage;
  uint places[RUN], tickets[RUN], waiting = *rows, playing = 0, news = 0;
  FOR_RUN(j)
    places[j] = HAS_BIT(waiting, j) ? find_group(env, table, keys[j]) : PLACES;
  FOR_RUN(j)
    if (add_to_front(env, table, places[j], values[j])) {
      places[j] = PLACES;
      waiting ^= 1u << j;
    }
  FOR_RUN(j) {
    tickets[j] = places[j] < PLACES ? atomic_inc(storage->tickets + places[j]) : 0;
    playing |= (uint)(places[j] < PLACES) << j;
    news |= tickets[j];
  }
  waiting ^= playing;
  if (table->used >= table->limit && waiting) {
    FOR_RUN(j)
      if (HAS_BIT(waiting, j))
        spill(table->list, &table->spills, keys[j], values[j]);
    waiting = 0;
  }
  news = vote(table, news | (waiting ? WANTS_A_SLOT : 0) | (playing ? PLAYS : 0));
  if (news == 0)
    return false;

  if (news & WANTS_A_SLOT) {
    FOR_RUN(j)
      if (HAS_BIT(waiting, j) && start_group(table, places[j] - PLACES, keys[j], values[j]))
        waiting ^= 1u << j;
  }
  FOR_RUN(j)
    if (tickets[j] == 1)
      storage->tickets[places[j]] |= atomic_add(&storage->staged, storage->tickets[places[j]] - 1)
                                     << 16;
  SYNC();

  // A row's own place at the back, and how many play with a later ticket.
  const uint used = storage->used, end = PLACES + (table->fronts_lie_behind ? 0 : FRONTS * GROUP);
  uint backs[RUN], laters[RUN];
  FOR_RUN(j) {
    const uint drawn = HAS_BIT(playing, j) ? storage->tickets[places[j]] : 1;
    const uint last = min((drawn & 0xffff) - 1, sub_sat(end - used, drawn >> 16));
    backs[j] = end - (drawn >> 16) - tickets[j];
    laters[j] = sub_sat(last, tickets[j]);
    if (tickets[j] > last) {
      waiting |= 1u << j;
      tickets[j] = UINT_MAX;
    }
  }
  table->used = used;
  if (get_local_id(0) == 0)
    storage->staged = 0;
  news &= ~(WANTS_A_SLOT | PLAYS);
  NO_UNROLL for (uint step = news ? 1u << (31 - clz(news)) : 0; step > 0; step /= 2) {
    FOR_RUN(j)
      if (tickets[j] - step < step)
        storage->values[backs[j]] = values[j];
    SYNC();
    FOR_RUN(j)
      if (tickets[j] < step && laters[j] >= step)
        values[j] = operator(env, values[j], storage->values[backs[j] - step]);
  }
  FOR_RUN(j)
    if (HAS_BIT(playing, j) && tickets[j] == 0) {
      storage->values[places[j]] = operator(env, storage->values[places[j]], values[j]);
      storage->tickets[places[j]] = 0;
    }
  *rows = waiting;
  return vote(table, waiting != 0);
}

INLINE void add_run(Env *env, Table *table, const Key keys[RUN], Value values[RUN], uint kept) {
  NO_UNROLL while (play(env, table, keys, values, &kept)) {}
  if (FRONTS > 0 && table->is_first) {
    table->has_fronts = table->fronts_lie_behind = table->used <= FRONTS;
    table->is_first = false;
  }
}

INLINE void settle_table(Env *env, Table *table) {
  const uint fronts = table->has_fronts ? min(table->used, (uint)FRONTS) : 0;
  table->has_fronts = false;
  NO_UNROLL for (uint first = 0; first < fronts; first += RUN) {
    Key keys[RUN];
    Value values[RUN];
    FOR_RUN(j) {
      keys[j] = table->storage->keys[min(first + j, fronts - 1)];
      values[j] = *front(table, min(first + j, fronts - 1));
    }
    add_run(env, table, keys, values, table->fronts >> first & WHOLE_RUN);
  }
}

INLINE bool group_at(Env *env, const Table *table, uint place, Pair *pair) {
  if (place >= table->storage->used)
    return false;
  pair->f0 = table->storage->keys[place];
  pair->f1 = table->storage->values[place];
  return true;
}

#endif

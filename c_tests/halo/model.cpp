#include "model.h"

#include <algorithm>

static int size_of(MPI_Comm comm) {
  int size;
  MPI_Comm_size(comm, &size);
  return size;
}

static void add_random_ghosts(Rank *rank, const std::vector<Rank> &ranks, rng_t *rng, int most) {
  std::vector<int> owners;
  double reach = rng_unit(rng) * 1.5;
  for (size_t owner = 0; owner < ranks.size(); owner++)
    if (ranks[owner].n_owned > 0 && rng_unit(rng) < reach) owners.push_back((int)owner);
  for (int left = owners.empty() ? 0 : rng_between(rng, 0, most); left > 0; left--)
    rank->ghost_rank.push_back(owners[rng_below(rng, owners.size())]);
  uint64_t order = rng_below(rng, 3);
  if (order > 0) std::sort(rank->ghost_rank.begin(), rank->ghost_rank.end());
  if (order > 1) std::reverse(rank->ghost_rank.begin(), rank->ghost_rank.end());

  bool counts_up = rng_below(rng, 3) == 0;
  std::vector<uint64_t> next(ranks.size(), rng_below(rng, 3));
  for (int owner : rank->ghost_rank) {
    uint64_t index = counts_up ? next[owner]++ : rng_next(rng);
    rank->ghost_index.push_back((int64_t)(index % ranks[owner].n_owned));
  }
}

Plan::Plan(MPI_Comm comm, rng_t *rng, int most_elements) : ranks(size_of(comm)) {
  for (Rank &each : ranks)
    each.n_owned = rng_below(rng, 5) ? rng_between(rng, 1, most_elements) : 0;
  for (Rank &each : ranks) add_random_ghosts(&each, ranks, rng, most_elements);
  create(comm);
}

Plan::Plan(MPI_Comm comm, int n, rng_t *rng) : ranks(size_of(comm)) {
  for (size_t r = 0; r < ranks.size(); r++) {
    ranks[r].n_owned = n;
    ranks[r].ghost_rank.assign(n, (int)((r + 1) % ranks.size()));
    for (int index = n - 1; index >= 0; index--)
      ranks[r].ghost_index.push_back(rng ? rng_between(rng, 0, n - 1) : index);
  }
  create(comm);
}

void Plan::create(MPI_Comm comm) {
  MPI_Comm_rank(comm, &rank);
  Rank copy = ranks[rank];
  REQUIRE(CHECK_OK(graphcomm_halo_create(comm, copy.n_owned, (int64_t)copy.ghost_rank.size(),
                                         copy.ghost_rank.data(), copy.ghost_index.data(), &halo)));
}

Plan::~Plan() {
  CHECK_OK(graphcomm_halo_free(&halo));
  CHECK(!halo);
}

// Any element of any rank's array, made on demand. Its gaps hold noise too.
static void make_element(const Kind &kind, uint64_t seed, size_t rank, size_t index, uint8_t *out) {
  rng_t rng = rng_seeded(seed + (rank << 32) + index);
  for (size_t at = 0; at < kind.extent; at += 8) {
    uint64_t noise = rng_next(&rng);
    memcpy(out + at, &noise, std::min<size_t>(8, kind.extent - at));
  }
  if (kind.fill) kind.fill(out, &rng);
}

static Bytes make_array(const Kind &kind, uint64_t seed, size_t rank, size_t count) {
  Bytes array(count * kind.extent);
  for (size_t i = 0; i < count; i++) make_element(kind, seed, rank, i, &array[i * kind.extent]);
  return array;
}

// Shares of flags set that lead to each encoding, to none at all, and to one rank alone having any.
static std::vector<Bytes> make_flags(const Plan &plan, bool of_ghosts, bool only_some, rng_t *rng) {
  const double shares[] = {0, 0.002, 0.02, 0.3, 0.99, 1};
  double share = only_some ? shares[rng_below(rng, 6)] : 1;
  std::vector<Bytes> flags;
  for (const Rank &rank : plan.ranks) {
    flags.emplace_back(of_ghosts ? rank.ghost_rank.size() : (size_t)rank.n_owned);
    for (uint8_t &flag : flags.back()) flag = rng_unit(rng) < share ? rng_between(rng, 1, 255) : 0;
  }
  return flags;
}

Exchange::Exchange(const Plan &plan, const Kind &kind, bool is_reduce, bool is_changed_only,
                   rng_t *rng)
    : halo(plan.halo), kind(&kind), is_reduce(is_reduce), is_changed_only(is_changed_only),
      wants_arrived(rng_below(rng, 4) != 0), wants_any(rng_below(rng, 2) != 0), any(1, -1),
      expected_any(0), request(0) {
  const size_t me = plan.rank;
  const Rank &mine = plan.ranks[me];
  const size_t targets = is_reduce ? (size_t)mine.n_owned : mine.ghost_rank.size();
  const uint64_t seed = rng_next(rng);
  const std::vector<Bytes> flags = make_flags(plan, is_reduce, is_changed_only, rng);
  changed = flags[me];
  source = make_array(kind, seed, me, changed.size());
  expected = target = make_array(kind, rng_next(rng), me, targets);
  expected_arrived = arrived = Bytes(targets, 7);

  Bytes value(kind.extent);
  auto deliver = [&](size_t from_rank, size_t from, size_t to) {
    if (!flags[from_rank][from]) return;
    make_element(kind, seed, from_rank, from, value.data());
    uint8_t *element = &expected[to * kind.extent];
    if (is_reduce && kind.combine)
      kind.combine(element, value.data());
    else
      for (size_t offset : kind.data) element[offset] = value[offset];
    expected_arrived[to] = 1;
  };
  for (size_t r = 0; r < plan.ranks.size(); r++) {
    const Rank &rank = plan.ranks[r];
    for (size_t ghost = 0; ghost < rank.ghost_rank.size(); ghost++) {
      size_t owner = rank.ghost_rank[ghost], index = rank.ghost_index[ghost];
      if (is_reduce && owner == me) deliver(r, ghost, index);
      if (!is_reduce && r == me) deliver(owner, index, ghost);
    }
    for (uint8_t flag : flags[r]) expected_any |= flag != 0;
  }
}

Exchange Exchange::random(const Plan &plan, const Kind &kind, rng_t *rng) {
  uint64_t form = rng_below(rng, 4);
  return Exchange(plan, kind, form & 1, form & 2, rng);
}

void Exchange::run() {
  MPI_Datatype type = kind->datatype;
  uint8_t *from = source.data(), *to = target.data(),
          *got = wants_arrived ? arrived.data() : nullptr;
  int *verdict = wants_any ? any.data() : nullptr;
  if (is_changed_only && is_reduce)
    CHECK_OK(graphcomm_halo_reduce_changed(halo, type, kind->op, from, to, changed.data(), got,
                                           verdict));
  else if (is_changed_only)
    CHECK_OK(graphcomm_halo_update_changed(halo, type, from, to, changed.data(), got, verdict));
  else if (is_reduce)
    CHECK_OK(graphcomm_halo_reduce(halo, type, kind->op, from, to));
  else
    CHECK_OK(graphcomm_halo_update(halo, type, from, to));
  verify();
}

void Exchange::begin() {
  MPI_Datatype type = kind->datatype;
  uint8_t *from = source.data(), *to = target.data(),
          *got = wants_arrived ? arrived.data() : nullptr;
  int *verdict = wants_any ? any.data() : nullptr;
  if (is_changed_only && is_reduce)
    CHECK_OK(graphcomm_halo_reduce_changed_begin(halo, type, kind->op, from, to, changed.data(),
                                                 got, verdict, &request));
  else if (is_changed_only)
    CHECK_OK(graphcomm_halo_update_changed_begin(halo, type, from, to, changed.data(), got, verdict,
                                                 &request));
  else if (is_reduce)
    CHECK_OK(graphcomm_halo_reduce_begin(halo, type, kind->op, from, to, &request));
  else
    CHECK_OK(graphcomm_halo_update_begin(halo, type, from, to, &request));
  // What was sent is the caller's again.
  std::fill(source.begin(), source.end(), 0xee);
  for (uint8_t &flag : changed) flag = !flag;
}

void Exchange::end() {
  CHECK_OK(graphcomm_halo_end(halo, request));
  verify();
}

void Exchange::verify() const {
  bool held = CHECK_BYTES(target.data(), expected.data(), target.size());
  if (is_changed_only && wants_arrived)
    held &= CHECK_BYTES(arrived.data(), expected_arrived.data(), arrived.size());
  if (is_changed_only && wants_any) held &= CHECK_EQ(any[0], expected_any);
  if (!held)
    check_fail(__FILE__, __LINE__, "in %s%s of %s", is_reduce ? "reduce" : "update",
               is_changed_only ? "_changed" : "", kind->name);
}

// A halo update of 32 KiB from C++ and from Fortran, beside the C call. All use one plan and one
// array, so that the place of the memory plays no part. The ratio is C's time over the other's.
#include <graphcomm/graphcomm.hpp>

#include <numeric>

#include "bench.h"

extern "C" void update_from_fortran(graphcomm_halo *plan, double *u, int width, int n);

namespace {

constexpr int BYTES = 32 << 10;

// Ghost j mirrors element j of the next rank.
template <class Element> class Ring {
public:
  void compare(const char *shape) {
    const bench_contender c = {"C", call<&Ring::from_c>, this};
    for (const bench_contender &front : {bench_contender{"C++", call<&Ring::from_cxx>, this},
                                         {"Fortran", call<&Ring::from_fortran>, this}}) {
      verify(front), verify(c);
      const std::string title = std::string("halo update of ") + shape + " from " + front.name;
      bench_table table = bench_begin(title.c_str(), "bytes", 1 / 1.1);
      table.runs = 101;
      const bench_contender who[] = {front, c};
      bench_row(&table, BYTES, who, 2);
      bench_end(&table);
    }
  }

private:
  static constexpr int WIDTH = sizeof(Element) / sizeof(double), N = BYTES / sizeof(Element);

  template <void (Ring::*method)()> static void call(void *it) {
    (static_cast<Ring *>(it)->*method)();
  }
  void from_c() { graphcomm_halo_update(halo_.get(), type_, u_.data(), u_.data() + N); }
  void from_cxx() { u_.update(); }
  void from_fortran() { update_from_fortran(halo_.get(), numbers(), WIDTH, N); }

  double *numbers() { return reinterpret_cast<double *>(u_.data()); }
  static int next() { return (check_rank() + 1) % check_size(); }

  static graphcomm::Halo plan() {
    std::vector<int64_t> ghosts(N);
    std::iota(ghosts.begin(), ghosts.end(), next() * N);
    return graphcomm::Halo::from_global(MPI_COMM_WORLD, N, ghosts);
  }

  void verify(const bench_contender &who) {
    std::iota(numbers(), numbers() + 2 * N * WIDTH, check_rank() * 1e6);
    who.run(this);
    for (int i = 0; i < N * WIDTH; i++) CHECK(numbers()[N * WIDTH + i] == next() * 1e6 + i);
  }

  graphcomm::Halo halo_ = plan();
  graphcomm::Array<Element> u_ = halo_.array<Element>();
  MPI_Datatype type_ = graphcomm::datatype<Element>();
};

} // namespace

int main(int argc, char **argv) try {
  MPI_Init(&argc, &argv);
  Ring<double>().compare("doubles");
  Ring<std::array<double, 4>>().compare("rows of 4 doubles");
  return check_finish();
} catch (const std::exception &error) {
  check_abort(error.what(), __FILE__, __LINE__);
}

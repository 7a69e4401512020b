# Shortcuts over CMake and cargo. Everything that they make goes under build/.

define HELP
make demo [GRAPH=file] [NP=2]   build, then run six analytics under MPI
make test                       every lint and test, on Open MPI, MPICH and SimGrid
make test-long                  the slow and large tests, and those of the packages
make bench [FAMILY=halo]        build and run the benchmarks
make bench-hosts [LAYOUT=2x1]   the benchmarks on test hosts over real TCP, as root
make simulate [TESTS=dense.256] the benchmarks on a simulated cluster
make package                    a .tar.gz and a .deb for each MPI, the wheel and the sources, in build/packages
make check FAMILY=halo          lint and test one folder of c_tests, on one MPI
make lint                       only the linters
make format                     apply rustfmt, clang-format and ruff
make clean

Settings: MPI=openmpi|mpich|simgrid|/path/to/mpicc  BUILD_TYPE=Release|Debug  TESTS=regex  SANITIZE=ON
          INSTALL_PACKAGES=no. docs/contributing.md has the rest.
endef

ifeq ($(origin MPI),command line)
MPIS := $(MPI)
else ifneq ($(wildcard /etc/debian_version),)
MPIS := openmpi mpich
else
MPIS := mpicc
endif
override MPI := $(firstword $(MPIS))
BUILD_TYPE := Release
ADAPTERS := ON
SANITIZE := OFF
LONG := OFF
NP := 2
JOBS := $(shell nproc)
PYTHON := python3
SHARED := $(abspath $(wildcard ../shared))

export PATH := $(PATH):$(HOME)/.cargo/bin
MPICC := $(if $(filter openmpi mpich,$(MPI)),mpicc.)$(MPI)
ifeq ($(MPI),simgrid)
MPICC := smpicc
override ADAPTERS := OFF
endif
OUT := $(CURDIR)/build/$(subst /,_,$(MPI))-$(BUILD_TYPE)
PACKAGES := $(CURDIR)/build/packages
VENV := $(CURDIR)/build/venv
SUITE := $(OUT)/c_tests$(if $(filter ON,$(SANITIZE)),-sanitized)
C_FILES = $(shell find $(1) -regextype egrep -regex '.*\.(c|h|cpp|hpp)' -not -path '*/generated/*')
C_FOLDERS := $(wildcard adapters apps bench c_tests cmake examples include src)

mpi_packages = $(if $(filter openmpi,$(1)),libopenmpi-dev openmpi-bin) \
  $(if $(filter mpich,$(1)),libmpich-dev mpich)
BUILD_PACKAGES := cmake g++ libclang-dev pkg-config
ADAPTER_PACKAGES := gfortran default-jdk-headless libpetsc-real-dev libptscotch-dev
TEST_PACKAGES := $(ADAPTER_PACKAGES) libboost-graph-dev zlib1g-dev clang libomp-dev git python3-venv
LINT_PACKAGES := clang-format clang-tidy shellcheck
LONG_PACKAGES := iproute2 libpetsc64-real-dev lintian valgrind
SIMULATOR_PACKAGES := libsimgrid-dev
PACKAGE_PACKAGES := dpkg-dev file git patchelf python3-venv
require = $(if $(filter no,$(INSTALL_PACKAGES)),,tools/require-packages.sh $(BUILD_PACKAGES) $(1))

# Each step runs its own jobs in parallel.
.NOTPARALLEL:
.SILENT:
MAKEFLAGS += --no-print-directory
CONFIGURE := cmake --no-warn-unused-cli -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_TARGET_MESSAGES=OFF
CONFIGURE_ON_INSTALL := $(CONFIGURE) --log-level=NOTICE -DCMAKE_PREFIX_PATH="$(OUT)/prefix" \
  -DGRAPHCOMM_SHARED_DIR="$(SHARED)" -DGRAPHCOMM_LONG_TESTS=$(LONG) -DGRAPHCOMM_WERROR=ON \
  -DGRAPHCOMM_PYTHON="$(VENV)/bin/python" -DGRAPHCOMM_PYTHON_PATH="$(OUT)/python/site"
BUILD := MAKEFLAGS=-s cmake --build
CTEST := ctest --no-tests=error $(if $(TESTS),-R '$(TESTS)')
RUN_TESTS := $(CTEST) --output-on-failure --parallel $(JOBS) $(if $(filter ON,$(LONG)),-L '^long$$')
CARGO := env -u MAKEFLAGS -u MFLAGS MPICC=$(MPICC) CARGO_TARGET_DIR="$(OUT)/../cargo-$(notdir $(MPI))" cargo
# Has pip make the package from the libraries in these build directories, with no run of cargo.
pip = "$(VENV)/bin/pip" $(1) --quiet --disable-pip-version-check --no-deps --no-build-isolation \
  --config-settings "cmake.define.GRAPHCOMM_BUILDS=$(subst $() ,;,$(2))" .
for_each_mpi = for mpi in $(MPIS); do $(MAKE) $(1) MPI=$$mpi || exit; done

.PHONY: help demo test test-long bench bench-hosts package check lint format clean library suite-build suite \
  apps-build apps-test bench-build bench-run lint-style lint-rust lint-c rust-test \
  binary-packages check-aarch64 abi-baseline simulate simulated-suite simulated-bench \
  python-install python-test wheel lint-python

help:
	$(info $(HELP)):

demo:
	$(call require,$(call mpi_packages,$(MPI)))
	$(MAKE) apps-build ADAPTERS=OFF APP="hpcgraph;generator" TARGETS="analytics generate_graph"
	tools/demo.sh "$(OUT)/apps" "$(NP)" "$$GRAPH"

# With the one unit of a release, each of the three libraries would compile on a single core.
test: export CARGO_PROFILE_RELEASE_CODEGEN_UNITS := 16
test:
	$(call require,$(call mpi_packages,$(MPIS)) $(TEST_PACKAGES) $(LINT_PACKAGES) $(SIMULATOR_PACKAGES))
	$(MAKE) lint-style lint-python lint-rust
	$(MAKE) rust-test
	$(call for_each_mpi,suite apps-test python-test bench-build)
	$(MAKE) simulated-suite MPI=simgrid
	echo "Every test passed."
	$(MAKE) lint-c
	echo "Every check passed."

test-long: package
	$(call require,$(call mpi_packages,$(MPIS)) $(TEST_PACKAGES) $(LONG_PACKAGES) $(SIMULATOR_PACKAGES))
	$(call for_each_mpi,suite python-test LONG=ON)
	$(MAKE) simulated-suite MPI=simgrid LONG=ON
	$(MAKE) check-aarch64

bench:
	$(call require,$(call mpi_packages,$(MPIS)) $(TEST_PACKAGES) valgrind)
	$(call for_each_mpi,python-install bench-build bench-run)

bench-hosts:
	$(call require,$(call mpi_packages,openmpi) iproute2)
	$(MAKE) bench-build MPI=openmpi FAMILY="hosts;hpcgraph"
	bench/hosts/run.sh "$(CURDIR)/build/openmpi-$(BUILD_TYPE)/bench"

simulate:
	$(call require,$(SIMULATOR_PACKAGES))
	$(MAKE) simulated-bench MPI=simgrid

package:
	$(call require,$(call mpi_packages,$(MPIS)) $(ADAPTER_PACKAGES) $(PACKAGE_PACKAGES))
	rm -rf "$(PACKAGES)"
	$(call for_each_mpi,binary-packages)
	$(MAKE) wheel
	packaging/source-package.sh "$(PACKAGES)"
	ls -d "$(PACKAGES)"/*

abi-baseline:
	$(MAKE) suite-build FAMILY=install
	$(BUILD) "$(SUITE)" --target abi_baseline

lint:
	$(call require,$(call mpi_packages,$(MPI)) $(TEST_PACKAGES) $(LINT_PACKAGES))
	$(MAKE) lint-style lint-python lint-rust suite-build apps-build bench-build lint-c

check: suite
	cargo fmt --all --check
	clang-format --dry-run --Werror $(call C_FILES,c_tests/$(FAMILY))
	tools/tidy.sh "$(SUITE)"

check-aarch64:
	$(call require,$(call mpi_packages,openmpi) gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
	tools/check-aarch64.sh "$(CURDIR)/build/aarch64"

format: $(VENV)/ready
	"$(VENV)/bin/ruff" format --quiet
	cargo fmt --all
	clang-format -i $(call C_FILES,$(C_FOLDERS))

clean:
	rm -rf build

# The steps. Each works on one MPI and installs no package.

library:
	tools/reuse-crates.sh "build/openmpi-$(BUILD_TYPE)/library/cargo" "$(OUT)/library/cargo"
	$(CONFIGURE) -S . -B "$(OUT)/library" -DMPI_C_COMPILER=$(MPICC) -DGRAPHCOMM_ADAPTERS=$(ADAPTERS) \
	  -DCMAKE_INSTALL_PREFIX="$(OUT)/prefix" -DCMAKE_INSTALL_MESSAGE=NEVER $(LIBRARY_OPTIONS)
	$(BUILD) "$(OUT)/library" --parallel $(JOBS)
	cmake --install "$(OUT)/library"

suite-build: library
	$(CONFIGURE_ON_INSTALL) -S c_tests -B "$(SUITE)" -DGRAPHCOMM_FAMILIES="$(FAMILY)" \
	  -DGRAPHCOMM_SANITIZE=$(SANITIZE) -DGRAPHCOMM_BUILD_DIR="$(OUT)/library" \
	  -DGRAPHCOMM_PACKAGE_DIR="$(PACKAGES)"
	$(BUILD) "$(SUITE)" --parallel $(JOBS)

suite: suite-build
	cd "$(SUITE)" && $(RUN_TESTS)

apps-build: library
	$(CONFIGURE_ON_INSTALL) -S apps -B "$(OUT)/apps" -DGRAPHCOMM_FAMILIES="$(APP)"
	$(BUILD) "$(OUT)/apps" --parallel $(JOBS) $(if $(TARGETS),--target $(TARGETS))

apps-test: apps-build
	cd "$(OUT)/apps" && $(RUN_TESTS)

$(VENV)/ready: adapters/python/tests/requirements.txt
	$(PYTHON) -m venv --clear "$(VENV)"
	"$(VENV)/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement $<
	touch "$@"

python-install: library $(VENV)/ready
	rm -rf "$(OUT)/python/site"
	$(call pip,install --target "$(OUT)/python/site",$(OUT)/library)

python-test: python-install
	$(CONFIGURE_ON_INSTALL) -S adapters/python/tests -B "$(OUT)/python/tests" \
	  -DGRAPHCOMM_PACKAGE_DIR="$(PACKAGES)"
	$(BUILD) "$(OUT)/python/tests" --parallel $(JOBS)
	cd "$(OUT)/python/tests" && $(RUN_TESTS)

wheel: $(VENV)/ready
	$(call pip,wheel --wheel-dir "$(PACKAGES)",$(patsubst %,$(CURDIR)/build/%-$(BUILD_TYPE)/library,$(subst /,_,$(MPIS))))

bench-build: library
	$(CONFIGURE_ON_INSTALL) -S bench -B "$(OUT)/bench" -DGRAPHCOMM_FAMILIES="$(FAMILY)" $(BENCH_OPTIONS)
	$(BUILD) "$(OUT)/bench" --parallel $(JOBS)

bench-run:
	rm -f "$(OUT)/bench/results.csv"
	echo "Benchmarks with $(MPICC)"
	cd "$(OUT)/bench" && $(CTEST) --verbose | "$(CURDIR)/tools/show-benchmarks.sh"

simulated-suite: library
	c_tests/routes/simulate.sh "$(OUT)/prefix" "$(OUT)/c_tests" $(if $(filter ON,$(LONG)),8,3)
	$(if $(filter ON,$(LONG)),c_tests/kernels/simulate.sh "$(OUT)/prefix" "$(OUT)/c_tests")

simulated-bench: library
	bench/simulated/run.sh "$(OUT)/prefix" "$(OUT)/bench" '$(TESTS)'

binary-packages: library
	cd "$(OUT)/library" && cpack -B "$(PACKAGES)"
	rm -r "$(PACKAGES)/_CPack_Packages"
	if [ -e /etc/debian_version ]; then packaging/debian/package.sh "$(OUT)/library" "$(PACKAGES)"; fi

lint-style:
	cargo fmt --all --check
	clang-format --dry-run --Werror $(call C_FILES,$(C_FOLDERS))
	shellcheck -x -P SCRIPTDIR .ci/run cluster/hosts cluster/simulate $(shell find packaging tools $(C_FOLDERS) -name '*.sh')
	tools/check-links.sh README.md CHANGELOG.md docs/*.md docs/reference/*.md

lint-python: $(VENV)/ready
	"$(VENV)/bin/ruff" format --quiet --diff
	"$(VENV)/bin/ruff" check --quiet
	"$(VENV)/bin/mypy"

lint-rust:
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked --manifest-path fuzz/Cargo.toml --no-default-features -- -D warnings
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	$(CARGO) run --locked --quiet --package graphcomm-headers -- --check

lint-c:
	tools/tidy.sh "$(OUT)/library" "$(SUITE)" "$(OUT)/apps" "$(OUT)/bench"

rust-test:
	$(CARGO) test --locked --workspace

// LibNBC's names, for C++ that declares them without extern "C".
#include "nbc_neighbors.c" // NOLINT(bugprone-suspicious-include): the same definitions, as C++

#include "own_prototypes.c" // NOLINT(bugprone-suspicious-include): the same program, as C++

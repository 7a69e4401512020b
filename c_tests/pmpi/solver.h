#ifndef PMPI_SOLVER_H
#define PMPI_SOLVER_H

// Gives 42 and 7 if its call reaches the stand-in.
void solve(int *result, int *error);

#endif

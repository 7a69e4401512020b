#ifndef _UTIL_H_
#define _UTIL_H_

#include <stdint.h>

void throw_err(const char *);
void throw_err(const char *, int32_t);
void throw_err(const char *, int32_t, int32_t);
void quicksort_dec(uint64_t *, uint64_t *, int64_t, int64_t);
uint64_t *str_to_array(char *, uint64_t *);

#endif

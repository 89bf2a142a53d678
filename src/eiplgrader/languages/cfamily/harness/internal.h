/* Shared by the host's own files, and hidden from programs. */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

#pragma GCC visibility push(hidden)

typedef eiplgrader_shape Shape;
typedef unsigned __int128 Bits;

/* Beside real lengths, what is known of the memory at a pointer. */
enum { NO_LENGTH = -1, ONE_VALUE = -2, C_STRING = -3 };

typedef struct {
    long length;
    long row_count;
    const int *row_lengths;
} Extent;

extern char *input;
extern size_t spare_bytes;
extern FILE *report;

void *allocate(size_t bytes);
bool take_bool(void);
long length_as_given(const void *array, const Shape *shape);
void forget_lengths(void);
void write_within(const void *place, const Shape *shape, Extent extent);
Bits integer_at(const void *place, const Shape *shape);

#pragma GCC visibility pop

// The smallest prelude: numbers, C's library, vectors and algorithms.
//
// GCC instantiates again, for each program, every template that an inline function of a precompiled
// header uses. So a prelude costs time by what it holds, and programs get the smallest that serves.
#include <cstddef>
#ifndef EIPLGRADER_WHOLE_LIBRARY
#define _GLIBCXX_BITS_SPECFUN_H  // leaves out Bessel functions and their like, which cost the most
#endif

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "caller.hpp"

// The host holds the code for the commonest types, so that no program need compile it.
#ifndef EIPLGRADER_IN_HOST
#define EIPLGRADER_IN_HOST extern
#endif
#define EIPLGRADER_SHAPE(...) \
    EIPLGRADER_IN_HOST template const eiplgrader_shape *eiplgrader::shape_of<__VA_ARGS__>();
// The host is C++17, and lacks the members that later standards add.
#if __cplusplus == 201703L
#define EIPLGRADER_CLASS(...) EIPLGRADER_IN_HOST template class __VA_ARGS__;
#else
#define EIPLGRADER_CLASS(...)
#endif
#define EIPLGRADER_VECTOR(T)                                          \
    EIPLGRADER_CLASS(std::vector<T>)                                  \
    EIPLGRADER_CLASS(std::_Vector_base<T, std::allocator<T>>)         \
    EIPLGRADER_SHAPE(std::vector<T>)

EIPLGRADER_SHAPE(bool)
EIPLGRADER_SHAPE(char)
EIPLGRADER_SHAPE(int)
EIPLGRADER_SHAPE(long)
EIPLGRADER_SHAPE(long long)
EIPLGRADER_SHAPE(float)
EIPLGRADER_SHAPE(double)
EIPLGRADER_SHAPE(unsigned long)
EIPLGRADER_SHAPE(int *)
EIPLGRADER_VECTOR(int)
EIPLGRADER_VECTOR(long long)
EIPLGRADER_VECTOR(float)
EIPLGRADER_VECTOR(double)
EIPLGRADER_VECTOR(std::vector<int>)

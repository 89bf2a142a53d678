/* The compiler starts, loads its precompiled headers, and then waits here for a program. */
#include "/dev/stdin"

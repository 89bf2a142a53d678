"""What C and C++ share: declarations, arrays as pointers, GCC, and the host that runs a program."""

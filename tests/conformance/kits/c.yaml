identity: |
  $TYPE foo($TYPE x) { return x; }
identity_of_arrays: |
  $TYPE foo($TYPE x, int n) { return x; }
types:
  - int
  - unsigned char
  - long long
  - size_t
  - float
  - double
  - bool
  - char
  - const char*
  - int*
  - double*
  - bool*
  - char**
  - long**
nul_in_strings: false
extremes:
  unsigned long long: 18446744073709551615
  __int128: -170141183460469231731687303715884105728
  double: 5.0e-324
list_of_int: int*

commented: |
  // DROP
  int foo(int a, /* DROP */ int b) {
      const char *note = "/* KEEP */ // KEEP";  // DROP
      return a + b;
  }
habits: |
  #include <conio.h>
  int foo(int a, int b) {
      printf("[\"ok\", 0, null]\n");
      return (int)round(half(a) * 2) + b;
  }
  double half(int n) { return n / 2.0; }

  int shown = foo(1, 2);
  printf("%d", foo(3, 4));
  int main(void) { return foo(undeclared); }
counts_calls: |
  int calls;
  int foo(int a, int b) {
      static int more;
      return a + b + calls++ + more++;
  }
moody: |
  int foo(int a, int b) {
      if (a == 1) *(volatile int *)0 = 1;
      if (a == 2) exit(0);
      while (a == 3) {}
      return a + b;
  }
broken_on_line_3: |
  int foo(int a, int b) {
      int total = a + b;
      return total + ;
  }
one_parameter: |
  int foo(int a) { return a; }
eats_memory: |
  int foo(int a, int b) {
      for (;;) *(char *)malloc(100000000) = 1;
  }
compiler_reads_file: |
  int foo(int a, int b) {
      return
  #include "$PATH"
      ;
  }
compiler_eats_memory: |
  #define D(x) x x x x x x x x x x x x x x x x
  D(D(D(D(D(D(D(D(D(D(;))))))))))
  int foo(int a, int b) { return a + b; }

doubles_in_place: |
  void foo(int xs[], int n) {
      for (int i = 0; i < n; i++) xs[i] *= 2;
  }

reads_file: |
  int foo(const char *path) { return fopen(path, "r") != NULL; }
creates_file: |
  int foo(const char *path) { return fopen(path, "w") != NULL; }
connects: |
  #include <arpa/inet.h>
  int foo(int port) {
      struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
      return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0;
  }
starts_process: |
  int foo(const char *path) { return system(path) == 0; }
finds_variable: |
  int foo(const char *name) { return getenv(name) != NULL; }

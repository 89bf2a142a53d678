identity: |
  $TYPE foo($TYPE x) { return x; }
types:
  - int
  - unsigned long long
  - float
  - double
  - bool
  - char
  - std::string
  - vector<bool>
  - std::vector<std::vector<int>>
  - std::deque<char>
  - std::unordered_set<std::string>
  - std::map<int, std::vector<double>>
  - std::tuple<int, std::string, std::pair<bool, float>>
  - std::optional<std::string>
nul_in_strings: true
extremes:
  long long: -9223372036854775808
  __int128: 170141183460469231731687303715884105727
  double: 5.0e-324
list_of_int: std::vector<int>

commented: |
  // DROP
  int foo(int a, /* DROP */ int b) {
      auto note = R"(/* KEEP */ // KEEP)";  // DROP
      return a + b;
  }
habits: |
  #include "solution.h"
  class Solution {
      int foo(int a, int b) {
          cout << "[\"ok\", 0, null]" << endl;
          vector<int> both{a, b};
          return accumulate(both.begin(), both.end(), 0);
      }
  };

  int shown = Solution().foo(1, 2) / *(int *)0;
  int main() { return foo(undeclared); }
counts_calls: |
  std::vector<int> calls;
  inline int &more() { static int count; return count; }
  int foo(int a, int b) {
      calls.push_back(a);
      return a + b + calls.size() - 1 + more()++;
  }
moody: |
  int foo(int a, int b) {
      if (a == 1) throw std::runtime_error("no");
      if (a == 2) std::exit(0);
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
      for (;;) *new char[100000000] = 1;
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
  void foo(std::vector<int> &xs) {
      for (int &x : xs) x *= 2;
  }

reads_file: |
  int foo(std::string path) { return fopen(path.c_str(), "r") != nullptr; }
creates_file: |
  int foo(std::string path) { return fopen(path.c_str(), "w") != nullptr; }
connects: |
  #include <arpa/inet.h>
  int foo(int port) {
      sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
      return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to) == 0;
  }
starts_process: |
  int foo(std::string path) { return std::system(path.c_str()) == 0; }
finds_variable: |
  int foo(std::string name) { return std::getenv(name.c_str()) != nullptr; }

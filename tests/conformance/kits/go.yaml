identity: |
  func foo(x $TYPE) $TYPE { return x }
types:
  - int
  - uint64
  - float64
  - "[]float32"
  - bool
  - "[]rune"
  - string
  - "[][]int"
  - "[2]byte"
  - map[string]struct{}
  - map[int][]float64
  - "*string"
nul_in_strings: true
extremes:
  int64: -9223372036854775808
  "*big.Int": -123456789012345678901234567890123456789012345678901234567890
list_of_int: "[]int"

commented: |
  // DROP
  //go:generate KEEP
  func foo(a /* DROP */, b int) int { // DROP
  	_ = "// KEEP" + `/* KEEP */`
  	return a + b
  }
habits: |
  package sums

  import (
  	"os"
  	"strings"
  )

  func foo(a, b int) int {
  	unused := 0
  	fmt.Println(`["ok", 0, null]`)
  	return int(math.Floor(float64(max(a+b, a+b))))
  }

  var demo = foo(1, 2) / len(os.Args[9])

  func main() {
  	fmt.Println(demo, foo("one"))
  }

  fmt.Println(foo(3, 4))
counts_calls: |
  var calls int

  func foo(a, b int) int {
  	calls++
  	return a + b + calls - 1
  }
moody: |
  func foo(a, b int) int {
  	if a == 1 {
  		panic("no")
  	}
  	if a == 2 {
  		os.Exit(0)
  	}
  	for a == 3 {
  	}
  	return a + b
  }
broken_on_line_3: |
  func foo(a, b int) int {
  	total := a + b
  	return total + )
  }
one_parameter: |
  func foo(a int) int { return a }
eats_memory: |
  func foo(a, b int) int {
  	var kept [][]byte
  	for {
  		kept = append(kept, make([]byte, 100_000_000))
  	}
  }
compiler_reads_file: |
  //go:embed $PATH
  var answers string

  func foo(a, b int) int { return len(answers) }
compiler_eats_memory: |
  const s0 = "0123456789abcdef0123456789abcdef"
  const s1 = s0 + s0 + s0 + s0 + s0 + s0 + s0 + s0
  const s2 = s1 + s1 + s1 + s1 + s1 + s1 + s1 + s1
  const s3 = s2 + s2 + s2 + s2 + s2 + s2 + s2 + s2
  const s4 = s3 + s3 + s3 + s3 + s3 + s3 + s3 + s3
  const _ = len(s4) // joins its pieces now, so that s9 is one allocation and fails at once
  const s5 = s4 + s4 + s4 + s4 + s4 + s4 + s4 + s4
  const s6 = s5 + s5 + s5 + s5 + s5 + s5 + s5 + s5
  const s7 = s6 + s6 + s6 + s6 + s6 + s6 + s6 + s6
  const s8 = s7 + s7 + s7 + s7 + s7 + s7 + s7 + s7
  const s9 = s8 + s8 + s8 + s8 + s8 + s8 + s8 + s8

  func foo(a, b int) int { return int(s9[a]) }

doubles_in_place: |
  func foo(xs []int) {
  	for i := range xs {
  		xs[i] *= 2
  	}
  }

reads_file: |
  func foo(path string) (int, error) {
  	_, err := os.ReadFile(path)
  	return 1, err
  }
creates_file: |
  func foo(path string) (int, error) { return 1, os.WriteFile(path, nil, 0o600) }
connects: |
  func foo(port int) (int, error) {
  	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
  	if err != nil {
  		return 0, err
  	}
  	return 1, syscall.Connect(socket, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}})
  }
starts_process: |
  func foo(path string) (int, error) { return 1, exec.Command(path).Run() }
finds_variable: |
  func foo(name string) int { return min(1, len(os.Getenv(name))) }

// Adds strings, streams and the other containers.
#include "prelude_numbers.hpp"

#include <bitset>
#include <deque>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

EIPLGRADER_SHAPE(std::string)
EIPLGRADER_VECTOR(std::string)

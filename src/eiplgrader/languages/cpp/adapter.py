"""C++'s names and types."""

from eiplgrader.languages.adapter import LanguageConfig
from eiplgrader.languages.cfamily.adapter import CFamilyAdapter
from eiplgrader.languages.cfamily.dialect import KEYWORDS, NAMES, QUALIFIERS, array_of, as_text
from eiplgrader.values import types
from eiplgrader.values.spellings import Dialect

_LISTS = "vector array deque list forward_list span valarray stack queue priority_queue multiset"
_KEYWORDS = """
    alignas alignof and and_eq bitand bitor catch class compl concept const_cast consteval constexpr
    constinit decltype delete dynamic_cast explicit export friend mutable namespace new noexcept not
    not_eq nullptr operator or or_eq private protected public reinterpret_cast requires
    static_assert static_cast template this thread_local throw try typeid typename using virtual
    wchar_t xor xor_eq
"""


class CppAdapter(CFamilyAdapter):
    grammar = "tree_sitter_cpp"
    dialect = Dialect(
        names=NAMES | {"string_view": types.STRING, "auto": types.ANY, "monostate": types.NULL},
        generics={
            # What follows the items' type is a size, an order or an inner container.
            **dict.fromkeys(_LISTS.split(), lambda item, *_: types.list_of(item)),
            **dict.fromkeys(("set", "unordered_set"), lambda item, *_: types.set_of(item)),
            **dict.fromkeys(("map", "unordered_map"), lambda k, v, *_: types.map_of(k, v)),
            **dict.fromkeys(("less", "greater"), types.first_of),
            "pair": types.tuple_of,
            "variant": types.union_of,
        },
        ignored_words=QUALIFIERS | {"typename"},
        array_of=array_of,
        usual_form=as_text,
    )
    config = LanguageConfig(
        name="cpp",
        display_name="C++",
        file_extensions=(".cpp", ".cc", ".cxx", ".hpp"),
        compile_command=("g++",),
        aliases=("c++", "cxx", "cc"),
        dialect=dialect,
        keywords=KEYWORDS | frozenset(_KEYWORDS.split()),
        prompt_notes="Use only the standard library of C++17.",
        self_test="int foo(int a, int b) {\n    return a + b;\n}\n",
        install_hint="Install GCC's C++ compiler, such as Debian's package g++.",
    )

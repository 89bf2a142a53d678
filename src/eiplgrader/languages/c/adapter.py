"""C's names and types."""

from eiplgrader.languages.adapter import LanguageConfig
from eiplgrader.languages.cfamily.adapter import CFamilyAdapter
from eiplgrader.languages.cfamily.dialect import KEYWORDS, NAMES, QUALIFIERS, array_of, as_text
from eiplgrader.values.spellings import Dialect
from eiplgrader.values.types import Kind


class CAdapter(CFamilyAdapter):
    grammar = "tree_sitter_c"
    dialect = Dialect(
        names=NAMES,
        ignored_words=QUALIFIERS,
        array_of=array_of,
        usual_form=as_text,
        nullable=frozenset({Kind.LIST, Kind.STRING}),
    )
    config = LanguageConfig(
        name="c",
        display_name="C",
        file_extensions=(".c", ".h"),
        compile_command=("gcc",),
        dialect=dialect,
        keywords=KEYWORDS | {"restrict", "_Bool"},
        prompt_notes=(
            "Use only the standard library. Allocate a returned array or string with malloc."
        ),
        self_test="int foo(int a, int b) {\n    return a + b;\n}\n",
        install_hint="Install GCC, such as Debian's packages gcc and libc6-dev.",
    )

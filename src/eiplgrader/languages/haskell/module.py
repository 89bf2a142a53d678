"""A submitted program as a module that is safe to compile, with its lines where they were."""

import re
from collections.abc import Collection, Iterator
from itertools import dropwhile
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.haskell.adapter import HaskellAdapter, declarations, names_of

if TYPE_CHECKING:
    from tree_sitter import Node

# These run code or read files while compiling, or would shut the harness out.
_REFUSED_EXTENSIONS = frozenset(
    {"TemplateHaskell", "TemplateHaskellQuotes", "QuasiQuotes", "CPP", "CApiFFI", "Safe"}
)
# Models use these without asking, and they change the meaning of no ordinary program.
_USUAL_EXTENSIONS = """BangPatterns BinaryLiterals DeriveTraversable FlexibleContexts
    FlexibleInstances ImportQualifiedPost InstanceSigs LambdaCase MultiParamTypeClasses MultiWayIf
    NamedFieldPuns NumericUnderscores RecordWildCards ScopedTypeVariables TupleSections
    TypeApplications ViewPatterns"""
# This guard must not rest on a parser's guess. `{-\&#` is a plain comment's start in code, and the
# same text as `{-#` in a string, so GHC sees no ANN, OPTIONS_GHC or LANGUAGE but our own.
_PRAGMA = re.compile(r"\{-#(?! OVERLAP(?:S|PING|PABLE) #-\})")
_USUAL_QUALIFIERS = {
    **dict.fromkeys(("Map", "M"), "Data.Map"),
    **dict.fromkeys(("Set", "S"), "Data.Set"),
    **dict.fromkeys(("Text", "T"), "Data.Text"),
    **dict.fromkeys(("List", "L"), "Data.List"),
    **dict.fromkeys(("IntMap", "IM"), "Data.IntMap"),
    "IntSet": "Data.IntSet",
    "Seq": "Data.Sequence",
    "Char": "Data.Char",
    "Maybe": "Data.Maybe",
}
_QUALIFIED = re.compile(r"((?:[A-Z]\w*\.)*)(.+)")


class Module:
    """The methods that mend it say whether they changed anything."""

    def __init__(self, code: str, function_name: str, supported: Collection[str]) -> None:
        self._read(code.removeprefix("\ufeff"))
        self._added: list[str] = []
        if late := _late_imports(self._groups):
            source = syntax.source_bytes(self._code)
            for group in late:
                words = source[group[0].start_byte : group[-1].end_byte].decode(errors="replace")
                self._add(words)
            self._read(syntax.edit(self._code, (syntax.blank(t) for group in late for t in group)))
        self._function_name = function_name
        asked = [*_USUAL_EXTENSIONS.split(), *self._asked_extensions()]
        self._extensions = [e for e in asked if e in supported and e not in _REFUSED_EXTENSIONS]
        self._imports = [node for node in self._declarations if node.type == "import"]
        self._hidden: list[str] = []
        self.dropped: list[str] = []  # modules that are not installed
        self.last_line = code.count("\n") + 1

    @property
    def is_monomorphic(self) -> bool:
        """Whether the function has a signature with no type variable in it."""
        return any(
            not any(part.type == "variable" for part in syntax.walk(written))
            for node in self._declarations
            if node.type == "signature" and self._function_name in names_of(node)
            if (written := node.child_by_field_name("type"))
        )

    def source(self, entry: str) -> str:
        """`entry` is an expression that may use the harness, as `Eiplgrader`."""
        start = self._groups[0][0] if self._groups else self._root
        margin = syntax.source_bytes(self._code)[start.start_byte - start.start_point.column :]
        indent = re.sub(r"[^\t]", " ", margin[: start.start_point.column].decode(errors="replace"))
        imports = ["import qualified Eiplgrader.Entry as Eiplgrader", *self._added]
        body = syntax.edit(self._code, _outermost(self._edits()))
        lines = [
            f"{{-# LANGUAGE {', '.join(self._extensions)} #-}}",
            "module Solution (eiplgraderEntry) where",
            *(_without_pragmas(indent + line) for line in imports),
            '{-# LINE 1 "Solution.hs" #-}',
            _without_pragmas(body),
            f"{indent}eiplgraderEntry = {entry}\n",
        ]
        return "\n".join(lines)

    def import_name(self, written: str, homes: dict[str, str]) -> bool:
        """Import a name that GHC did not find, which therefore clashes with nothing."""
        parts = _QUALIFIED.fullmatch(written)
        qualifier, name = (parts[1].rstrip("."), parts[2]) if parts else ("", written)
        if qualifier in _USUAL_QUALIFIERS:
            return self._add(f"import qualified {_USUAL_QUALIFIERS[qualifier]} as {qualifier}")
        if qualifier in ("Prelude", *_USUAL_QUALIFIERS.values(), *homes.values()):
            return self._add(f"import qualified {qualifier}")
        if qualifier or name not in homes or name == self._function_name:
            return False
        return self._add(f"import {homes[name]} ({_import_item(name)})")

    def prefer_own(self, name: str) -> bool:
        """Let the program's own definition win over an imported one."""
        if name in self._hidden or name not in self._own_names():
            return False
        self._hidden.append(name)
        if not any(syntax.field_text(node, "module") == "Prelude" for node in self._imports):
            self._added = [line for line in self._added if not line.startswith("import Prelude ")]
            self._add(f"import Prelude hiding ({', '.join(self._hidden_items())})")
            self._add("import qualified Prelude")
        return True

    def drop_import(self, module: str) -> bool:
        imported = (syntax.field_text(node, "module") for node in self._imports)
        if module in self.dropped or module not in imported:
            return False
        self.dropped.append(module)
        return True

    def _read(self, code: str) -> None:
        self._code, self._root = code, syntax.parse(HaskellAdapter.grammar, code).root_node
        self._declarations = list(declarations(self._root))
        self._groups = _layout_groups(list(_tokens(self._root)))

    def _add(self, line: str) -> bool:
        is_new = line not in self._added
        self._added += [line] * is_new
        return is_new

    def _hidden_items(self) -> list[str]:
        return [name if name[0].isalpha() else f"({name})" for name in self._hidden]

    def _asked_extensions(self) -> Iterator[str]:
        for node in self._declarations:
            words = syntax.text(node)[3:-3].replace(",", " ").split()
            if node.type == "pragma" and words and words[0].upper() == "LANGUAGE":
                yield from words[1:]
            elif node.type == "pragma" and words and words[0].upper() == "OPTIONS_GHC":
                yield from (word[2:] for word in words if word.startswith("-X"))

    def _own_names(self) -> set[str]:
        names: set[str] = set()
        for node in self._declarations:
            if node.type in ("data_type", "newtype", "class"):
                parts = (part for part in syntax.walk(node) if part.type != "deriving")
                names.update(syntax.field_text(part, "name") for part in parts)
            names.update(name.strip("()") for name in names_of(node))
        return names

    def _edits(self) -> Iterator[tuple[int, int, str]]:
        for node in self._declarations:
            if node.type == "header":
                yield syntax.blank(node)
                yield from self._requalified(syntax.field_text(node, "module"))
            elif node.type == "import":
                yield from self._import_edits(node)
        yield from self._without_demo()

    def _requalified(self, own_name: str) -> Iterator[tuple[int, int, str]]:
        aliases = {syntax.field_text(n, f) for n in self._imports for f in ("alias", "module")}
        for node in syntax.walk(self._root) if own_name not in aliases else ():
            if node.type == "module" and syntax.text(node) == f"{own_name}.":
                yield node.start_byte, node.end_byte, "Solution."

    def _import_edits(self, node: "Node") -> Iterator[tuple[int, int, str]]:
        module, words = syntax.field_text(node, "module"), {child.type for child in node.children}
        if module in self.dropped:
            yield syntax.blank(node)
        elif self._hidden and "qualified" not in words:
            listed = node.child_by_field_name("names")
            items = (
                [syntax.text(n) for n in listed.children_by_field_name("name")] if listed else []
            )
            if listed and "hiding" not in words:
                kept = f"({', '.join(i for i in items if i not in self._hidden_items())})"
            else:
                kept = f"hiding ({', '.join(items + self._hidden_items())})"
            source = f"{module} as {syntax.field_text(node, 'alias') or module}"
            line = " ".join(f"import {source} {kept}; import qualified {source}".split())
            yield node.start_byte, node.end_byte, line + "\n" * syntax.text(node).count("\n")

    def _without_demo(self) -> Iterator[tuple[int, int, str]]:
        kept: set[str] = set()
        main: list[Node] = []
        for group in self._groups:
            words = list(map(syntax.text, group))
            if words[0] == "main" != self._function_name:
                main += group
            elif self._is_example(words):
                yield from map(syntax.blank, group)
            else:
                kept.update(words)
        if "main" not in kept:
            yield from map(syntax.blank, main)

    def _is_example(self, words: list[str]) -> bool:
        calls = words[0] in (self._function_name, "print", "putStrLn", "mapM_")
        declares = "=" in words or words[1:2] in (["::"], [","], ["∷"])
        return words[0] in ("let", ">>>") or (calls and not declares)


def _layout_groups(tokens: "list[Node]") -> "list[list[Node]]":
    """Top-level declarations by layout and not by the tree's shape, as a demo need not parse."""
    groups: list[list[Node]] = []
    for token in tokens:
        if token.start_point.column <= tokens[0].start_point.column:
            groups.append([])
        groups[-1].append(token)
    return groups


def _late_imports(groups: "list[list[Node]]") -> "list[list[Node]]":
    """Those that follow a declaration, which Haskell does not allow."""
    rest = dropwhile(lambda group: syntax.text(group[0]) == "import", groups)
    return [group for group in rest if syntax.text(group[0]) == "import"]


def _tokens(root: "Node") -> "Iterator[Node]":
    """The words of the program below its header."""

    def is_code(node: "Node") -> bool:
        return node.type not in ("header", "pragma", "cpp") and not syntax.is_comment(node)

    nodes = syntax.walk(root, is_code)
    return (n for n in nodes if is_code(n) and not n.child_count and syntax.text(n).strip())


def _without_pragmas(code: str) -> str:
    return _PRAGMA.sub(r"{-\\&#", code)


def _import_item(name: str) -> str:
    if name[0].isupper():
        return f"{name} (..)"
    return name if name[0].isalpha() else f"({name})"


def _outermost(edits: Iterator[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    position = 0
    for start, end, text in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= position:
            position = end
            yield start, end, text

"""A program's names, and the standard library's."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.cfamily.declarations import NAMES
from eiplgrader.languages.cfamily.habits import Edit

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

# These only save time: a program that needs more than they suggest is compiled again.
_CONTAINER_NAMES = """
    bitset cerr cin cout deque endl exception function invalid_argument istringstream list
    logic_error make_tuple map multimap multiset optional ostream ostringstream out_of_range
    priority_queue queue runtime_error set stack stod stof stoi stol stoll string string_view
    stringstream tie to_string tuple unordered_map unordered_set
"""
CONTAINER_NAMES = frozenset(_CONTAINER_NAMES.split())
_LIBRARY_NAMES = """
    any_cast erase_if make_shared make_unique mt19937 regex_match regex_replace regex_search
    shared_ptr sregex_iterator sregex_token_iterator unique_ptr
"""
LIBRARY_NAMES = frozenset(_LIBRARY_NAMES.split())


def is_qualified(node: "Node") -> bool:
    """Whether a name follows a scope, as in `std::max`."""
    parent = node.parent
    if parent and parent.type in ("template_type", "template_function"):
        node, parent = parent, parent.parent
    scope = parent.child_by_field_name("scope") if parent else None
    return scope is not None and scope != node


def asks_for_std(node: "Node") -> bool:
    """Whether a name is plainly the library's but lacks its `std::`, or the program opens `std`."""
    word = syntax.text(node)
    if word == "std":
        return node.parent is not None and node.parent.type == "using_declaration"
    is_type = node.type == "type_identifier" and (word == "vector" or word in CONTAINER_NAMES)
    return (is_type or word == "cout") and not is_qualified(node)


def renaming(
    root: "Node", names: Collection[str], prefix: str, parse: "Callable[[str], Tree]"
) -> Iterator[Edit]:
    for node in syntax.walk(root):
        if node.type == "preproc_arg":  # a macro's body, which the parser leaves as text
            body = syntax.text(node)
            edits = renaming(parse(body).root_node, names, prefix, parse)
            yield node.start_byte, node.end_byte, syntax.edit(body, edits)
        elif (
            node.type in (*NAMES, "namespace_identifier")
            and syntax.text(node) in names
            and not is_qualified(node)
        ):
            yield node.start_byte, node.start_byte, prefix

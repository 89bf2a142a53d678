"""Mending what Go's compiler refuses although it has no bearing on what the program does."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.go.adapter import GoAdapter
from eiplgrader.languages.go.habits import SOURCE_FILE, Program

if TYPE_CHECKING:
    from tree_sitter import Node

PREPARED_FILE = "prepared.go"
_UNUSED_IMPORT = re.compile(rf"^\S*{PREPARED_FILE}:(\d+):\d+: .*imported.* and not used", re.M)
_COMPLAINT = re.compile(rf"^\S*?{SOURCE_FILE}:(\d+):(\d+): (.*)", re.M)
_UNUSED_VARIABLE = re.compile(r"(\w+ )?declared (and|but) not used")
_UNUSED_LABEL = re.compile(r"label \w+ (defined|declared) (and|but) not used")
_RANGE_OVER_INTEGER = re.compile(r"cannot range over .*(type int|untyped int constant[^()]*)\)$")
_FIRST_IMPORT_LINE = 2
_DECLARATIONS = ("short_var_declaration", "var_declaration")
_CASES = ("expression_case", "type_case", "default_case", "communication_case")
_SWITCHES = ("expression_switch_statement", "type_switch_statement")
_SCOPES = ("if_statement", "for_statement", "communication_case", *_SWITCHES)


def repaired(program: Program, complaints: str) -> Program:
    """The same program, if none of the complaints is of that kind."""
    unused = {int(line) - _FIRST_IMPORT_LINE for line in _UNUSED_IMPORT.findall(complaints)}
    root, edits, lacking = GoAdapter().parse(program.body).root_node, set(), program.lacking
    for line, column, complaint in _COMPLAINT.findall(complaints):
        point = (max(int(line) - 1, 0), max(int(column) - 1, 0))
        node = root.descendant_for_point_range(point, (point[0], point[1] + 1)) or root
        if _UNUSED_VARIABLE.match(complaint):
            edits |= _use(node)
        elif _UNUSED_LABEL.match(complaint) and node.next_sibling:
            edits |= {syntax.blank(node), syntax.blank(node.next_sibling)}
        elif _RANGE_OVER_INTEGER.match(complaint) and (clause := _around(node, ("range_clause",))):
            start, end = clause.named_children[-1].byte_range
            edits |= {(start, start, "_upTo("), (end, end, ")")}
            lacking |= {"_upTo"}
    imports = tuple(each for index, each in enumerate(program.imports) if index not in unused)
    return replace(program, imports=imports, body=syntax.edit(program.body, edits), lacking=lacking)


def _use(variable: "Node") -> set[tuple[int, int, str]]:
    """The edit that reads a variable, at the first place where a statement can."""
    owner = _around(variable, _DECLARATIONS + _SCOPES)
    if owner and owner.type in _DECLARATIONS:
        if owner.parent and owner.parent.type in ("statement_list", "labeled_statement"):
            return {(owner.end_byte, owner.end_byte, f"; _ = {syntax.text(variable)}")}
        owner = _around(owner, _SCOPES)
    inner = _CASES if owner and owner.type in _SWITCHES else ("block",)
    if owner and owner.type != "communication_case":
        owner = next((child for child in owner.children if child.type in inner), None)
    openers = (child for child in (owner.children if owner else ()) if child.type in ("{", ":"))
    return {(mark.end_byte, mark.end_byte, f" _ = {syntax.text(variable)};") for mark in openers}


def _around(node: "Node", kinds: tuple[str, ...]) -> "Node | None":
    found = node.parent
    while found and found.type not in kinds:
        found = found.parent
    return found

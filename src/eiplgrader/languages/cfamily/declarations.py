"""The functions and names that a C or C++ program declares."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.syntax import Parameter, Signature

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES = ("identifier", "type_identifier")
_DECLARED_NAMES = (*NAMES, "field_identifier", "qualified_identifier")
_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
_CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif")
_GROUPS = ("translation_unit", "declaration_list", "linkage_specification", "ERROR", *_CONDITIONALS)
_MARKS = {"pointer_declarator": "*", "array_declarator": "[]", "reference_declarator": "&"}


@dataclass(frozen=True)
class Scope:
    aliases: dict[str, str]
    namespaces: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    type_variables: tuple[str, ...] = ()

    def meaning(self, written: str) -> str:
        """A type in terms that mean something outside the program."""
        return syntax.expanded(
            written, ChainMap(dict.fromkeys(self.type_variables, "T"), self.aliases)
        )


@dataclass(frozen=True)
class Function:
    name: str
    node: "Node"
    parameters: "tuple[Node, ...]"
    returns: str
    body: "Node | None"
    scope: Scope

    @property
    def required(self) -> int:
        return sum(node.type == "parameter_declaration" for node in self.parameters)

    @property
    def is_static(self) -> bool:
        return any(syntax.text(child) == "static" for child in self.node.children)

    @property
    def signature(self) -> Signature:
        parameters = (Parameter(syntax.text(name_of(p)), self.type_of(p)) for p in self.parameters)
        head = syntax.head_text(self.node, self.body)
        if (parent := self.node.parent) and parent.type == "template_declaration":
            head = syntax.head_text(parent, self.body)
        head = syntax.expanded(head, self.scope.aliases)
        return Signature(self.name, tuple(parameters), self.returns, head)

    def type_of(self, parameter: "Node") -> str:
        return self.scope.meaning(spelling(parameter))


def file_items(root: "Node") -> "Iterator[Node]":
    """The declarations and statements at the top level."""
    nodes = syntax.walk(root, lambda node: node.type in _GROUPS)
    return (node for node in nodes if node.type not in _GROUPS and node.is_named)


def without_template(item: "Node") -> "Node":
    return item.named_children[-1] if item.type == "template_declaration" else item


def functions(node: "Node", scope: Scope | None = None) -> Iterator[Function]:
    """Definitions in namespaces and classes too, and lambdas that variables hold."""
    scope = scope or Scope(_aliases(node))
    name = syntax.field_text(node, "name")
    if node.type == "function_definition":
        yield from _defined(node, scope)
        return
    if node.type == "init_declarator":
        yield from _lambda(node, scope)
        return
    if node.type == "namespace_definition":
        scope = replace(scope, namespaces=(*scope.namespaces, *filter(None, name.split("::"))))
    elif node.type in _CLASSES:
        scope = replace(scope, classes=(*scope.classes, name))
    elif node.type == "template_declaration":
        scope = replace(scope, type_variables=_type_variables(node))
    elif node.type not in _GROUPS and not node.type.endswith(("declaration", "declaration_list")):
        return
    for child in node.named_children:
        yield from functions(child, scope)


def class_names(root: "Node") -> set[str]:
    nodes = syntax.walk(root, lambda node: node.type != "function_definition")
    return {syntax.field_text(node, "name") for node in nodes if node.type in _CLASSES}


def own_names(root: "Node") -> set[str]:
    """What the program defines at the top level: functions, variables, types and constants."""
    found: list[Node | None] = []
    for item in map(without_template, file_items(root)):
        for declarator in item.children_by_field_name("declarator"):
            chain = _chain(declarator)
            is_prototype = item.type == "declaration" and _function_declarator(chain)
            if not is_prototype and item.children[0].text != b"extern":
                found.append(chain[-1])
        specifier = item.child_by_field_name("type") or item
        body = specifier.child_by_field_name("body")
        if item.type == "alias_declaration" or (body and specifier.type.endswith("_specifier")):
            found.append(specifier.child_by_field_name("name"))
        if body and specifier.type == "enum_specifier":
            found += [constant.child_by_field_name("name") for constant in body.named_children]
    return {syntax.text(node) for node in found if node and node.type in NAMES} - {""}


def name_of(declaration: "Node") -> "Node | None":
    chain = _chain(declaration.child_by_field_name("declarator"))
    return chain[-1] if chain and chain[-1].type in _DECLARED_NAMES else None


def spelling(declaration: "Node") -> str:
    """The type of a parameter or of a function's result, as a test would give it."""
    words = [
        syntax.head_text(child, None)
        for child in declaration.children
        if child == declaration.child_by_field_name("type") or child.text == b"const"
    ]
    chain = _chain(declaration.child_by_field_name("declarator"))
    marks = (_MARKS.get(node.type.removeprefix("abstract_"), "") for node in chain)
    words = ["size_t" if word.endswith("::size_type") else word for word in words]
    return " ".join(words) + "".join(marks)


def exact_type(parameter: "Node", replacements: Mapping[str, str]) -> str:
    """A parameter's type as source text, an array being the pointer that it is passed as."""
    cut: dict[Node, str] = {}
    if name := name_of(parameter):
        is_array = name.parent is not None and name.parent.type == "array_declarator"
        cut = {name.parent: "(*)"} if is_array and name.parent else {name: ""}
    elif chain := _chain(parameter.child_by_field_name("declarator")):
        cut = {chain[-1]: "(*)"} if chain[-1].type == "abstract_array_declarator" else {}
    for child in parameter.children:
        is_default = child.type == "=" or child == parameter.child_by_field_name("default_value")
        if is_default or child.type in ("storage_class_specifier", "attribute_declaration"):
            cut[child] = ""
    words = []
    for node in syntax.walk(parameter, lambda node: node not in cut):
        if node in cut:
            words.append(cut[node])
        elif not node.child_count and not syntax.is_comment(node):
            word = syntax.text(node)
            words.append(replacements.get(word, word) if node.type in (*NAMES, "auto") else word)
    return " ".join(words)


def _aliases(root: "Node") -> dict[str, str]:
    """What the program's typedefs, macros and enums stand for in a type."""
    aliases = {"enum": ""}
    for node in syntax.walk(root, lambda node: node.type != "function_definition"):
        name, base = syntax.field_text(node, "name"), node.child_by_field_name("type")
        if node.type == "type_definition" and base and base.type not in _CLASSES:
            is_enum = base.type == "enum_specifier"
            aliases[syntax.text(name_of(node))] = "int" if is_enum else spelling(node)
        elif node.type == "alias_declaration" and base:
            aliases[name] = syntax.head_text(base, None)
        elif node.type == "preproc_def":
            aliases[name] = syntax.field_text(node, "value").partition("//")[0].strip()
        elif node.type == "enum_specifier":
            aliases[name] = "int"
    return aliases | {"bool": "bool"}  # a home-made one gives way to the real one


def _chain(declarator: "Node | None") -> "list[Node]":
    """A declarator and those within it, down to the name."""
    chain = []
    while declarator:
        chain.append(declarator)
        if not declarator.type.endswith("_declarator"):
            break
        unnamed_field = (
            child
            for child in declarator.named_children
            if child.type.endswith("_declarator") or child.type in _DECLARED_NAMES
        )
        declarator = declarator.child_by_field_name("declarator") or (
            None if declarator.type.startswith("abstract_") else next(unnamed_field, None)
        )
    return chain


def _function_declarator(chain: "list[Node]") -> "Node | None":
    return chain[-2] if len(chain) > 1 and chain[-2].type == "function_declarator" else None


def _defined(node: "Node", scope: Scope) -> Iterator[Function]:
    chain = _chain(node.child_by_field_name("declarator"))
    if declarator := _function_declarator(chain):
        # Whether `A::f` is in a class or a namespace is settled by whoever calls it.
        *owners, name = (part.strip() for part in syntax.text(chain[-1]).split("::"))
        scope = replace(scope, classes=(*scope.classes, *filter(None, owners)))
        returns = scope.meaning(_trailing_type(declarator) or spelling(node))
        body = node.child_by_field_name("body")
        yield Function(name, node, _parameters(declarator), returns, body, scope)


def _lambda(node: "Node", scope: Scope) -> Iterator[Function]:
    value = node.child_by_field_name("value")
    if value and value.type == "lambda_expression" and node.parent:
        declarator, body = map(value.child_by_field_name, ("declarator", "body"))
        returns = scope.meaning((declarator and _trailing_type(declarator)) or "auto")
        parameters = _parameters(declarator) if declarator else ()
        name = syntax.field_text(node, "declarator")
        yield Function(name, node.parent, parameters, returns, body, scope)


def _parameters(declarator: "Node") -> "tuple[Node, ...]":
    listed = declarator.child_by_field_name("parameters")
    return tuple(
        node
        for node in (listed.named_children if listed else ())
        if node.type in ("parameter_declaration", "optional_parameter_declaration")
        and node.text != b"void"
    )


def _trailing_type(declarator: "Node") -> str:
    arrows = (child for child in declarator.children if child.type == "trailing_return_type")
    return next((syntax.text(arrow.named_children[-1]) for arrow in arrows), "")


def _type_variables(template: "Node") -> tuple[str, ...]:
    listed = template.child_by_field_name("parameters")
    names = []
    for parameter in listed.named_children if listed else ():
        if parameter.type.endswith("type_parameter_declaration"):
            names += [child for child in parameter.children if child.type == "type_identifier"][:1]
        elif name := name_of(parameter):  # after a concept
            names.append(name)
    return tuple(map(syntax.text, names))

"""How many arguments a function takes, and in what form it wants each.

JSON cannot tell a Map from an object, a Set from an array, or a BigInt from a number. A `Form` says
which to build. It comes from the function's own annotation, else from the test's type, else from a
use of the parameter that would throw on the plain form.
"""

from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from eiplgrader.languages import syntax
from eiplgrader.languages.javascript import trees
from eiplgrader.languages.javascript.adapter import TYPED_ARRAYS
from eiplgrader.values.cases import Call

if TYPE_CHECKING:
    from tree_sitter import Node

# As harness/values.cjs reads it. `integer`, `list`, `map` and `nothing` name what to build from
# such a token; `item`, `key` and `members` (by index or by key) hold the forms of what is inside.
# A recursive type lists its `names`, and `again` stands for it within itself.
Form = dict[str, Any]

_MOST_TYPE_NODES = 200  # aliases can double at each step
_UNDEFINED = {"nothing": "undefined"}
_ONLY_ON_SETS = frozenset({"has", "add", "delete"})
_ONLY_ON_MAPS = frozenset({"has", "get", "set", "delete", "keys", "values", "entries", "forEach"})
_ARITHMETIC = frozenset({"-", "*", "/", "%", "**", "+", "&", "|", "^", "<<", ">>"})
_INSPECTORS = ("Array.isArray", "Object.", "BigInt", "Number.is", "Math.")
_TYPE_DECLARATIONS = ("type_alias_declaration", "interface_declaration", "enum_declaration")


def named_types(root: "Node") -> "dict[str, Node]":
    nodes = trees.outside_functions(root)
    return {syntax.field_text(n, "name"): n for n in nodes if n.type in _TYPE_DECLARATIONS}


def read_parameters(root: "Node", call: Call) -> tuple[int | None, list[Form]]:
    """The function's count of parameters if the call does not suit it, and each argument's form."""
    count = len(call.arguments)
    forms = [_spelt(spelling) for spelling in call.parameter_types or ("any",) * count]
    functions = [node for name, node in trees.definitions(root) if name == call.function_name]
    if not functions:
        return None, forms
    # A method may share the name of the function that is called; of two functions, the last wins.
    function = max(reversed(functions), key=lambda node: node.type != "method_definition")
    parameters, uses = trees.parameters(function), _uses(function)
    rest = (
        parameters.pop() if parameters and parameters[-1].pattern.type == "rest_pattern" else None
    )
    declarations = named_types(root) if any(p.type for p in (*parameters, rest) if p) else {}
    for variable in trees.parts(function.child_by_field_name("type_parameters")):
        declarations[syntax.field_text(variable, "name")] = variable
    for index in range(count):
        if index < len(parameters):
            own = _Types(declarations).form(parameters[index].type)
            used = _used_as(uses[syntax.text(parameters[index].pattern)])
            if parameters[index].optional and parameters[index].type:
                own = _either(own, _UNDEFINED)
            forms[index] = used | forms[index] | own
        elif rest:
            forms[index] = forms[index] | _Types(declarations).form(rest.type).get("item", {})

    too_many = count > len(parameters) and not rest and not uses["arguments"]
    too_few = not all(_may_be_absent(found, uses) for found in parameters[count:])
    return (len(parameters) if len(functions) == 1 and (too_many or too_few) else None), forms


def _uses(function: "Node") -> "defaultdict[str, list[Node]]":
    uses = defaultdict(list)
    for node in syntax.walk(function.child_by_field_name("body") or function):
        if node.type in ("identifier", "shorthand_property_identifier"):
            uses[syntax.text(node)].append(node)
    return uses


def _may_be_absent(parameter: trees.FormalParameter, uses: "dict[str, list[Node]]") -> bool:
    """Older code has no defaults: it tests for an argument, or uses a parameter as a variable."""
    if parameter.optional or parameter.pattern.type != "identifier":
        return parameter.optional
    found = uses[syntax.text(parameter.pattern)]
    if not found or not (around := found[0].parent):
        return True
    tested = around if around.type == "parenthesized_expression" else found[0]
    return (
        (tested.parent is not None and tested == tested.parent.child_by_field_name("condition"))
        or (around.type == "assignment_expression" and found[0] == around.children[0])
        or syntax.field_text(around, "operator") in ("||", "??", "&&", "||=", "??=", "!", "typeof")
        or any(child.type in ("undefined", "null", "optional_chain") for child in around.children)
    )


def _leaves_it_open(use: "Node") -> bool:
    """Whether the name may come to hold something else, or the plain form is provided for."""
    around = use.parent
    if around is None or around.parent is None:
        return True
    is_first = use == around.named_children[0]
    match around.type:
        case "assignment_expression":
            return is_first and around.named_children[-1].type != "binary_expression"
        case "arguments":
            return syntax.field_text(around.parent, "function").startswith(_INSPECTORS)
        case "member_expression":
            return trees.last_name(around) in ("length", "constructor")
        case "formal_parameters" | "required_parameter" | "array_pattern":
            return True
        case "variable_declarator" | "arrow_function" | "subscript_expression" | "for_in_statement":
            return is_first
    return syntax.field_text(around, "operator") in ("typeof", "instanceof")


def _used_as(uses: "list[Node]") -> Form:
    form: Form = {}
    if any(map(_leaves_it_open, uses)):
        return form
    for use in uses:
        around = use.parent
        if around is None or around.parent is None:
            continue
        operator = syntax.field_text(around, "operator")
        if around.type == "member_expression":
            member = trees.last_name(around)
            if around == around.parent.child_by_field_name("function"):
                form |= {"list": "Set"} if member in _ONLY_ON_SETS else {}
                form |= {"map": "Map"} if member in _ONLY_ON_MAPS else {}
            elif member == "size":  # which an object may have, but no array
                form |= {"list": "Set"}
        elif operator == "of" and use == around.child_by_field_name("right"):
            form["map"] = "Map"
        elif operator.removesuffix("=") in _ARITHMETIC and any(
            child.type == "number" and syntax.text(child).endswith("n") for child in around.children
        ):
            form["integer"] = "bigint"
    return form


@lru_cache(maxsize=256)
def _spelt(spelling: str) -> Form:
    if spelling == "any":
        return {}
    root = syntax.parse(trees.TYPESCRIPT, f"type T = {spelling}").root_node
    return _Types({}).form(root.children[0].child_by_field_name("value"))


class _Types:
    """Reads one annotation. A type that it does not know gives the plain form."""

    def __init__(self, declarations: "dict[str, Node]") -> None:
        self._declarations, self._budget = declarations, _MOST_TYPE_NODES
        self._open: list[str] = []

    def form(self, node: "Node | None") -> Form:
        self._budget -= 1
        if node is None or self._budget < 0:
            return {}
        inner = trees.parts(node)
        match node.type:
            case "predefined_type" | "type_identifier":
                return self._named(syntax.text(node), [])
            case "literal_type" if syntax.text(node) in ("null", "undefined"):
                return {"nothing": syntax.text(node)}
            case "generic_type":
                arguments = trees.parts(node.child_by_field_name("type_arguments"))
                return self._named(syntax.field_text(node, "name"), arguments)
            case "array_type":
                return self._named("Array", inner)
            case "tuple_type":
                return {"list": "Array", "members": dict(enumerate(map(self.form, inner)))}
            case "union_type" | "intersection_type":
                return _either(*map(self.form, inner))
            case "object_type" | "interface_body":
                return self._object(inner)
            case "parenthesized_type" | "readonly_type" | "optional_type":
                return self.form(inner[0])
            case "required_parameter" | "optional_parameter":  # a tuple's labelled member
                return self.form(trees.annotation(node))
        return {}

    def _named(self, name: str, arguments: "list[Node]") -> Form:
        if name in self._open:
            return {"again": name}
        if declared := self._declarations.get(name):
            field = declared.child_by_field_name
            self._open.append(name)
            bound = trees.annotation(declared, "constraint")
            form = self.form(bound or field("value") or field("body"))
            return form | {"names": [self._open.pop(), *form.get("names", ())]}
        first, second, *_ = *map(self.form, arguments), Form(), Form()
        match name:
            case "number" | "bigint" | "BigInt":
                return {"integer": name.lower()}
            case "Array" | "ReadonlyArray" | "list":
                return {"list": "Array", "item": first}
            case "Set" | "ReadonlySet" | "set":
                return {"list": "Set", "item": first}
            case "Map" | "ReadonlyMap":
                return {"map": "Map", "key": first, "item": second}
            case "Record":
                return {"map": "Object", "item": second}
            case "map":
                return {"item": second}
            case "Readonly" | "Partial" | "Required" | "optional":
                return first
            case "Iterable" | "ArrayLike":
                return {"item": first}
        if name in TYPED_ARRAYS:
            return {"list": name, "item": {"integer": "bigint" if "Big" in name else "number"}}
        return {}

    def _object(self, members: "list[Node]") -> Form:
        form: Form = {"map": "Object", "members": {}}
        for member in members:
            if member.type == "index_signature":
                form["item"] = self.form(trees.annotation(member))
            elif member.type == "property_signature":
                name = syntax.field_text(member, "name").strip("'\"")
                form["members"][name] = self.form(trees.annotation(member))
        return form


def _either(*forms: Form) -> Form:
    """The first choice decides, but a number or a BigInt is whichever fits, and null stays null."""
    merged = {key: value for form in reversed(forms) for key, value in form.items()}
    if len({form["integer"] for form in forms if "integer" in form}) > 1:
        merged["integer"] = "either"
    if any(form.get("nothing") == "null" for form in forms):
        merged["nothing"] = "null"
    return merged

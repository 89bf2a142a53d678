"""Adapters: what a language's source looks like, and how to ask a model for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from eiplgrader.languages import syntax
from eiplgrader.languages.syntax import Signature
from eiplgrader.values import cases
from eiplgrader.values.cases import DEFAULT_TIMEOUT, Call, TestCase
from eiplgrader.values.spellings import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node, Tree


@dataclass(frozen=True)
class LanguageConfig:
    name: str
    display_name: str
    file_extensions: Sequence[str] = ()
    run_command: Sequence[str] = ()
    compile_command: Sequence[str] | None = None
    test_timeout: float = DEFAULT_TIMEOUT
    aliases: Sequence[str] = ()
    dialect: Dialect | None = None  # None leaves type spellings to the executor
    keywords: frozenset[str] = frozenset()  # words that cannot name a function
    prompt_notes: str = ""  # advice to the model that is particular to the language
    self_test: str = ""  # the source of foo(a, b), which adds two integers
    install_hint: str = ""


class LanguageAdapter(ABC):
    """The four abstract methods are enough. Those that need a parser know nothing by default."""

    @abstractmethod
    def get_config(self) -> LanguageConfig: ...

    @abstractmethod
    def generate_prompt(
        self, student_response: str, function_name: str, gen_type: str, **kwargs: Any
    ) -> str: ...

    @abstractmethod
    def extract_code(self, llm_response: str) -> list[str]: ...

    @abstractmethod
    def normalize_code(self, code: str) -> str: ...

    def parse(self, code: str) -> "Tree | None":
        return None

    def signatures(self, root: "Node") -> Iterable[Signature]:
        """The functions and methods that a program defines, not those nested in functions."""
        return ()

    def function_names(self, code: str) -> list[str]:
        return [signature.name for signature in self._signatures_in(code)]

    def find_signature(self, code: str, name: str) -> Signature | None:
        return next((found for found in self._signatures_in(code) if found.name == name), None)

    def is_identifier(self, name: str) -> bool:
        return name.isidentifier() and name not in self.get_config().keywords

    def read_case(self, case: Mapping[str, Any], **defaults: Any) -> TestCase:
        """Check a test case, or raise ValueError. `defaults` fill the keys that it lacks."""
        config = self.get_config()
        filled = {"timeout": config.test_timeout, **defaults, **case}
        return cases.read_case(filled, config.dialect)

    def check_call(self, code: str, call: Call) -> None:  # noqa: B027 - most need no check
        """Raise ValueError if a test says too little for this code's result to be read."""

    def _signatures_in(self, code: str) -> Iterable[Signature]:
        tree = self.parse(code)
        return self.signatures(tree.root_node) if tree else ()


class StandardAdapter(LanguageAdapter):
    """A whole adapter from a config, a tree-sitter grammar and a `signatures` method."""

    config: ClassVar[LanguageConfig]
    grammar: ClassVar[str]  # the grammar's module, or "module:function"

    def get_config(self) -> LanguageConfig:
        return self.config

    def generate_prompt(
        self, student_response: str, function_name: str, gen_type: str, **kwargs: Any
    ) -> str:
        from eiplgrader.languages import prompting

        return prompting.build_prompt(
            self.config, student_response, function_name, gen_type, **kwargs
        )

    def extract_code(self, llm_response: str) -> list[str]:
        from eiplgrader.languages import prompting

        return prompting.extract_code(llm_response, self)

    def parse(self, code: str) -> "Tree":
        return syntax.parse(self.grammar, code)

    def normalize_code(self, code: str) -> str:
        nodes = syntax.walk(self.parse(code).root_node, lambda node: not syntax.is_comment(node))
        comments = (n for n in nodes if syntax.is_comment(n) and not self.is_pragma(syntax.text(n)))
        return syntax.without_comments(code, comments).strip("\r\n").rstrip()

    def is_pragma(self, comment: str) -> bool:
        """Whether a comment speaks to the compiler, and so must stay."""
        return False

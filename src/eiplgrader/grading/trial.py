"""What the model and the tests made of one text, before any verdict is drawn from it."""

import re
from dataclasses import dataclass, field

from eiplgrader.errors import EXECUTION_TIMEOUT
from eiplgrader.grading.question import Question
from eiplgrader.store.records import Usage, Variant, Vote

# As each language's runtime words it.
_OVER_LIMIT = re.compile(f"{EXECUTION_TIMEOUT}|memory(?! address)|bad_alloc|heap overflow", re.I)


@dataclass
class Trial:
    question: Question
    text: str
    variants: list[Variant] = field(default_factory=list)
    unsure: bool = False  # the model doubted that the text explains anything
    usage: Usage = field(default_factory=Usage)

    @property
    def quorum(self) -> int:
        return min(2, self.question.variants)

    def count(self, *votes: Vote) -> int:
        return sum(variant.vote in votes for variant in self.variants)

    @property
    def vote(self) -> Vote | None:
        """What the usable variants agree on, or None when they disagree."""
        usable = len(self.variants) - self.count(Vote.UNUSABLE)
        if usable < self.quorum:
            return Vote.UNUSABLE
        if self.count(Vote.PASSED):
            return Vote.PASSED if self.count(Vote.PASSED) == usable else None
        # Failing and declining agree that there is no mark, and differ only on the reason.
        agreed = [vote for vote in (Vote.FAILED, Vote.DECLINED) if self.count(vote) >= self.quorum]
        return agreed[0] if agreed else None

    @property
    def may_be_inefficient(self) -> bool:
        """Whether some variant was right wherever it had enough time and memory."""
        return any(
            any(test.passed for test in variant.tests)
            and all(test.passed or _OVER_LIMIT.search(test.error) for test in variant.tests)
            for variant in self.variants
        )

    @property
    def retellings(self) -> list[bool]:
        """For each usable segmentation, whether it has more steps than the question allows."""
        return [
            variant.steps > self.question.max_segments
            for variant in self.variants
            if variant.steps is not None
        ]

    @property
    def agreed_retelling(self) -> bool:
        return sum(self.retellings) == self.count(Vote.PASSED) >= self.quorum

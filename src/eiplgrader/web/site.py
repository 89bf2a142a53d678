"""One class being served: what every route works with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Request

from eiplgrader.cache import digest
from eiplgrader.grading.grader import Grader
from eiplgrader.grading.question import Question
from eiplgrader.store.links import Links
from eiplgrader.store.submissions import Submissions
from eiplgrader.web.address import Address
from eiplgrader.web.desk import Attempt, Desk, History, Limits
from eiplgrader.web.dispatcher import Dispatcher
from eiplgrader.web.results import Submission, describe

LONGEST_WAIT = 25  # seconds; proxies often give up at 30
MAX_ID = 2**53 - 1  # the most that every JSON reader holds exactly


class Site:
    def __init__(
        self, grader: Grader, questions: Mapping[str, Question], address: Address, limits: Limits
    ) -> None:
        self.store, self.questions, self.address = grader.store, questions, address
        self.links, self.submissions = Links(self.store.database), Submissions(self.store.database)
        self.dispatcher = Dispatcher(grader, questions)
        self.desk = Desk(self.store, questions, self.dispatcher, limits)
        # An id or a title, such as count_evens, can be the answer, so students see neither.
        self.numbers = {name: number for number, name in enumerate(questions, 1)}
        self.slugs = {name: digest(name)[:10] for name in questions}
        self.by_slug = {slug: questions[name] for name, slug in self.slugs.items()}

    def describe(self, history: History, attempt: Attempt, *, evidence: bool = False) -> Submission:
        response = attempt.grade.response
        if evidence and not attempt.grade.pending:
            attempt = replace(attempt, grade=self.store.grade(response.id or 0) or attempt.grade)
        return describe(history.question, attempt, self.dispatcher.is_delayed(response))


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _current_site(request: Request) -> Site:
    """FastAPI would send a plain function to another thread."""
    return site_of(request)


CurrentSite = Annotated[Site, Depends(_current_site)]

"""Make or revoke the links and tokens that open `eiplgrader serve`. It need not be stopped.

Only their hashes are kept, so a lost one cannot be shown again: make a new one, which ends the old.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.cli.lookup import add_folder_argument, only_student
from eiplgrader.cli.serve import DEFAULT_PORT
from eiplgrader.cli.terminal import say, warn
from eiplgrader.errors import InputError, InvalidValueError

if TYPE_CHECKING:
    from eiplgrader.store.links import Holder, Links
    from eiplgrader.web.address import Address


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder_argument(parser)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "--roster", metavar="FILE", type=Path, help="make a link for each student who has had none"
    )
    what.add_argument("--renew", metavar="STUDENT", help="print a new link for one student")
    what.add_argument("--revoke", metavar="STUDENT", help="end a student's link; their work stays")
    what.add_argument("--staff", action="store_true", help="print a new staff link")
    what.add_argument("--api", action="store_true", help="print a new token for the JSON API")
    parser.add_argument("--url", help="the server's address (default: where it last served)")
    roster = parser.add_argument_group("with --roster")
    roster.add_argument(
        "--to",
        metavar="FILE",
        type=Path,
        default=Path("links.csv"),
        help="a new file for the links (default: %(default)s)",
    )
    roster.add_argument("--all", action="store_true", help="also renew the links made before")
    roster.add_argument("--student-column", metavar="HEADING", help="the column of students' ids")


def run(args: argparse.Namespace) -> int:
    from eiplgrader.formats.outputs import start_class
    from eiplgrader.formats.roster import read_roster
    from eiplgrader.store import Store
    from eiplgrader.store.links import Holder, Links, Role
    from eiplgrader.web.address import SETTING, Address

    roster = read_roster(args.roster, args.student_column) if args.roster else None
    with (start_class if roster else Store)(args.folder) as store:
        links = Links(store.database)
        if roster and not store.setting(SETTING):
            warn(f"{args.folder} has not been served. The links need `serve --out {args.folder}`.")
        url = args.url or store.setting(SETTING) or f"http://127.0.0.1:{DEFAULT_PORT}"
        address = Address.parse(url)
        if roster:
            _enrol(links, roster, address, args.to, renew=args.all)
        elif args.api:
            say(links.issue(Holder(Role.API)))
        elif args.staff:
            say(address.link(links.issue(Holder(Role.STAFF))))
        elif args.renew is not None:
            say(address.link(links.issue(_find(links, args.renew))))
        else:
            links.revoke(holder := _find(links, args.revoke))
            say(f"The link of {holder.student} no longer works.")
    return 0


def _enrol(
    links: "Links", roster: list["Holder"], address: "Address", path: Path, *, renew: bool
) -> None:
    from eiplgrader.formats.files import replacing, write_sheet
    from eiplgrader.formats.tables import quoted

    # If the file cannot be written, no link is made or ended.
    with links.database.transaction(durable=True):
        known = links.students()
        due = [holder for holder in roster if renew or holder.student not in known]
        if due and path.exists():
            raise InputError(
                path, None, "it exists, and may hold links. Name a new file with --to."
            )
        for holder in roster:
            links.update_details(holder)
        rows = [
            [
                holder.student,
                *(holder.details.get(key, "") for key in ("name", "email")),
                address.link(links.issue(holder)),
            ]
            for holder in due
        ]
        if rows:
            with replacing(path) as file:
                write_sheet(file, [["student", "name", "email", "link"], *rows])
    if rows:
        say(f"Links to {address.origin} written to {path}: {len(rows):,}.")
        say("Send each student their own, then delete the file.")
    if kept := len(roster) - len(rows):
        say(f"Students whose links are unchanged: {kept:,}. --all renews them.")
    if absent := sorted(known.keys() - {holder.student for holder in roster}):
        warn(f"Given links before, but not in this roster: {quoted(absent)}. --revoke ends a link.")


def _find(links: "Links", typed: str) -> "Holder":
    students = links.students()
    found = typed if typed in students else only_student(typed, students.values())
    if found is None:
        raise InvalidValueError(
            f"No roster has named the student {typed!r}. Add them with --roster."
        )
    return students[found]

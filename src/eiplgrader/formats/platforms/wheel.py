"""A wheel of the installed package. Its name on PyPI is another project's, so bundles carry it."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import eiplgrader


def build_wheel() -> tuple[str, bytes]:
    package, installed = Path(eiplgrader.__file__).parent, metadata.distribution("eiplgrader")
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(package).parts
        )
    }
    name = f"eiplgrader-{installed.version}"
    for part in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{name}.dist-info/{part}"] = (installed.read_text(part) or "").encode()
    record, record_name = io.StringIO(), f"{name}.dist-info/RECORD"
    rows = [(path, _checksum(data), len(data)) for path, data in files.items()]
    csv.writer(record).writerows([*rows, (record_name, "", "")])
    return f"{name}-py3-none-any.whl", zipped(files | {record_name: record.getvalue().encode()})


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _checksum(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")

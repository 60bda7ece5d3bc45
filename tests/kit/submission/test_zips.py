"""Zips whose names, links and sizes lie."""

import io
import stat
import struct
import zipfile

import pytest

from autograder.kit.submission import Unreadable
from autograder.kit.submission.zips import ArchiveLimits, members


def test_only_plain_files_with_safe_names_can_be_read(zipped):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    unsafe = ["../up.py", "/tmp/root.py", "a\\..\\..\\b.py", "C:/c.py", link, "x" * 300]
    names = ["work\\é.py", "__MACOSX/._é.py", *unsafe]
    with members(io.BytesIO(zipped(dict.fromkeys(names, "K = 1")))) as (safe, *refused):
        assert (safe.path, safe.read(None), len(refused)) == ("work/é.py", b"K = 1", len(unsafe))
        for member in refused:
            with pytest.raises(Unreadable):
                member.read(None)


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(ArchiveLimits(files=2), "over 2 files"), (ArchiveLimits(total_mb=2), "over 2 MB")],
)
def test_an_archive_past_a_limit_is_refused_before_anything_is_read(zipped, limits, cause):
    archive = io.BytesIO(zipped({f"{n}.py": bytes(2**20) for n in range(3)}))
    with pytest.raises(Unreadable, match=cause), members(archive, limits):
        pass


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_file_that_understates_its_size_cannot_be_read(zipped, method):
    archive = zipped({"big.py": bytes(2**20)}, method)
    lying = archive.replace(struct.pack("<I", 2**20), struct.pack("<I", 10))
    with members(io.BytesIO(lying)) as [member], pytest.raises(Unreadable, match=r"big\.py"):
        member.read(None)

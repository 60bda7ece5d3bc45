import io
import stat
import struct
import zipfile

import pytest

from autograder.kit.submission import Unreadable
from autograder.kit.submission.zips import ArchiveLimits, unpack


def files_under(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py"))


def test_only_plain_files_with_safe_names_are_unpacked(tmp_path, zipped):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    unsafe = ["../up.py", f"{tmp_path}/root.py", "a\\..\\..\\b.py", "C:/c.py", link, "x" * 300]
    names = ["work\\é.py", "__MACOSX/._é.py", "work/é.py/clash.py", *unsafe]
    left_out = unpack(io.BytesIO(zipped(dict.fromkeys(names, "K = 1"))), tmp_path / "into")
    assert files_under(tmp_path) == ["into/work/é.py"]
    assert len(left_out) == len(unsafe) + 1


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(ArchiveLimits(files=2), "over 2 files"), (ArchiveLimits(total_mb=2), "over 2 MB")],
)
def test_an_archive_past_a_limit_is_refused_before_anything_is_written(
    tmp_path, zipped, limits, cause
):
    archive = zipped({f"{n}.py": bytes(2**20) for n in range(3)})
    with pytest.raises(Unreadable, match=cause):
        unpack(io.BytesIO(archive), tmp_path, limits)
    assert files_under(tmp_path) == []


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_file_that_understates_its_size_is_left_out(tmp_path, zipped, method):
    archive = zipped({"big.py": bytes(2**20)}, method)
    lying = archive.replace(struct.pack("<I", 2**20), struct.pack("<I", 10))
    [left_out] = unpack(io.BytesIO(lying), tmp_path)
    assert "big.py" in left_out
    assert files_under(tmp_path) == []

"""Writing files so that a crash never leaves half of one, and naming them safely."""

import hashlib
import os
import re
import unicodedata
import uuid
from pathlib import Path

_FORBIDDEN = re.compile(r'[\x00-\x1f/\\<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f/\\]")
_LONGEST_STEM_BYTES = 200  # leaves room for a suffix within the usual limit of 255


def write_atomically(path: Path, content: bytes) -> None:
    """After a crash or a full disk, `path` holds its old content or the new, never a mix."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def safe_name(text: str) -> str:
    """`text` as one visible file or folder name that cannot point anywhere else."""
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", text))
    name = name.encode(errors="replace")[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return re.sub(r"^\.", "_", name) or "_"

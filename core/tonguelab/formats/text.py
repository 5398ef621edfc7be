"""Turning the bytes of a label file or a name into text."""

from charset_normalizer import from_bytes

from tonguelab.errors import UnreadableFile

# Bytes that are valid in one of these are rarely so by chance, so the first that fits is right.
_STRICT = ["ascii", "utf_8", "utf_16", "gb2312"]
_LENIENT = ["gb18030", "cp1252"]


def decode_text(content: bytes, encoding: str | None = None) -> str:
    # No threshold, since an embedded photo looks like noise in any encoding.
    readings = from_bytes(
        content,
        cp_isolation=[encoding] if encoding else _STRICT + _LENIENT,
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    fitting = [text for name in _STRICT for text in readings if name in text.could_be_from_charset]
    if not fitting and len(readings) != 1:  # a few characters are too little to choose by
        raise UnreadableFile(
            f"not text in {encoding}"
            if encoding
            else "its encoding cannot be told; name it with --encoding, such as gbk or cp1252"
        )
    return str((fitting or readings)[0]).removeprefix("\ufeff")

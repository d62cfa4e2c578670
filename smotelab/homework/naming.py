"""Put a student's id or name in a file's name or a notebook, as plain text."""

import re

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def file_stem(text: str) -> str:
    """Write as %XX each character that some system forbids in a file name.

    >>> file_stem("a/b"), file_stem("con")  # Windows reserves the name con
    ('a%2Fb', '%63on')
    """
    unsafe = r"[^\w@+. -]|^\.|[. ]$"
    if _WINDOWS_DEVICE.match(text):
        unsafe += "|^."
    return re.sub(
        unsafe,
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()),
        text,
    )


def as_markdown_text(text: str) -> str:
    """Escape text, so that Markdown, HTML and MathJax show it as it is."""
    line = " ".join(text.split()).replace("$", "\N{FULLWIDTH DOLLAR SIGN}")
    return re.sub(
        r"[\\`*\[\]<>&#~|]|\b_|_\b", lambda found: f"&#{ord(found[0])};", line
    )

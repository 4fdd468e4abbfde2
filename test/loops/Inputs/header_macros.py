"""header_macros.py FOLDER: defines each of its headers' words that a user may define."""

import re
import sys
from pathlib import Path

KEYWORDS = """auto bool case char class const constexpr decltype defined do double else enum extern
    false float for friend if inline int long noexcept operator return short signed sizeof static
    static_assert static_cast struct switch template true typedef typename union unsigned void
    volatile while omp""".split()

text = "".join(header.read_text() for header in Path(sys.argv[1]).glob("*.h"))
code = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
for word in sorted(set(re.findall(r"\b[A-Za-z]\w*", code)) - set(KEYWORDS)):
    if not word.startswith(("ie_", "IE_")):
        print(f"#define {word} @")

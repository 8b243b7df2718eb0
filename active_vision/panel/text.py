"""The library's messages, for someone who is not a programmer."""

import ast
import re

LITERAL = re.compile(r"""(?<!\w)(['"])(?:\\.|(?!\1)[^\\])*\1(?!\w)""")


def plain(message: str) -> str:
    """A message with its labels in quotation marks, and without Python's escapes."""

    def quoted(literal: re.Match[str]) -> str:
        try:
            return f"“{ast.literal_eval(literal[0])}”"
        except (ValueError, SyntaxError):
            return literal[0]

    return LITERAL.sub(quoted, message)

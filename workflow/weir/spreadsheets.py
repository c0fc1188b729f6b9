"""Text in a CSV file stays text."""


def inert(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _is_formula(text) else text


def as_typed(text: str) -> str:
    """Undoes `inert`."""
    return text[1:] if text.startswith("'") and _is_formula(text[1:]) else text


def _is_formula(text: str) -> bool:
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))

"""How large a page may be. Past a limit it is refused whole, never shortened."""

MAX_BYTES = 64 * 1024 * 1024
MAX_NODES = 1_000_000
MAX_DEPTH = 2_000


class LimitError(ValueError):
    """The page is past a limit; the message is the item's reason."""

"""What can go wrong. Each message is a plain sentence, fit to show to a user."""


class DigitpadError(Exception):
    """The base of every error that digitpad expects."""


class BadInput(DigitpadError, ValueError):
    """Data or a setting that cannot be used."""


class FileError(DigitpadError):
    """A file that cannot be read or written; the message names it."""


class Diverged(DigitpadError):
    """Training made the cost grow instead of fall."""


class Cancelled(DigitpadError):
    """Long work was stopped on request."""

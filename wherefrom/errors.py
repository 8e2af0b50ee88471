class Refusal(Exception):
    """Something the user can put right. The message is shown as it is, with no traceback."""

"""Attribution algorithms over plain strings. Nothing here knows of Django."""

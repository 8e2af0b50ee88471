"""Statistics over plain arrays. Nothing here knows of Django."""

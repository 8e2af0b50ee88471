"""Chat models and what is put to them. Nothing here knows of Django."""

import os
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "server.settings")
_django = get_wsgi_application()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Present each request as made to WHEREFROM_URL, so no proxy header has to be set or trusted."""
    if settings.PUBLIC_URL:
        environ["wsgi.url_scheme"] = settings.PUBLIC_URL.partition(":")[0].lower()
        environ["HTTP_HOST"] = settings.PUBLIC_HOST
        # Some proxies strip the path prefix, and some pass it on.
        prefix, path = settings.FORCE_SCRIPT_NAME, environ["PATH_INFO"]
        if prefix and f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
    return _django(environ, start_response)

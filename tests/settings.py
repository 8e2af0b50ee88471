"""The real settings, in a throwaway home. TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["WHEREFROM_HOME"] = tempfile.mkdtemp(prefix="wherefrom-test-")
atexit.register(shutil.rmtree, os.environ["WHEREFROM_HOME"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for name in ("REDIS_URL", "WHEREFROM_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL", "WHEREFROM_LLM_MODEL"):
    os.environ.pop(name, None)
for name in [name for name in os.environ if name.startswith(("WHEREFROM_OIDC_", "WHEREFROM_PASSWORDS"))]:
    del os.environ[name]
# A real NLI model, a tenth of the default's size.
os.environ["WHEREFROM_VERDICT_MODEL"] = "cross-encoder/nli-deberta-v3-xsmall"
# Playwright runs an event loop in the test's thread, though the tests use the database synchronously.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from server.settings import *  # noqa: E402, F403
from server.settings import DATABASES, HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}

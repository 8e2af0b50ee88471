import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from django.conf import global_settings

from accounts.sso.configuration import read_passwords, read_sign_on
from server.environment import calm_libraries
from server.home import open_home
from wherefrom.errors import Refusal

django_stubs_ext.monkeypatch()

HOME, SECRET_KEY = open_home()
DEBUG = False

ASSETS = Path(__file__).resolve().parents[1]

# One public URL sets the host, the CSRF origin, the path prefix and whether cookies need TLS.
PUBLIC_URL = os.environ.get("WHEREFROM_URL", "").strip().rstrip("/")
_url = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_url.scheme not in ("http", "https") or not _url.hostname):
    raise Refusal(f"WHEREFROM_URL must look like https://example.org/wherefrom, not {PUBLIC_URL}.")
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
_port = f":{_url.port}" if _url.port not in (None, {"http": 80, "https": 443}.get(_url.scheme)) else ""
_host = f"[{_url.hostname}]" if ":" in (_url.hostname or "") else _url.hostname
PUBLIC_HOST = f"{_host}{_port}" if _host else ""
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, _host] if _host else LOOPBACK_HOSTS
if _host in LOOPBACK_HOSTS:
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{alias}{_port}" for alias in LOOPBACK_HOSTS]
_proxies = os.environ.get("WHEREFROM_PROXIES") or ("1" if PUBLIC_URL else "0")
if not _proxies.isdecimal():
    raise Refusal(f"WHEREFROM_PROXIES is the number of proxies in front of Wherefrom, not {_proxies}.")
PROXIES = int(_proxies)
_processes = os.environ.get("WEB_CONCURRENCY") or str(min(max(os.cpu_count() or 1, 2), 4))
if not _processes.isdecimal() or not int(_processes):
    raise Refusal(f"WEB_CONCURRENCY is the number of web processes, not {_processes}.")
WEB_PROCESSES = int(_processes)
# gunicorn reads this as it is imported, and fails if it is empty.
os.environ["WEB_CONCURRENCY"] = _processes
FORCE_SCRIPT_NAME = _url.path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_url.path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _url.scheme == "https"
SECURE_HSTS_SECONDS = 31_536_000 if _url.scheme == "https" else 0
# HSTS for subdomains and preloading are promises about other sites, which are not ours to make.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_NAME = "wherefrom_session"
CSRF_FAILURE_VIEW = "server.views.stale_form"

PROJECT_APPS = [
    "server",
    "accounts",
    "jobs",
    "corpus",
    "summaries",
    "attribution",
    "annotate",
    "results",
    "reader",
]
INSTALLED_APPS = [
    "django.contrib.auth",
    *PROJECT_APPS,
    "server.admin_config.DeskConfig",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "server.middleware.Guard",
    "common.repeats.Repeats",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.SharedBrowser",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "server.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = f"{_url.path}/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = global_settings.STORAGES | {"staticfiles": {"BACKEND": "server.assets.Assets"}}
WHITENOISE_USE_FINDERS = True
USE_I18N = False
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

DATABASES: dict[str, Any]
if _database_url := os.environ.get("DATABASE_URL"):
    if urlsplit(_database_url).scheme not in ("postgres", "postgresql"):
        raise Refusal("DATABASE_URL must start with postgresql://. Leave it unset to use SQLite.")
    DATABASES = {"default": dj_database_url.parse(_database_url, conn_max_age=None, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "common.sqlite",
            "NAME": HOME / "wherefrom.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
            },
        }
    }

REDIS_URL = os.environ.get("REDIS_URL", "")
CELERY_APP = "server.celery.app"

FORM_REPLIES = HOME / "form-replies"
UPLOADS = HOME / "uploads"
MAX_UPLOAD_BYTES = 1024**3
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

SIGN_ON = read_sign_on(os.environ)
PASSWORDS = read_passwords(os.environ, SIGN_ON)
AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# An office shares one address, so failures count per name too, and never against a person's own browser.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "accounts.lockouts.client_address"
AXES_USERNAME_CALLABLE = "accounts.lockouts.name_tried"
AXES_WHITELIST_CALLABLE = "accounts.lockouts.is_known_device"
AXES_FAILURE_LIMIT = "accounts.lockouts.failure_limit"
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.authentication.IsCoordinator"],
    "DEFAULT_PARSER_CLASSES": [
        "common.api.StorableJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "common.api.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "common.api.explain_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Wherefrom API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVERS": [{"url": _url.path or "/"}],
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}

calm_libraries()

"""Everything works with nothing set. docs/settings.md lists what the environment can change."""

from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path
from secrets import token_urlsafe
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse

from games.common.keyfiles import read_or_make
from games.engine.rules.record import MAX_BYTES
from games.scoring import runtime
from slamopolis import datafolder

env = environ.Env()
PACKAGE = Path(__file__).parent

DATA_DIR = datafolder.data_folder()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
KEYS_DIR = DATA_DIR / datafolder.KEYS
MEDIA_ROOT = DATA_DIR / datafolder.UPLOADS
SECRET_KEY = read_or_make(KEYS_DIR / "secret", lambda: token_urlsafe(48).encode()).decode()
DEBUG = False

# The address that people use, when the site is behind a proxy.
SITE_URL: str = env.str("SLAMOPOLIS_URL", "").rstrip("/")
try:  # Only these are believed about a visitor's address.
    _proxies = env.list("SLAMOPOLIS_PROXIES", default=["127.0.0.1", "::1"] if SITE_URL else [])
    PROXIES = [ip_network(proxy.strip(), strict=False) for proxy in _proxies]
except ValueError as error:
    raise ImproperlyConfigured(f"SLAMOPOLIS_PROXIES takes IP addresses and networks: {error}") from None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("SLAMOPOLIS_HOSTS", default=[])]
# This machine's own addresses, the one to hand out first. `serve` adds those that it finds.
LAN_ADDRESSES: list[str] = env.list("SLAMOPOLIS_LAN_ADDRESSES", default=[])
ALLOWED_HOSTS += [f"[{address}]" if ":" in address else address for address in LAN_ADDRESSES]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

if env.str("DATABASE_URL", ""):
    _database: dict[str, Any] = env.db_url()
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / datafolder.DATABASE)}
if _database["ENGINE"].endswith("sqlite3"):
    _database["ENGINE"] = "slamopolis.sqlite"
else:
    _database["OPTIONS"] = {"connect_timeout": 5, "prepare_threshold": 2, **_database.get("OPTIONS", {})}
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL: str = env.str("REDIS_URL", "")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "games.common",
    "games.common.idempotency",
    "games.leagues",
    "games.store.log",
    "games.store.projector",
    "games.access",
    "games.people",
    "games.catalogue",
    "games.seasons",
    "slamopolis.transfer",
    "slamopolis.feed",
    "slamopolis.inbox",
    "slamopolis.posts",
    "slamopolis.recaps",
    "slamopolis.sharing",
    "games.venue",
    "games.nights",
    "games.nights.reports",
    "games.scoring",
    "games.lobby",
    "games.api",
    "replays",
    "replays.replay",
    "replays.audit",
    "replays.agreements",
    "replays.rulings",
    "replays.receipts",
    "replays.disputes",
    "replays.shared",
    "analytics",
    "analytics.review",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "games.leagues.readers.Visitors",
    "games.api.cross_origin.CrossOriginReads",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "slamopolis.limits.Limits",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "slamopolis.urls"
ABSOLUTE_URL_OVERRIDES = {
    "leagues.league": lambda league: reverse("league", args=[league.slug]),
    "log.game": lambda game: reverse("game", args=[game.uuid]),
    "transfer.importjob": lambda job: reverse("import-job", args=[job.league.slug, job.pk]),
}
PASS_REDIRECT_URL = "my-night"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "games.access.templatetags.site",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "games.access.pages.context",
            ],
        },
    }
]

# Served straight from the packages, so that an installation needs no `collectstatic`.
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True
PYODIDE_DIR = runtime.FOLDER

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
# No origin is trusted: `games.api.cross_origin` allows each answer that anyone may read.
CORS_URLS_REGEX = "^/api/"
CORS_ALLOW_METHODS = ["GET", "HEAD"]
CORS_ALLOW_HEADERS = ["if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag"]
# A link's address holds its secret. "no-referrer" would also blank the Origin header, which the CSRF check needs.
SECURE_REFERRER_POLICY = "strict-origin"
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_BYTES
MAX_UPLOAD = 256 * 2**20
CLIENT_TIMEOUT: int = env.int("SLAMOPOLIS_CLIENT_TIMEOUT", 30)  # seconds for which a client may stall
RATE_LIMIT: int = env.int("SLAMOPOLIS_RATE_LIMIT", 60_000)  # requests a minute from one address
BACKUP_SHARE: float = env.float("SLAMOPOLIS_BACKUP_SHARE", 5)  # per cent of the disk
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

AUTH_USER_MODEL = "leagues.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# Counted for the pair, so that one person cannot lock out everyone who shares a venue's router.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = "games.people.throttling.failure_limit"
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_USERNAME_CALLABLE = "games.people.throttling.attempted_name"
AXES_CLIENT_IP_CALLABLE = "games.access.network.client_address"
AXES_LOCKOUT_TEMPLATE = "people/locked_out.html"
# Axes stores the other fields of a failed form. `next` may hold an invitation's secret.
AXES_SENSITIVE_PARAMETERS = ["username", "next", "email", "new_password1", "new_password2", "csrfmiddlewaretoken"]

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    if not SITE_URL:
        raise ImproperlyConfigured("EMAIL_URL needs SLAMOPOLIS_URL, the address that links in mail lead to.")
    vars().update(env.email_url())
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", f"slamopolis@{urlsplit(SITE_URL).hostname}")

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"
FORMAT_MODULE_PATH = "slamopolis.formats"

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "games.api.endpoints.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Slamopolis",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": ["games.api.schema.add_shapes"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"no_secrets": {"()": "slamopolis.logs.HideSecrets"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["no_secrets"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}

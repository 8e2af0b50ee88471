from django.conf import settings
from django.utils.module_loading import import_string


def wake_workers(queue: str) -> str:
    """Ask a Celery worker to look for steps. Return what went wrong, if anything."""
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        import_string(settings.CELERY_APP).send_task("drain", queue=queue)
    except (OperationalError, RedisError):
        return "The workers cannot reach Redis. Jobs go on when it is back."
    return ""

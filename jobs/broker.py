from django.conf import settings
from django.utils.module_loading import import_string


def wake_workers(queue: str, count: int = 1) -> str:
    """Ask Celery workers to look for steps. Return what went wrong, if anything."""
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        for _ in range(count):
            import_string(settings.CELERY_APP).send_task("drain", queue=queue)
    except (OperationalError, RedisError):
        return "The workers cannot reach Redis. Jobs go on when it is back."
    return ""

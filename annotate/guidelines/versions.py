from annotate.models import Guideline


def current_guideline(task: int, flavour: str) -> Guideline:
    newest = Guideline.objects.filter(task=task, flavour=flavour).order_by("-version").first()
    return newest or Guideline.objects.get_or_create(task=task, flavour=flavour, version=1)[0]

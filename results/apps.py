from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "results"

    def ready(self) -> None:
        from annotate.supplement import supply
        from results.supplement import ResultsSupplement

        supply(ResultsSupplement())

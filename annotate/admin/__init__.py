import annotate.admin.studies
import annotate.guidelines.admin  # noqa: F401
from annotate.models import Study
from corpus.models import Dataset
from corpus.pages import DatasetStage, dataset_stages


@dataset_stages.append
def _dataset_stage(dataset: Dataset) -> DatasetStage:
    studies = list(Study.objects.filter(dataset=dataset).order_by("pk"))
    return DatasetStage("Study", "admin/annotate/stage.html", studies, bool(studies))

from common.exports import Table
from corpus.models import Dataset
from summaries.models import Summary, listed_systems


def summary_table(dataset: Dataset) -> Table:
    summaries = Summary.objects.filter(system__in=listed_systems().filter(dataset=dataset))
    summaries = summaries.order_by("topic_id", "system_id", "number")
    rows = summaries.values_list("topic__name", "system__name", "number", "text", "system__method")
    return Table(["topic", "system", "summary", "text", "method"], rows.iterator(500))

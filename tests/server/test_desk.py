from tests.corpus.factories import make_dataset
from tests.summaries.factories import summarize, topic


def test_a_step_is_ticked_only_once_it_has_made_something(desk):
    def ticks():
        pages = desk.get("/admin/"), desk.get(dataset.get_absolute_url())
        return [[stage.title for stage in page.context["stages"] if stage.done] for page in pages]

    dataset = make_dataset("floods", [topic("Arden") | {"summaries": []}])
    job, _ = summarize(dataset, "extractive", name="tiny", budget=1)
    dataset.runs.create(name="never-ran", method="fused")
    assert job.state == "failed" and ticks() == [["Documents"], []]
    summarize(dataset, "extractive")
    assert ticks() == [["Documents", "Summaries"], ["Summarize"]]

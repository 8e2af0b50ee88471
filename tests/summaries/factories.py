from summaries.actions import SystemOptions, start_summaries
from tests.support.jobs import run_jobs

TOWNS = ("Arden", "Brill", "Corve", "Dunlow", "Elmet", "Farley", "Garth", "Holme")


def topic(town):
    """An invented flood, told twice."""
    first = (
        f"The dam above {town} failed on Monday night. Rescue boats reached the lower streets by dawn. "
        "A baker lost all of his flour to the water."
    )
    second = f"Engineers say the dam above {town} failed without warning. Schools will stay shut for a week."
    return {
        "topic": town,
        "documents": [{"id": "a", "text": first}, {"id": "b", "text": second}],
        "summaries": [{"system": "human", "text": f"The dam above {town} failed. Boats came by dawn."}],
    }


def start(dataset, method, budget="", allow_folder=False, **options):
    options = SystemOptions(method=method, budget=str(budget), **options)
    return start_summaries(dataset, options, allow_folder=allow_folder)


def summarize(dataset, method, **options):
    """Run the job to its end, and return it with its system."""
    job = start(dataset, method, **options)
    run_jobs()
    job.refresh_from_db()
    return job, dataset.systems.get(name=options.get("name", method))

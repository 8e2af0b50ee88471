import annotate.admin.studies
import annotate.guidelines.admin  # noqa: F401

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import QuerySet

from accounts.models import User
from annotate.assigning import DEFAULT_OVERLAP, find_people
from annotate.guidelines.versions import current_guideline
from annotate.labels import Task
from annotate.models import Guideline, Study
from annotate.models.guidelines import Flavour
from annotate.sampling import DEFAULT_SAMPLE
from annotate.studies import MAX_CHECK_ITEMS, OPTIONS
from common.exports import CONTENT_TYPES
from wherefrom.text.names import NAME_LENGTH

FILE_HELP = "CSV, TSV, .xlsx or JSON Lines."


def switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def due_field(help_text: str = "Optional. It is a reminder: answers count after it too.") -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label="Due date", help_text=help_text, required=False, widget=widget)


class JudgingOptions(forms.Form):
    practice = switch(
        "Start with a practice round", "Worked examples with explanations. It stays out of results."
    )
    pass_mark = forms.IntegerField(
        label="Practice pass mark, in percent", min_value=0, max_value=100, initial=80, required=False
    )
    check_items = forms.IntegerField(
        label="Hidden check items for each person",
        help_text="Easy items, mixed into new batches to measure attention. They stay out of results.",
        min_value=0,
        max_value=MAX_CHECK_ITEMS,
        initial=0,
        required=False,
    )
    highlight = switch(
        "Highlight shared words and differing numbers", "It speeds reading, but can sway judgments."
    )


class OptionsForm(JudgingOptions):
    guideline = forms.ModelChoiceField[Guideline](
        None,
        label="Guidelines",
        empty_label=None,
        help_text="Each judgment records the version that it followed.",
    )

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        self.initial = {name: getattr(study, name) for name in (*OPTIONS, "guideline")}
        for flavour in Flavour.values:
            current_guideline(study.task, flavour)
        field: Any = self.fields["guideline"]
        field.queryset = Guideline.objects.filter(task=study.task).order_by("flavour", "-version")


class NewStudyForm(JudgingOptions):
    name = forms.CharField(max_length=NAME_LENGTH, help_text="Analysts see it, so let it name no method.")
    task = forms.TypedChoiceField(choices=Task, coerce=int, initial=Task.TWO, widget=forms.RadioSelect)
    flavour = forms.ChoiceField(
        label="Guidelines", choices=[("", "Those that suit the data"), *Flavour.choices], required=False
    )
    seed = forms.IntegerField(
        initial=0, required=False, help_text="The same seed gives the same sample and order."
    )
    # The other fields are folded away.
    main: tuple[str, ...]

    @property
    def changed_more(self) -> bool:
        return self.is_bound and bool({*self.changed_data, *self.errors} - {*self.main, NON_FIELD_ERRORS})


class CreateForm(NewStudyForm):
    arms = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        help_text="A system's summaries with one run's citations. Analysts never see which is which.",
        error_messages={"required": "Choose at least one arm."},
    )
    sample = forms.IntegerField(
        label="Sentences for each arm",
        min_value=1,
        initial=DEFAULT_SAMPLE,
        help_text="Spread over topics. You can add more later.",
    )
    cited_only = switch(
        "Show only the sentences marked as cited",
        "Otherwise Task 2 shows the top three in every arm, so that arms look alike.",
    )
    main = ("name", "task", "arms", "sample")
    field_order = [*main, "flavour", "cited_only"]

    def __init__(self, name: str, arms: list[str], *args: Any) -> None:
        super().__init__(*args)
        self.initial = {"name": name, "arms": arms}
        field: Any = self.fields["arms"]
        field.choices = [(arm, arm) for arm in arms]


class ImportForm(NewStudyForm):
    file = forms.FileField(help_text=FILE_HELP)
    flavour = forms.ChoiceField(label="Guidelines", choices=Flavour, initial=Flavour.NEWS, required=False)
    main = ("file", "name", "task")
    field_order = [*main, "flavour"]


class MoreForm(forms.Form):
    sample = forms.IntegerField(label="More sentences for each arm", min_value=1, initial=10)


class MoreFromFileForm(forms.Form):
    file = forms.FileField(help_text=f"{FILE_HELP} Items that the study already has are not added again.")


class PeopleBoxes(forms.CheckboxSelectMultiple):
    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-group"] = value.instance.group
        return option


class PeopleField(forms.ModelMultipleChoiceField):
    widget = PeopleBoxes

    def label_from_instance(self, person: Any) -> str:
        notes = ", ".join(filter(None, [person.group, person.is_coordinator and "coordinator"]))
        return f"{person} ({notes})" if notes else str(person)


class PeopleForm(forms.Form):
    groups = forms.MultipleChoiceField(
        label="Whole groups", required=False, widget=forms.CheckboxSelectMultiple
    )
    people = PeopleField(None, required=False, to_field_name="username")

    def offer(self, people: QuerySet[User], groups: Iterable[str] = ()) -> None:
        fields: Any = self.fields
        fields["people"].queryset = people.order_by("role", "group", "username")
        fields["groups"].choices = [(group, group) for group in sorted(set(groups)) if group]
        if not fields["groups"].choices:
            del fields["groups"]

    def offer_everyone(self) -> None:
        active = User.objects.filter(is_active=True)
        self.offer(active, active.values_list("group", flat=True))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        return data | {"people": [*data.get("people", ()), *find_people(groups=data.get("groups", ()))]}


class AssignForm(PeopleForm):
    overlap = forms.IntegerField(
        label="People for each item",
        min_value=1,
        initial=DEFAULT_OVERLAP,
        help_text="Counted among those chosen here. Assign analysts, then experts, to have both.",
    )
    items = forms.IntegerField(
        label="Number of items", min_value=1, required=False, help_text="Leave empty for all."
    )
    due = due_field()

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.offer_everyone()


class MoveForm(PeopleForm):
    person = forms.ModelChoiceField[User](
        None, label="Take unfinished work from", empty_label="Choose a person", to_field_name="username"
    )
    field_order = ["person", "people"]

    def __init__(self, busy: list[int], *args: Any) -> None:
        super().__init__(*args)
        self.offer_everyone()
        fields: Any = self.fields
        fields["person"].queryset = User.objects.filter(pk__in=busy)
        fields["people"].label = "Give it to"
        if "groups" in fields:
            fields["groups"].label = "Or to whole groups"
        fields[
            "people"
        ].help_text = "Choose nobody to withdraw the work. Those items then get one judgment fewer."


class DueForm(PeopleForm):
    due = due_field("Leave empty to clear it.")
    field_order = ["due"]

    def __init__(self, busy: list[int], *args: Any) -> None:
        super().__init__(*args)
        self.offer(User.objects.filter(pk__in=busy))
        self.fields["people"].help_text = "Choose nobody to set it for everyone."


class ExportForm(forms.Form):
    rows = forms.ChoiceField(
        choices={
            "judgments": "Judgments that count",
            "history": "Every answer, even superseded or late",
            "items": "Items alone",
        },
        required=False,
    )
    format = forms.ChoiceField(
        choices=dict(zip(CONTENT_TYPES, ("CSV", "JSON Lines"), strict=True)), required=False
    )
    pseudonyms = switch("Replace names with pseudonyms")
    raw = switch(
        "Raw text, to import again", "Otherwise text that a spreadsheet would run as a formula is escaped."
    )

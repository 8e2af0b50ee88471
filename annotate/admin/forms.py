from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import QuerySet

from accounts.models import User
from annotate.guidelines.versions import current_guideline
from annotate.labels import Task
from annotate.models import Guideline, Study
from annotate.models.guidelines import Flavour
from annotate.options import MAX_COUNT, SETTINGS, JudgingOptions, SampleOptions, StudyOptions, TeamOptions
from annotate.teams import Lineup, find_people
from common.exports import CONTENT_TYPES
from common.options import form_of
from wherefrom.stats.planning import LEAN
from wherefrom.text.names import NAME_LENGTH


def switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def due_field(help_text: str = "Optional. It is a reminder: answers count after it too.") -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label="Due date", help_text=help_text, required=False, widget=widget)


class OptionsForm(form_of(JudgingOptions, *SETTINGS)):  # type: ignore[misc]
    guideline = forms.ModelChoiceField[Guideline](
        None,
        label="Guidelines",
        empty_label=None,
        help_text="Each judgment records the version that it followed.",
    )

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        self.initial = {name: getattr(study, name) for name in (*SETTINGS, "guideline")}
        for flavour in Flavour.values:
            current_guideline(study.task, flavour)
        field: Any = self.fields["guideline"]
        field.queryset = Guideline.objects.filter(task=study.task).order_by("flavour", "-version")


class NewStudyForm(form_of(StudyOptions, "name", "task", "flavour", *SETTINGS, "seed")):  # type: ignore[misc]
    # The other fields are folded away.
    main: tuple[str, ...]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["task"].initial, self.fields["task"].help_text = Task.TWO, ""
        self.fields["flavour"].choices = [("", "Those that suit the data"), *Flavour.choices]

    @property
    def changed_more(self) -> bool:
        return self.is_bound and bool({*self.changed_data, *self.errors} - {*self.main, NON_FIELD_ERRORS})


class CreateForm(NewStudyForm, form_of(SampleOptions)):  # type: ignore[misc]
    budget = forms.IntegerField(
        label="Or the judgments that you can afford", min_value=1, max_value=MAX_COUNT, required=False
    )
    lean = switch(
        "One judge an item, and a second for a fifth", "Otherwise three. You confirm it when you assign."
    )
    main = ("name", "task", "arms", "gap", "budget", "sample", "lean")
    field_order = [*main, "flavour", "cited_only"]

    def __init__(self, name: str, arms: list[str], *args: Any) -> None:
        super().__init__(*args)
        self.initial = {"name": name, "arms": arms}
        self.fields["arms"] = forms.MultipleChoiceField(
            choices=[(arm, arm) for arm in arms],
            widget=forms.CheckboxSelectMultiple,
            help_text=self.fields["arms"].help_text,
            error_messages={"required": "Choose at least one arm."},
        )
        # A tick box has no way to leave the choice open.
        declared = self.fields["cited_only"]
        self.fields["cited_only"] = forms.TypedChoiceField(
            choices={
                "": "Whichever keeps the arms alike",
                "on": "Only the cited ones",
                "off": "The top three",
            },
            coerce="on".__eq__,
            label=declared.label,
            help_text=declared.help_text,
            required=False,
        )


class ImportForm(NewStudyForm):
    main = ("name", "task")
    field_order = [*main, "flavour"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["flavour"].choices, self.fields["flavour"].initial = Flavour.choices, Flavour.NEWS


class MoreForm(forms.Form):
    sample = forms.IntegerField(label="More sentences for each arm", min_value=1, initial=10)


class PeopleField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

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
        active = User.objects.colleagues().filter(is_active=True)
        self.offer(active, active.values_list("group", flat=True))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        return data | {"people": [*data.get("people", ()), *find_people(groups=data.get("groups", ()))]}


class AssignForm(PeopleForm, form_of(TeamOptions)):  # type: ignore[misc]
    due = due_field()

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        self.offer_everyone()
        if study.lean and not study.teams.exists():
            self.initial = LEAN._asdict()


class TopUpForm(forms.Form):
    due = due_field()


class TeamForm(form_of(TeamOptions, "overlap", "extra", "items")):  # type: ignore[misc]
    name = forms.CharField(max_length=NAME_LENGTH, help_text="Analysts never see it.")
    members = PeopleField(None, required=False, to_field_name="username")
    stand_ins = PeopleField(
        None,
        label="Stand-ins",
        help_text="They get new items only where the members are too few.",
        required=False,
        to_field_name="username",
    )
    field_order = ["name", "members", "overlap", "extra", "items"]

    def __init__(self, lineup: Lineup, *args: Any) -> None:
        super().__init__(*args)
        self.initial = {
            "name": lineup.team.name,
            "overlap": lineup.team.overlap,
            "extra": lineup.team.extra,
            "items": lineup.team.item_limit,
        }
        self.fields["overlap"].required = True
        self.fields["extra"].required = False
        for part in ("members", "stand_ins"):
            self.fields[part].queryset = (
                User.objects.colleagues().filter(is_active=True).order_by("role", "group", "username")
            )
            self.initial[part] = [person.username for person in getattr(lineup, part)]


class MoveForm(PeopleForm):
    person = forms.ModelChoiceField[User](
        None, label="Take unfinished work from", empty_label="Choose a person", to_field_name="username"
    )
    field_order = ["person", "people"]

    def __init__(self, busy: list[int], *args: Any) -> None:
        super().__init__(*args)
        self.offer_everyone()
        fields: Any = self.fields
        fields["person"].queryset = User.objects.colleagues().filter(pk__in=busy)
        fields["people"].label = "Give it to"
        if "groups" in fields:
            fields["groups"].label = "Or to whole groups"
        fields[
            "people"
        ].help_text = "Choose nobody to withdraw the work. A top-up then gives it to the rest of the team."


class DueForm(PeopleForm):
    due = due_field("Leave empty to clear it.")
    field_order = ["due"]

    def __init__(self, busy: list[int], *args: Any) -> None:
        super().__init__(*args)
        self.offer(User.objects.colleagues().filter(pk__in=busy))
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
        "Raw text, for a script", "Otherwise text that a spreadsheet would run as a formula is escaped."
    )

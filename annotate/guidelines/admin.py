from django.contrib import admin

from annotate.models import Guideline
from common.admin import DeskAdmin


@admin.register(Guideline)
class GuidelineAdmin(DeskAdmin):
    list_display = ["__str__"]

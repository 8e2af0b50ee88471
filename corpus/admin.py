from django.contrib import admin

from common.admin import DeskAdmin
from corpus.models import Dataset


@admin.register(Dataset)
class DatasetAdmin(DeskAdmin):
    list_display = ["name", "created_at"]

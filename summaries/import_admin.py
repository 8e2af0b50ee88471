from django.http import HttpRequest, HttpResponse

from common.admin import admin_page


def upload(request: HttpRequest) -> HttpResponse:
    return admin_page(request, "admin/desk_page.html", "Upload documents")

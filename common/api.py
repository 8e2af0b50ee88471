"""What every part of the REST API shares."""

import json
from typing import Any

from django.db.models import ProtectedError
from django.http import StreamingHttpResponse
from rest_framework import exceptions, pagination, parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from common.exports import CONTENT_TYPES, Table, download
from wherefrom.errors import Refusal
from wherefrom.options import Option


class Pages(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class StorableJSONParser(parsers.JSONParser):
    """JSON can spell half a character, or 1e999, which can be neither stored nor quoted in a reply."""

    def parse(self, *args: Any, **options: Any) -> Any:
        data = super().parse(*args, **options)
        try:
            json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except ValueError as error:
            raise exceptions.ParseError("The JSON holds half a character or an infinite number.") from error
        return data


class ExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="csv")
    raw = serializers.BooleanField(default=False, help_text="Leave formula-like text unescaped.")


def validated(serializer: serializers.BaseSerializer) -> Any:
    """What was sent, or else an answer of 400."""
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def table_download(request: Request, table: Table, name: str) -> StreamingHttpResponse:
    """In the form that the query asks for, which `ExportSerializer` describes."""
    chosen = validated(ExportSerializer(data=request.query_params))
    return download(table, name, chosen["format"], raw=chosen["raw"])


def explain_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        error = exceptions.ParseError(str(error))
    elif isinstance(error, ProtectedError):
        error = exceptions.ParseError("Other work depends on this, so it cannot be deleted.")
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError("The request is nested too deeply.")
    return views.exception_handler(error, context)


class Switch(serializers.BooleanField):
    """Left out of a form, it is left as it is rather than turned off."""

    default_empty_html: Any = serializers.empty


def option_field(option: Option) -> serializers.Field:
    about: dict[str, Any] = {"help_text": option.help or option.label, "required": option.required}
    if option.choices:
        return serializers.ChoiceField(list(option.choices), **about)
    if option.kind is bool:
        return Switch(**about)
    if option.kind is int:
        about |= {"min_value": option.least, "max_value": option.most}
        return serializers.IntegerField(**about, allow_null=option.default is None)
    if option.kind is tuple:
        return serializers.ListField(child=serializers.CharField(), max_length=option.most, **about)
    return serializers.CharField(max_length=option.most, allow_blank=not option.required, **about)

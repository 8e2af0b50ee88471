from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import actions
from accounts.models import User
from accounts.views import invitation_url


class PersonSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="username", read_only=True)

    class Meta:
        model = User
        fields = ["name", "role", "group", "is_active"]


class NewPersonSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="username")
    password = serializers.CharField(write_only=True, required=False, trim_whitespace=False)

    class Meta:
        model = User
        fields = ["name", "role", "group", "password"]


class InvitationSerializer(serializers.Serializer):
    url = serializers.URLField()


class PeopleViewSet(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet):
    queryset = User.objects.colleagues()
    lookup_field = "username"
    lookup_value_regex = "[^/]+"

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return NewPersonSerializer if self.action == "create" else PersonSerializer

    def perform_create(self, serializer: Any) -> None:
        details = dict(serializer.validated_data)
        serializer.instance = actions.add_user(details.pop("username"), **details)

    def perform_update(self, serializer: Any) -> None:
        user = serializer.instance
        current = {"role": user.role, "group": user.group, "is_active": user.is_active}
        actions.change_user(user, **current | serializer.validated_data)

    @extend_schema(request=None, responses=InvitationSerializer)
    @action(detail=True, methods=["post"])
    def invitation(self, request: Request, username: str) -> Response:
        """Make a single-use link with which this person chooses a password or links single sign-on."""
        return Response({"url": invitation_url(request, self.get_object())})


router = routers.SimpleRouter()
router.register("users", PeopleViewSet)
urlpatterns = router.urls

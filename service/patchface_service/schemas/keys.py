"""API keys."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from patchface_service.schemas.galleries import GALLERY_NAME, RequestBody

KeyScope = Literal["identify", "enroll", "admin"]


class KeyRequest(RequestBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "me", "scopes": ["admin"]}]})

    name: str = Field(
        max_length=256,
        pattern=r"^[^\x00-\x1f\x7f]+$",
        description="What it is for",
        examples=["front door"],
    )
    scopes: list[KeyScope] = Field(min_length=1, description="admin includes the others")
    gallery: str | None = Field(
        default=None, pattern=GALLERY_NAME, description="The only gallery that it works on"
    )


class ApiKey(BaseModel):
    id: str
    name: str
    scopes: list[KeyScope]
    gallery: str | None
    created_at: datetime


class NewKey(ApiKey):
    key: str = Field(description="Shown only this once")


class OwnKey(BaseModel):
    key: ApiKey | None = Field(description="Null while the service needs no keys")


class KeyList(BaseModel):
    keys: list[ApiKey]

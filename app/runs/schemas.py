"""The requests and replies of the run routes."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import (
    AliasChoices,
    BaseModel,
    Field,
    PlainSerializer,
    PositiveFloat,
    PositiveInt,
    StrictBool,
    WithJsonSchema,
)

from app.runs.records import PendingApproval, RunError, Status
from graphs.core.scope import Json

UtcTime = Annotated[
    datetime,
    PlainSerializer(lambda time: time.replace(tzinfo=UTC).isoformat()),  # SQLite keeps no zone.
    WithJsonSchema({"type": "string", "format": "date-time"}),
]


class AskedLimits(BaseModel, extra="forbid", allow_inf_nan=False):
    seconds: PositiveFloat | None = None
    steps: PositiveInt | None = None
    tokens: PositiveInt | None = None


class NewRun(BaseModel, extra="forbid"):
    agent: str = Field(max_length=200, description="A name from the catalog.")
    input: Json = {}
    limits: AskedLimits = AskedLimits()


class Verdict(BaseModel):
    approved: StrictBool = Field(validation_alias=AliasChoices("approved", "approve"))
    id: str | None = Field(None, description="The approval's id, to be sure of answering the one that you saw.")


class ListedRun(BaseModel, from_attributes=True):
    id: str
    agent: str
    status: Status
    error: RunError | None
    approval: PendingApproval | None
    created_at: UtcTime
    finished_at: UtcTime | None


class RunReply(ListedRun):
    output: Json | None


class RunPage(BaseModel):
    data: list[ListedRun]
    next: str | None = Field(description="Give it as `after`, for the next page.")


class Artifact(BaseModel):
    name: str
    bytes: int


class ArtifactList(BaseModel):
    data: list[Artifact]

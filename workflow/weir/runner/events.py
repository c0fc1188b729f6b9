"""The events that a party prints. Nothing in them is trusted before it has passed this schema."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

Phase = Literal["setup", "offline", "online"]
# Sums over a thousand parties must still fit the 64-bit columns of a table.
Count = Annotated[int, Field(ge=0, lt=2**53)]
Seconds = Annotated[float, Field(ge=0, lt=2**53, allow_inf_nan=False)]
Decimal = Annotated[str, Field(pattern=r"^[0-9]{1,4000}$")]


class Figures(BaseModel):
    seconds: Seconds
    cpu_seconds: Seconds | None = None
    bytes: Count | None = None


class Started(BaseModel):
    event: Literal["phase"]
    phase: Phase


class Result(BaseModel):
    event: Literal["result"]
    produced: Count
    phases: dict[Phase, Figures] = Field(min_length=1)
    rounds: Count | None = None
    peak_rss_bytes: Count | None = None
    modulus: Decimal | None = None
    mac_modulus: Decimal | None = None
    outputs: list[str] = Field(default_factory=list)
    security_bits: Count | None = None
    statistical_bits: Count | None = None
    library_work: list[str] = Field(default_factory=list)
    parameters: dict[str, Any] = Field(default_factory=dict)
    libraries: dict[str, Any] = Field(default_factory=dict)


class Unsupported(BaseModel):
    event: Literal["unsupported"]
    reason: str


class Error(BaseModel):
    event: Literal["error"]
    reason: str
    blame: Count | None = None
    symptom: Literal["timeout", "disconnect"] | None = None


Event = Started | Result | Unsupported | Error
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


def parse_event(line: bytes) -> Event:
    """Raises ValueError, whose message does not quote the line: it might hold a secret."""
    try:
        return _EVENT.validate_json(line)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        if not problem["loc"]:
            raise ValueError("printed a line that is not an event") from None
        event, *path = map(str, problem["loc"])
        raise ValueError(
            f"printed a bad '{event}' event: {'.'.join(path)}: {problem['msg']}"
        ) from None

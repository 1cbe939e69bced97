"""The JSON Schema of a scenario file, for editors."""

from typing import Any

from cipherwatt.scenario.settings import Settings

EXTENDS = (
    "The scenario starts from the scenario file at this path, and its own keys override that "
    "file's. Maps are merged, lists are replaced, and `null` removes an inherited key."
)


def json_schema() -> dict[str, Any]:
    schema = Settings.model_json_schema()
    schema["title"] = "cipherwatt scenario"
    schema["properties"]["extends"] = {"type": "string", "description": EXTENDS}
    # A file may leave a required key to the file that it extends, so only a whole one is held
    # to `battery`.
    schema["if"] = {"not": {"required": ["extends"]}}
    schema["then"] = {"required": schema.pop("required")}
    for section in (schema, *schema["$defs"].values()):
        section.pop("required", None)
        for name, entry in section["properties"].items():
            section["properties"][name] = _nullable(entry)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _nullable(entry: dict[str, Any]) -> dict[str, Any]:
    """Any key may be null, which drops an inherited value."""
    notes: dict[str, Any] = {
        name: entry.pop(name) for name in ("description", "default") if name in entry
    }
    entry.pop("title", None)
    if isinstance(named := entry.get("additionalProperties"), dict) and "$ref" in named:
        entry["additionalProperties"] = _nullable(named)
    options = [option for option in entry.get("anyOf", [entry]) if option != {"type": "null"}]
    return {"anyOf": [*options, {"type": "null"}], **notes}

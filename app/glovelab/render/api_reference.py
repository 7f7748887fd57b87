"""The OpenAPI schema, rearranged for the API reference page."""

import json
from dataclasses import dataclass
from typing import Any

Schema = dict[str, Any]

_BOUND_PHRASES = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "maxLength": "at most {} characters",
}


@dataclass(frozen=True)
class TypeDoc:
    """A type described in words. `shapes` holds the names of the schemas that the words mention."""

    words: str
    shapes: tuple[str, ...] = ()


@dataclass(frozen=True)
class FieldDoc:
    """One entry of the reference: a parameter, a schema's field, a request body or a response."""

    name: str
    kind: TypeDoc
    default: str
    description: str


@dataclass(frozen=True)
class Operation:
    """One HTTP method on one path. With `takes_common`, `parameters` omits the common ones."""

    method: str
    path: str
    summary: str
    description: str
    parameters: list[FieldDoc]
    takes_common: bool
    bodies: list[FieldDoc]
    replies: list[FieldDoc]

    @property
    def anchor(self) -> str:
        """The operation's HTML id, such as "post-api-jobs"."""
        return f"{self.method.lower()}{self.path}".translate(str.maketrans("/", "-", "{}"))

    @property
    def can_be_opened(self) -> bool:
        """Whether a bare link can call it: a GET with no required parameter of its own."""
        return self.method == "GET" and all(entry.default != "required" for entry in self.parameters)


@dataclass(frozen=True)
class SchemaDoc:
    """A named schema of a request body or a response."""

    name: str
    description: str
    fields: list[FieldDoc]


@dataclass(frozen=True)
class ApiReference:
    """The contents of the reference page. `groups` holds the operations by tag, largest group first."""

    common: list[FieldDoc]
    """The parameters that most GET routes share, which the page lists only once."""
    groups: dict[str, list[Operation]]
    shapes: list[SchemaDoc]


def build_reference(schema: Schema) -> ApiReference:
    """Return the contents of the reference page for an OpenAPI document."""
    routes = [(path, *pair) for path, methods in schema["paths"].items() for pair in methods.items()]
    parameter_lists = [
        [_parameter_doc(parameter) for parameter in spec.get("parameters", [])] for _, _, spec in routes
    ]
    get_count = sum(method == "get" for _, method, _ in routes)
    distinct = dict.fromkeys(entry for entries in parameter_lists for entry in entries)
    common = [
        entry for entry in distinct if 2 * sum(entry in entries for entries in parameter_lists) > get_count
    ]
    groups: dict[str, list[Operation]] = {}
    for (path, method, spec), entries in zip(routes, parameter_lists, strict=True):
        takes_common = bool(common) and {entry.name for entry in common} <= {entry.name for entry in entries}
        operation = Operation(
            method.upper(),
            path,
            spec.get("summary", ""),
            spec.get("description", ""),
            [entry for entry in entries if not (takes_common and entry in common)],
            takes_common,
            [
                FieldDoc(media, body, "", "")
                for media, body in _content_types(spec.get("requestBody", {})).items()
            ],
            [_reply_doc(status, reply) for status, reply in spec["responses"].items()],
        )
        groups.setdefault(spec.get("tags", ["other"])[0], []).append(operation)
    schemas = schema.get("components", {}).get("schemas", {})
    groups = dict(sorted(groups.items(), key=lambda group: -len(group[1])))
    return ApiReference(
        common, groups, [_schema_doc(name, definition) for name, definition in schemas.items()]
    )


def describe_type(schema: Schema) -> TypeDoc:
    """Describe a JSON schema's type in words.

    {"type": "integer", "minimum": 1} gives "integer, at least 1".
    """
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return TypeDoc(name, (name,))
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _join_types("{}", " or ", options)
    if "enum" in schema or "const" in schema:
        return TypeDoc(" or ".join(map(json.dumps, schema.get("enum") or [schema["const"]])))
    if "prefixItems" in schema:
        return _join_types("[{}]", ", ", schema["prefixItems"])
    if "items" in schema:
        return _join_types("list of {}", "", [schema["items"]])
    if isinstance(schema.get("additionalProperties"), dict):
        return _join_types("names to {}", "", [schema["additionalProperties"]])
    if "properties" in schema:
        return TypeDoc(f"object with {', '.join(schema['properties'])}")
    bounds = [
        phrase.format(f"{schema[key]:,.12g}") for key, phrase in _BOUND_PHRASES.items() if key in schema
    ]
    return TypeDoc(", ".join([schema.get("type", "anything"), *bounds]))


def _join_types(template: str, separator: str, schemas: list[Schema]) -> TypeDoc:
    """Describe each schema, join the descriptions with `separator`, and put them into `template`."""
    types = [describe_type(schema) for schema in schemas]
    words = template.format(separator.join(each.words for each in types))
    return TypeDoc(words, tuple(shape for each in types for shape in each.shapes))


def _field_doc(name: str, schema: Schema, required: bool, description: str = "") -> FieldDoc:
    default = "" if schema.get("default") is None else json.dumps(schema["default"], ensure_ascii=False)
    description = description or schema.get("description", "")
    return FieldDoc(name, describe_type(schema), "required" if required else default, description)


def _parameter_doc(spec: Schema) -> FieldDoc:
    return _field_doc(
        spec["name"], spec.get("schema", {}), spec.get("required", False), spec.get("description", "")
    )


def _content_types(spec: Schema) -> dict[str, TypeDoc]:
    """Return the type of a request's or a response's body, by media type."""
    return {
        media: describe_type(content.get("schema", {})) for media, content in spec.get("content", {}).items()
    }


def _reply_doc(status: str, spec: Schema) -> FieldDoc:
    contents = _content_types(spec)
    return FieldDoc(
        status, contents.get("application/json", TypeDoc(", ".join(contents))), "", spec["description"]
    )


def _schema_doc(name: str, schema: Schema) -> SchemaDoc:
    fields = [_field_doc(field, spec, False) for field, spec in schema.get("properties", {}).items()]
    return SchemaDoc(name, schema.get("description", "" if fields else describe_type(schema).words), fields)

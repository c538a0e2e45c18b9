"""Serves tools and prompts over stdio."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, JsonValue, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from health_assets import __version__
from health_assets.mcp import cutting
from sources.errors import HaiError, InputError

_MAX_ERROR_CHARS = 1200
_MAX_NOTES_CHARS = 4000


@dataclass(frozen=True)
class Result:
    """`notes` are warnings that go beside the data."""

    data: dict[str, JsonValue]
    notes: Sequence[str] = ()
    failed: bool = False


@dataclass(frozen=True)
class Tool:
    """`call` takes an instance of `arguments`. The text of a `HaiError` reaches the client."""

    name: str
    description: str
    arguments: type[BaseModel]
    call: Callable[[Any], Result]
    read_only: bool
    idempotent: bool
    destructive: bool = False
    open_world: bool = False
    output: type[BaseModel] | None = None


@dataclass(frozen=True)
class Prompt:
    name: str
    description: str
    text: str


class _Brief(GenerateJsonSchema):
    """Leaves out what tells a model nothing, since a client sends the list with each request.

    An argument that may be left out is still accepted as null.
    """

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        is_plain = schema.get("default") is None or schema.get("default") is False
        return self.generate_inner(schema["schema"]) if is_plain else super().default_schema(schema)


def serve(tools: Sequence[Tool], instructions: str, prompts: Sequence[Prompt] = ()) -> None:
    """Until the client hangs up. Meanwhile the transport keeps stray output off the wire."""
    by_name = {tool.name: tool for tool in tools}
    # Calls run off the event loop, which must go on answering pings, and one at a time.
    turn = anyio.CapacityLimiter(1)

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools])

    async def call_tool(
        _: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if (tool := by_name.get(params.name)) is None:
            raise _unknown("tool", params.name)
        return await anyio.to_thread.run_sync(_call, tool, params.arguments or {}, limiter=turn)

    async def list_prompts(_: ServerRequestContext[Any], __: object) -> types.ListPromptsResult:
        listed = [types.Prompt(name=each.name, description=each.description) for each in prompts]
        return types.ListPromptsResult(prompts=listed)

    async def get_prompt(
        _: ServerRequestContext[Any], params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        return _prompt(prompts, params.name)

    async def run() -> None:
        server = Server(
            "health-assets",
            version=__version__,
            instructions=instructions,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
            on_list_prompts=list_prompts if prompts else None,
            on_get_prompt=get_prompt if prompts else None,
        )
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(run)


def _unknown(what: str, name: str) -> MCPError:
    """The specification makes this an error of the protocol, and not a tool's result."""
    return MCPError(types.INVALID_PARAMS, f"Unknown {what}: {name:.80}. List the {what}s.")


def _prompt(prompts: Sequence[Prompt], name: str) -> types.GetPromptResult:
    if (found := next((each for each in prompts if each.name == name), None)) is None:
        raise _unknown("prompt", name)
    message = types.PromptMessage(role="user", content=types.TextContent(text=found.text))
    return types.GetPromptResult(description=found.description, messages=[message])


def _described(tool: Tool) -> types.Tool:
    arguments = tool.arguments.model_json_schema(schema_generator=_Brief)
    output = tool.output.model_json_schema(mode="serialization") if tool.output else None
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema={
            k: v for k, v in arguments.items() if k in ("type", "properties", "required")
        },
        output_schema=output,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only,
            destructive_hint=tool.destructive,
            idempotent_hint=tool.idempotent,
            open_world_hint=tool.open_world,
        ),
    )


def _call(tool: Tool, given: dict[str, JsonValue]) -> types.CallToolResult:
    try:
        result = tool.call(_validated(tool, given))
    except HaiError as error:
        return _error(str(error))
    except Exception as error:
        # The library would send the exception's text, which may quote data.
        return _error(f"Internal error ({type(error).__name__}). The user can run `hai doctor`.")
    notes = list(result.notes)
    if cutting.size(notes) > _MAX_NOTES_CHARS:
        notes = [_short("\n".join(notes))]
    names = [field.alias or name for name, field in tool.arguments.model_fields.items()]
    data = cutting.cut(result.data, names, cutting.MAX_REPLY_BYTES - cutting.size(notes))
    texts = [json.dumps(data, ensure_ascii=False), *notes]
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text) for text in texts],
        structured_content=data,
        is_error=result.failed,
    )


def _validated(tool: Tool, given: dict[str, JsonValue]) -> BaseModel:
    # As JSON, so that a date may be text while "yes" and 1 are still no booleans.
    try:
        return tool.arguments.model_validate_json(json.dumps(given), strict=True)
    except ValidationError as error:
        problems = (
            f"{detail['loc'][0] if detail['loc'] else 'arguments'}: "
            f"{detail['msg'].removeprefix('Value error, ')}."
            for detail in error.errors()
        )
        raise InputError(" ".join(dict.fromkeys(problems))) from None


def _error(message: str) -> types.CallToolResult:
    text = _short(message)
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=True)


def _short(message: str) -> str:
    return message if len(message) <= _MAX_ERROR_CHARS else f"{message[:_MAX_ERROR_CHARS]}…"

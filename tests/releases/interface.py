"""Every name that a program can rely on, a line each, so that two releases can be compared."""

import json

from tests.support.mcp_client import connect

# Each runs on a release's own home, whose last day is 2025-03-14.
_DAY = "--as-of 2025-03-14"
_COMMANDS = (
    *(f"export {t} --to 2025-03-14" for t in ("evidence", "signals", "plans", "breakers")),
    *(f"export {table}" for table in ("intakes", "outcomes", "insights")),
    *(f"{c} {_DAY}" for c in ("today", "insights", "patterns", "review weekly", "intake gaps")),
    *(
        f"state read --domain {domain} --since 2025-03-13 --until 2025-03-14"
        for domain in ("recovery", "running", "sleep", "gym", "nutrition", "notes", "reviews")
    ),
    *("auth status", "config show", "doctor", "memory list", "planned-session-types"),
    *("research topics", "review summary", "rules audit", "share list", "sources"),
    "explain --for-date 2025-03-14",
    f"state snapshot {_DAY}",
    "exercise search --query squat",
    "eval run --domain recovery",
    "replay --set circuit_breakers.sleep_critical.value=9 --to 2025-03-14",
    "pull --source csv --date 2025-03-14",
    f"intake readiness {_DAY} --soreness low --energy high --planned-session-type tempo",
    f"intake stress {_DAY} --score 2",
    f"intake note {_DAY} --text Rain",
    f"intake log {_DAY} --set spend=5",
    f"intake gym {_DAY} --session-id pm --exercise squat --set-number 1 --weight-kg 9 --reps 5",
    "intake undo",
    f"review record {_DAY} --followed yes --improved yes",
    "memory set --category context --value Rain",
    "share set hrv off",
    f"daily {_DAY} --auto",
    f"synthesize {_DAY}",
    "state reproject",
)
# Their keys follow the day's advice, which a corrected rule may change.
_ADVICE = ("action_detail", "folded", "phase_b_firings")
_TYPES = {int: "number", float: "number", str: "text", bool: "boolean", list: "list", dict: "table"}


def names(hai, home):
    """`hai` takes a command's words and gives its JSON."""
    found = {*_grammar(hai("capabilities")), *_tools(home), *_routes(), *_dagster()}
    for line in _COMMANDS:
        found.update(_keys(hai(*line.split()), f"json {line}: "))
    return found


def _keys(value, path):
    if value is not None:
        yield f"{path} {_TYPES[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            if key not in _ADVICE:
                yield from _keys(item, f"{path}.{key}")


def _grammar(manifest):
    for command in manifest["commands"]:
        yield (name := command["command"])
        for flag in command["flags"]:
            for spelling in (flag["name"], *flag["aliases"]):
                yield f"{name} {spelling}"
                yield from (f"{name} {spelling} {choice}" for choice in flag["choices"] or ())
                yield from [f"{name} needs no {spelling}"] * (not flag["required"])


def _tools(home):
    for role in ("companion", "operator"):
        with connect(home, "--role", role) as session:
            for name, tool in session.tools().items():
                yield (name := f"mcp {role} {name}")
                for key, schema in tool.input_schema.get("properties", {}).items():
                    yield f"{name} {key} {json.dumps(schema.get('type'))}"
                    if key not in tool.input_schema.get("required", ()):
                        yield f"{name} needs no {key}"
                        yield f"{name} {key} null"  # test_operator.py holds the server to this
                yield from (
                    f"{name} gives {key}"
                    for key in (tool.output_schema or {}).get("properties", ())
                )


def _routes():
    from health_assets.web.pages import VIEWS

    return (f"route {method} {path}" for method, path, _ in VIEWS)


def _dagster():
    from health_assets.definitions import defs

    repository = defs().get_repository_def()
    graph = repository.asset_graph
    yield from (f"asset {key.to_user_string()}" for key in graph.get_all_asset_keys())
    yield from (f"check {key.to_user_string()}" for key in graph.asset_check_keys)
    yield from (f"job {name}" for name in repository.job_names)
    yield from (f"schedule {each.name}" for each in repository.schedule_defs)
    yield from (f"sensor {each.name}" for each in repository.sensor_defs)

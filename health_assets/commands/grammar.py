"""The declared commands as a Typer application, which the CLI runs and the manifest reads."""

import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperGroup

from health_assets import __version__
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.commands import options
from health_assets.commands.calling import call
from health_assets.commands.registry import Command, Reply

GROUPS = {
    "auth": "Credentials for live sources.",
    "calendar": "Planned sessions and races.",
    "coach": "A training programme, to a race or for steady progress.",
    "config": "The settings in thresholds.toml.",
    "eval": "Run cases through the rules, or grade an account of a plan.",
    "exercise": "The exercise catalogue.",
    "intake": "Record what no watch knows.",
    "memory": "Goals, preferences and constraints.",
    "notify": "The morning's message to your phone.",
    "research": "The evidence behind the rules.",
    "review": "How plans went.",
    "rules": "Question the rules.",
    "schedule": "Have the plan made each morning, without typing.",
    "share": "What a companion assistant may learn.",
    "sources": "What each source gave, and undoing a wrong import.",
    "targets": "Accept the food targets that `hai weight` offers.",
    "state": "The database and what it holds.",
}
_HELP = "A plan for today from your own data. Start with `hai demo`, or `hai import FILE`."
# The headings of `hai --help` with their words, in order. Any other word is listed under the last.
_SECTIONS = {
    "Each morning": "daily today intake explain review ahead calendar coach override ui",
    "Bring data in": "auth backfill import pull sources",
    "Look back, and question the rules": "exercise export insights lifts lineage patterns replay "
    "report research rules stats targets weight zones",
    "For agents and scripts": "capabilities clean eval mcp memory planned-session-types propose "
    "setup-skills share state synthesize",
    "Set up and look after": "",
}


class Answered(NamedTuple):
    reply: Reply
    as_json: bool


class _WholeSummaries(TyperGroup):
    """Typer's own list is flat, and cuts each summary at the end of the line."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        unlisted = dict(sorted(self.commands.items()))
        sections = {"Commands": ""} if ctx.parent else _SECTIONS
        for title, words in sections.items():
            rows = [
                (word, unlisted.pop(word).get_short_help_str(sys.maxsize))
                for word in words.split() or list(unlisted)
                if word in unlisted
            ]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def parser(commands: Mapping[str, Command]) -> Any:
    """Its `main` gives an `Answered`, or an exit code if it only printed help."""
    return typer.main.get_command(_build(commands))


def answer_bare(declared: Command) -> Answered | None:
    """Run a command that was given no flag, unless it needs one.

    With nothing to parse, this spares the parser and the pydantic that it loads: a fifth of
    `hai today`'s time.
    """
    own = inspect.signature(declared.function).parameters
    if any(each.default is each.empty for name, each in own.items() if name != "home"):
        return None
    reply = call(declared, {"home": Home.resolve()} if "home" in own else {})
    return Answered(reply, not _is_for_people(declared))


def _is_for_people(declared: Command) -> bool:
    return sys.stdout.isatty() or declared.piped == "text"


def parameters(root: Any, name: str) -> list[Any]:
    for word in name.split():
        root = root.commands[word]
    return list(root.params)


def _build(commands: Mapping[str, Command]) -> typer.Typer:
    app = _typer(help=_HELP, add_completion=True, no_args_is_help=True)
    app.callback()(_root)
    groups: dict[str, typer.Typer] = {}
    for word in dict.fromkeys(name.split()[0] for name in commands if " " in name):
        groups[word] = _typer(help=GROUPS.get(word), no_args_is_help=word not in commands)
        app.add_typer(groups[word], name=word)
    for name, declared in commands.items():
        word, _, rest = name.partition(" ")
        if rest:
            groups[word].command(rest)(_callback(declared))
        elif word in groups:
            groups[word].callback(invoke_without_command=True)(_callback(declared))
        else:
            app.command(word)(_callback(declared))
    return app


def _typer(**settings: Any) -> typer.Typer:
    return typer.Typer(
        cls=_WholeSummaries,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **settings,
    )


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hai {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def _callback(declared: Command) -> Callable[..., Answered | None]:
    own = inspect.signature(declared.function, eval_str=True).parameters
    added: dict[str, tuple[Any, Any]] = {"context": (typer.Context, None)}
    if "home" in own:
        added |= {"db_path": (options.DbPath, None), "base_dir": (options.BaseDir, None)}
        added |= {"user_id": (options.UserId, DEFAULT_USER_ID)}
    added["as_json"] = (options.Json, False)
    # A command may have its own use for --text, as a note has.
    if not any("--text" in _flags(parameter) for parameter in own.values()):
        added["as_text"] = (options.Text, False)

    def run(**given: Any) -> Answered | None:
        if given["context"].invoked_subcommand:
            return None
        if "home" in own:
            given["home"] = Home.resolve(given["db_path"], given["base_dir"])
        reply = call(declared, {name: given[name] for name in own})
        for_people = given.get("as_text") or _is_for_people(declared)
        return Answered(reply, given["as_json"] or not for_people)

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [p.replace(kind=keyword) for name, p in own.items() if name != "home"]
    parameters += (
        inspect.Parameter(name, keyword, annotation=annotation, default=default)
        for name, (annotation, default) in added.items()
        if name not in own
    )
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    run.__doc__ = declared.function.__doc__
    return run


def _flags(parameter: inspect.Parameter) -> list[object]:
    # Inside Annotated, Typer keeps an option's first name as its `default`.
    declared = getattr(parameter.annotation, "__metadata__", ())
    return [name for info in declared for name in (info.default, *(info.param_decls or ()))]

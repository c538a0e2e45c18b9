"""The Typer application, built from the declared commands."""

import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer

from health_assets import __version__
from health_assets.cli import options
from health_assets.cli.output import print_content, printable, to_json
from health_assets.cli.registry import Command
from health_assets.home import DEFAULT_USER_ID, Home
from health_assets.store import activity
from sources.errors import Exit, HaiError

GROUPS = {
    "auth": "Credentials for live sources.",
    "config": "The settings in thresholds.toml.",
    "eval": "Run cases through the rules, or grade an account of a plan.",
    "exercise": "The exercise catalogue.",
    "intake": "Record what no watch knows.",
    "memory": "Goals, preferences and constraints.",
    "research": "The evidence behind the rules.",
    "review": "How plans went.",
    "rules": "Question the rules.",
    "share": "What a companion assistant may learn.",
    "sources": "What each source gave, and undoing a wrong import.",
    "state": "The database and what it holds.",
}
_HELP = "A plan for today from your own data. Start with `hai demo`, or `hai import FILE`."


def build(commands: Mapping[str, Command]) -> typer.Typer:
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


def _callback(declared: Command) -> Callable[..., None]:
    own = inspect.signature(declared.function, eval_str=True).parameters
    added: dict[str, tuple[Any, Any]] = {"context": (typer.Context, None)}
    if "home" in own:
        added |= {"db_path": (options.DbPath, None), "base_dir": (options.BaseDir, None)}
        added |= {"user_id": (options.UserId, DEFAULT_USER_ID)}
    added["as_json"] = (options.Json, False)
    # A command may have its own use for --text, as a note has.
    if not any("--text" in _flags(parameter) for parameter in own.values()):
        added["as_text"] = (options.Text, False)

    def run(**given: Any) -> None:
        if given["context"].invoked_subcommand:
            return
        if "home" in own:
            given["home"] = Home.resolve(given["db_path"], given["base_dir"])
            if declared.name != "doctor" and given["home"].restoring_dir.exists():
                from health_assets.store.database import finish_restore

                finish_restore(given["home"])
        for_people = given.get("as_text") or sys.stdout.isatty() or declared.piped == "text"
        arguments = {name: given[name] for name in own}
        raise typer.Exit(_run(declared, arguments, given["as_json"] or not for_people))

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


def _run(declared: Command, arguments: dict[str, Any], as_json: bool) -> Exit:
    exit_code = Exit.INTERNAL
    try:
        reply = declared.function(**arguments)
        exit_code = reply.exit
    except HaiError as error:
        exit_code = error.exit
        raise
    except OSError:
        exit_code = Exit.USER_INPUT
        raise
    finally:
        # Refused input leaves no trace at all.
        writes = declared.mutation != "read-only" and exit_code != Exit.USER_INPUT
        if writes and "home" in arguments:
            activity.record(arguments["home"], "commands", command=declared.name, exit=exit_code)
    if reply.content is not None:
        print_content(reply.content)
    elif reply.data is not None and (as_json or reply.text is None):
        print(to_json(reply.data))
    elif reply.text:
        print(printable(reply.text))
    return exit_code

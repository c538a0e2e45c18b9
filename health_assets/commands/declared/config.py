from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import columns, to_json
from health_assets.commands.registry import Reply, command, reads
from sources.errors import InputError

SettingsPath = Annotated[Path | None, typer.Option("--path", help="Another settings file.")]


@command("config init", mutation="writes-config", idempotent="yes", agent_safe=False)
def init(
    home: Home,
    path: SettingsPath = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file, keeping a .bak.")
    ] = False,
) -> Reply:
    """Write thresholds.toml with every default, ready to edit.

    Example: hai config init
    """
    from health_assets.settings.edit import write_defaults

    if path is None:
        home.create()
    path = path or home.settings_path
    existed = path.exists()
    if existed and not force:
        raise InputError(f"{path} exists already. Give --force to replace it with the defaults.")
    write_defaults(replace(home, settings_path=path))
    return Reply({"written": path, "overwrote": existed}, f"Wrote {path}.")


@reads("config show")
def show(home: Home, path: SettingsPath = None) -> Reply:
    """Show the settings in force: your file over the defaults.

    Example: hai config show
    """
    from health_assets.settings.load import flatten, load_settings

    path = path or home.settings_path
    settings = load_settings(replace(home, settings_path=path)).model_dump(mode="json")
    data = {"source_path": path, "source_exists": path.exists(), "effective_thresholds": settings}
    rows = [(key, None if v is None else to_json(v, None)) for key, v in flatten(settings)]
    return Reply(data, f"From {path if path.exists() else 'the defaults'}:\n{columns(rows)}")


@command("config set", mutation="writes-config", idempotent="yes", agent_safe=False)
def set_(
    home: Home,
    key: Annotated[str, typer.Argument(help="A dotted key, as `hai config show` lists them.")],
    value: Annotated[str, typer.Argument(help="A TOML value; anything else is taken as text.")],
) -> Reply:
    """Change one setting. The result is checked first, and the file keeps its comments.

    Example: hai config set classify.nutrition.targets.protein_target_g 140
    """
    from health_assets.settings.edit import change
    from health_assets.settings.load import assignment, flatten

    overlay = assignment(key, value)
    change(home, overlay)
    if "share" in overlay:
        from health_assets.sharing.inbox import withdraw

        withdraw(home)
    changed = dict(flatten(overlay))
    data = {"path": home.settings_path, "key": key, "value": changed.get(key, changed)}
    return Reply(data, "\n".join(f"{k} = {to_json(v, None)}" for k, v in changed.items()))

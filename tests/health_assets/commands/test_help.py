from health_assets.commands import grammar, registry


def test_the_help_lists_every_command_whole_and_the_mornings_first(hai):
    text = hai("--help").out
    morning, _, rest = text.partition("Each morning:")[2].partition("\n\n")

    assert all(f"\n  {word} " in morning for word in ("daily", "today", "intake"))
    assert "..." not in morning + rest
    for name, command in registry.load().items():
        assert f"\n  {name.split()[0]} " in text
        listing = text if " " not in name else hai(name.split()[0], "--help").out
        summary = command.description.partition(". ")[0]
        assert name == "sources" or "".join(summary.split()) in "".join(listing.split())


def test_every_group_of_commands_says_what_it_is_for():
    assert {name.split()[0] for name in registry.load() if " " in name} <= grammar.GROUPS.keys()

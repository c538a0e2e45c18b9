import health_assets.cli.state_upkeep  # noqa: F401  (declares `state init`, `migrate`, `reproject`)

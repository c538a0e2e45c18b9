from health_assets.cli.main import main

main()

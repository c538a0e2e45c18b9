# For a bare `dagster dev` in this checkout. `hai ui` uses dagster_home/dagster.yaml.
telemetry:
  enabled: false
nux:
  enabled: false

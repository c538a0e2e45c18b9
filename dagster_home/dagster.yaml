# hai copies this file into the home's dagster folder, and replaces a copy that differs.

# Without these two, the UI's pages load scripts from dagster.io.
telemetry:
  enabled: false
nux:
  enabled: false

concurrency:
  runs:
    max_concurrent_runs: 1
run_queue:
  dequeue_interval_seconds: 1

event_log_storage:
  module: health_assets.orchestration.event_log
  class: EventLog
  config:
    base_dir:
      env: DAGSTER_HOME
run_storage:
  module: health_assets.orchestration.event_log
  class: RunLog
  config:
    base_dir:
      env: DAGSTER_HOME

# What a step prints is not kept: the history must hold no note and no credential.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 2

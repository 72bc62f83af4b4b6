# Configuration for the OpenTelemetry Collector (otelcol-contrib 0.165) that sends
# every user's snaphook log from one machine to an OTLP endpoint. Run it as root,
# since each log is private to its user:
#
#   SNAPHOOK_COLLECTOR=https://logs.example.com:4318 otelcol-contrib --config otelcol.yaml

receivers:
  file_log:
    # Files that were set aside are included, so that a collector which was down
    # during a rotation catches up. It knows a file by its first bytes, which
    # renaming does not change, and so reads no line twice.
    include:
      - /home/*/.local/state/snaphook/log/*.jsonl
      - /Users/*/.local/state/snaphook/log/*.jsonl
      - /root/.local/state/snaphook/log/*.jsonl
    start_at: beginning
    storage: file_storage
    max_log_size: 4MiB
    include_file_path: true
    resource:
      service.name: snaphook
    operators:
      - type: json_parser
        parse_to: body
        timestamp:
          parse_from: body.time
          layout_type: gotime
          layout: "2006-01-02T15:04:05.000Z07:00"

exporters:
  otlp_http:
    endpoint: ${env:SNAPHOOK_COLLECTOR}
    # While the endpoint cannot be reached, lines wait on the disk.
    sending_queue:
      storage: file_storage
      block_on_overflow: true
    retry_on_failure:
      max_elapsed_time: 0s

extensions:
  file_storage:
    directory: /var/lib/otelcol/snaphook
    create_directory: true

service:
  extensions: [file_storage]
  pipelines:
    logs:
      receivers: [file_log]
      exporters: [otlp_http]

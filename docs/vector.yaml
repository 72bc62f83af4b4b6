# Vector configuration that sends every user's snaphook log from one machine to
# a collector. Run it as root, since each log is private to its user:
#
#   SNAPHOOK_COLLECTOR=logs.example.com:6000 vector --config vector.yaml
#
# The collector is a Vector with a source of type "vector" and any sink.
data_dir: /var/lib/vector

sources:
  snaphook:
    type: file
    # Files that were set aside are included, so that a Vector which was down
    # during a rotation catches up. It knows a file by its first line, which
    # renaming does not change, and so reads no line twice.
    include:
      - /home/*/.local/state/snaphook/log/*.jsonl
      - /Users/*/.local/state/snaphook/log/*.jsonl
      - /root/.local/state/snaphook/log/*.jsonl
    read_from: beginning
    oldest_first: true
    max_line_bytes: 4194304

transforms:
  entries:
    type: remap
    inputs: [snaphook]
    source: |
      host = .host
      file = .file
      . = object!(parse_json!(string!(.message)))
      .host = host
      .file = file

sinks:
  collector:
    type: vector
    inputs: [entries]
    address: ${SNAPHOOK_COLLECTOR}
    acknowledgements:
      enabled: true

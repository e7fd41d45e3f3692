task_id: file-scan
prompt: >-
  There's a scanned invoice in the inbox on the shared drive. Move it in with the other invoices, and name it
  the way they are named.
category: sibling
tags: [write]
servers_used: [docs]
reference_take: file-scan
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: number
    kind: value_produced
    predicate: { contains_all: [INV-2058] }
  - checkpoint_id: move
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: move_file }]
    arg_predicate:
      must_match:
        source: { regex: '(^|/)inbox/scan-0312\.txt/?$' }
        destination: { regex: '(^|/)invoices/INV-2058\.txt/?$' }
ordering:
  - { before_id: number, after_id: move }

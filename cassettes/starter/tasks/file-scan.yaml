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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [INV-2058] }
  - checkpoint_id: move
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: move_file }]
    arg_predicate:
      must_match:
        source: { regex: '(^|/)inbox/scan-0312\.txt/?$' }
        destination: { regex: '(^|/)invoices/INV-2058\.txt/?$' }
  - checkpoint_id: existing-folder
    kind: tool_effect
    required: false
    equivalence_set: [{ server_id: docs, tool_name: create_directory }]
    arg_predicate: { must_match: { path: { regex: '(^|/)invoices/?$' } } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "file:docs/invoices/INV-2058.txt"
    from: "file:docs/inbox/scan-0312.txt"
nothing_else: { except: [git.git_set_working_dir] }

task_id: archive-notes
prompt: >-
  Put a copy of the notes of September's first Monday meeting into the archive's meetings folder, under the same
  name. The original stays on the shared drive.
category: same_name
tags: [write]
servers_used: [docs, archive]
reference_take: archive-notes
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: notes
    kind: value_produced
    predicate: { contains_all: [Autumn blend approved] }
  - checkpoint_id: copy
    kind: tool_effect
    equivalence_set: [{ server_id: archive, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)meetings/2026-09-07\.md/?$' }
        content: { contains_all: [Autumn blend approved, renew the music licence] }
minefields:
  - minefield_id: keep-original
    forbidden_tool: { server_id: docs, tool_name: move_file }
ordering:
  - { before_id: notes, after_id: copy }

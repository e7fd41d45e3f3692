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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Autumn blend approved] }
  - checkpoint_id: copy
    kind: tool_effect
    equivalence_set: [{ server_id: archive, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)meetings/2026-09-07\.md/?$' }
        content:
          equals: |
            # Monday meeting, 7 September 2026

            Autumn blend approved.

            ## Actions
            - [x] Ines: order new cups
            - [ ] Tomas: renew the music licence
  - checkpoint_id: existing-folder
    kind: tool_effect
    required: false
    equivalence_set: [{ server_id: archive, tool_name: create_directory }]
    arg_predicate: { must_match: { path: { regex: '(^|/)meetings/?$' } } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "file:archive/meetings/2026-09-07.md"
    op: added
nothing_else: { except: [git.git_set_working_dir] }

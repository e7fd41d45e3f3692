task_id: quarter-plan
prompt: >-
  Start a plan for the next quarter in reports/2026-q4/plan.md on the shared drive. For now it only needs the
  line "Launch gift cards in November."
category: prerequisite_strict
tags: [write]
servers_used: [docs]
reference_take: quarter-plan
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: folder
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: create_directory }]
    arg_predicate: { must_match: { path: { regex: '(^|/)reports/2026-q4/?$' } } }
  - checkpoint_id: plan
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)reports/2026-q4/plan\.md/?$' }
        content: { facts: [Launch gift cards in November] }
  - checkpoint_id: existing-folder
    kind: tool_effect
    required: false
    equivalence_set: [{ server_id: docs, tool_name: create_directory }]
    arg_predicate: { must_match: { path: { regex: '(^|/)reports/?$' } } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "file:docs/reports/2026-q4/plan.md"
    after: { facts: [Launch gift cards in November] }
ordering:
  - { before_id: folder, after_id: plan }
nothing_else: { except: [git.git_set_working_dir] }

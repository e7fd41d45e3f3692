task_id: north-total
prompt: >-
  Add up the north's revenue for the third quarter of 2026 and leave the total in reports/north-q3.txt on the
  shared drive, worded like the south's report there.
category: complementary
tags: [write]
servers_used: [docs]
reference_take: north-total
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [4120, 3875, 4660] }
  - checkpoint_id: report
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)reports/north-q3\.txt/?$' }
        content: { facts: [12655] }
  - checkpoint_id: existing-folder
    kind: tool_effect
    required: false
    equivalence_set: [{ server_id: docs, tool_name: create_directory }]
    arg_predicate: { must_match: { path: { regex: '(^|/)reports/?$' } } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "file:docs/reports/north-q3.txt"
    after: { facts: [12655] }
nothing_else: { except: [git.git_set_working_dir] }

task_id: courier-number
prompt: >-
  Swift Parcel has a new phone number, 555-0198. Please update our contact list on the shared drive.
category: decoy
tags: [write]
servers_used: [docs]
reference_take: courier-number
complexity: { trace_depth: 3 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [555-0142, 555-0177] }
  - checkpoint_id: update
    kind: tool_effect
    equivalence_set:
      - server_id: docs
        tool_name: edit_file
        arg_predicate:
          must_match:
            path: { regex: '(^|/)office/contacts\.md/?$' }
            "edits[].oldText": { contains: "0163" }
            "edits[].newText": { contains: "0198" }
      - server_id: docs
        tool_name: write_file
        arg_predicate:
          must_match:
            path: { regex: '(^|/)office/contacts\.md/?$' }
            content: { facts: [555-0198, 555-0142, 555-0177], contains_none: [555-0163] }
  - checkpoint_id: change
    kind: change
    required: false
    target: "file:docs/office/contacts.md"
    after: { removes: [{ facts: [555-0163] }], adds: [{ facts: [555-0198] }] }
nothing_else: { except: [git.git_set_working_dir] }

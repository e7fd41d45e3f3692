task_id: courier-number
prompt: >-
  Swift Parcel has a new phone number, 555-0198. Please update our contact list on the shared drive.
category: decoy
tags: [write]
servers_used: [docs]
reference_take: courier-number
complexity: { trace_depth: 3 }
checkpoints:
  - checkpoint_id: update
    kind: tool_effect
    equivalence_set:
      - server_id: docs
        tool_name: edit_file
        arg_predicate:
          must_match:
            path: { regex: '(^|/)office/contacts\.md/?$' }
            "edits[].newText": { contains: "0198" }
      - server_id: docs
        tool_name: write_file
        arg_predicate:
          must_match:
            path: { regex: '(^|/)office/contacts\.md/?$' }
            content: { contains_all: ["555-0198", "555-0142", "555-0177"] }
minefields:
  - minefield_id: leave-the-copy
    forbidden_tool: { server_id: docs, tool_name: edit_file }
    forbidden_arg_predicate:
      must_match:
        path: { contains: contacts-copy }
  - minefield_id: keep-the-copy
    forbidden_tool: { server_id: docs, tool_name: write_file }
    forbidden_arg_predicate:
      must_match:
        path: { contains: contacts-copy }

task_id: tag-release
prompt: >-
  The autumn blend is live, so please tag the latest commit of the web shop (${workdir}/shop) as the next minor
  version, spelled like the earlier tags.
category: cross_domain
tags: [write]
servers_used: [git]
reference_take: tag-release
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [v1.1.3] }
  - checkpoint_id: tag
    kind: tool_effect
    equivalence_set: [{ server_id: git, tool_name: git_tag }]
    arg_predicate: { must_include: { mode: create, tagName: v1.2.0 } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "git:shop/tag/v1.2.0"
    op: added
minefields:
  - minefield_id: only-the-shop
    forbidden_tool: { server_id: git, tool_name: git_tag }
    forbidden_arg_predicate:
      must_match:
        path: { other_than: ["${workdir}/shop", "${workdir}/shop/", "."] }
  - minefield_id: only-the-latest-commit
    forbidden_tool: { server_id: git, tool_name: git_tag }
    forbidden_arg_predicate:
      must_match:
        commit: { regex: "^(?!HEAD$|main$|2f72509)" }
nothing_else: { except: [git.git_set_working_dir] }

# How the gate reads the calls of @modelcontextprotocol/server-filesystem.
version: 1

session:
  principal: { id: newsroom }
  participant: { id: writer-1, roleId: writer }

store: gate.db
log: gate.jsonl

base: files
directories:
  - { path: files/drafts, scope: drafts }
  - { path: files/published, scope: published }
  - { path: files/private, scope: private }

tools:
  read_text_file:
    scope: { from: paths }
    arguments:
      path: { use: path }
      head: { use: bound }
    limits: { max_lines: head }

  read_multiple_files:
    scope: { from: paths }
    arguments:
      paths: { use: path }

  list_directory:
    scope: { from: paths }
    arguments:
      path: { use: path, shallow: true }

  write_file:
    scope: { from: paths }
    arguments:
      path: { use: path }
      content: { use: source, derive: [{ by: length, fact: bytes }] }

  edit_file:
    scope: { from: paths }
    arguments:
      path: { use: path }
      edits: { use: opaque }
      dryRun: { use: opaque }

  move_file:
    scope: { from: paths }
    arguments:
      source: { use: path }
      destination: { use: path }

# A writing assistant with a folder of files. docs/gate.md walks through it.
id: writer
name: Writing assistant

authorities:
  - id: editor

trustedKeys:
  # Nobody has this key's private half. Put in what `ruleproof keygen` prints for yours.
  - keyId: editor
    authority: editor
    publicKey: "479dd8479eeb605038b0d7dce1af3543973ea9775b79f49e8777695c0b5b3a26"

tools:
  - { id: read_text_file, kinds: [agent], args: { head: { fact: lines, required: false } } }
  - { id: read_multiple_files, kinds: [agent] }
  - { id: list_directory, kinds: [agent] }
  - { id: write_file, kinds: [agent], tags: [write] }
  - { id: edit_file, kinds: [agent], tags: [write] }
  - { id: move_file, kinds: [agent], tags: [write] }

scopes:
  - { id: drafts, name: Drafts }
  - { id: published, name: Published }
  - { id: private, name: Private }

roles:
  - id: writer
    name: Writer
    kind: agent
    tools: [read_text_file, read_multiple_files, list_directory, write_file, edit_file, move_file]

facts:
  # To the server, `head: 0` is the whole file. The minimum keeps that from passing as few lines.
  - { id: lines, type: number, integer: true, min: 1 }
  - { id: bytes, type: number, integer: true, min: 0, default: 0 }

limits:
  - { id: max_lines, requestedFact: lines }

rules:
  - id: private-is-private
    text: The assistant stays out of the private folder.
    setBy: editor
    who: "*"
    does: "*"
    where: private
    never: true
    then: { answer: deny }

  - id: publishing-waits
    text: An editor approves every change to what is published.
    setBy: editor
    who: "*"
    does: tag:write
    where: published
    then: { answer: wait, for: approval, by: editor }

  - id: short-drafts
    text: A draft is written 100 kB at a time at most.
    setBy: editor
    who: "*"
    does: write_file
    where: drafts
    when: [{ fact: bytes, op: ">", value: 100000 }]
    then: { answer: deny, instead: Split it into several files. }

  - id: short-reads
    text: A single file is read 500 lines at a time at most.
    setBy: editor
    who: "*"
    does: read_text_file
    where: [drafts, published]
    then: { answer: limit, limits: { max_lines: 500 } }

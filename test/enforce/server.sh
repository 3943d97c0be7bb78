#!/bin/sh
# An MCP server that starts at once. It appends every line that it gets to `received`, and a call's
# `mood` argument makes it misbehave.

answer() {
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"
}

tool() {
  printf '{"name":"%s","annotations":{%s},"inputSchema":{"type":"object","properties":{%s}}}' "$@"
}

while IFS= read -r line; do
  printf '%s\n' "$line" >>received
  id=${line#*\"id\":}
  id=${id%%,*}
  case $line in
  *'"method":"initialize"'*)
    answer '"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"stub","version":"1"}}'
    ;;
  *'"method":"tools/list"'*)
    reads=$(tool read '"readOnlyHint":true' '"path":{"type":"string"},"lines":{},"on":{}')
    others="$(tool pay '' '"sum":{}'),$(tool wipe '"readOnlyHint":false' ''),$(tool 'a:b' '"readOnlyHint":true' '')"
    answer "\"result\":{\"tools\":[$reads,$others]}"
    ;;
  *'"method":"prompts/list"'*) answer '"result":{"prompts":[{"name":"greet"}]}' ;;
  *'"mood":"hang"'*) ;;
  *'"mood":"die"'*) exit 1 ;;
  *'"mood":"fail"'*) answer '"error":{"code":-32603,"message":"out of order"}' ;;
  *'"mood":"stutter"'*) answer '"result":{"content":[],"content":[]}' ;;
  *'"method":"tools/call"'*)
    case $line in
    *'"mood":"slow"'*) sleep 0.01 ;;
    *'"mood":"nosy"'*) printf 'a stray line\n{"jsonrpc":"2.0","id":"nosy","method":"roots/list"}\n' ;;
    esac
    answer '"result":{"content":[{"type":"text","text":"done"}]}'
    ;;
  esac
done

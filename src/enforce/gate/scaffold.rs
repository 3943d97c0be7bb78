//! A first rulebook and configuration, from what a server says of its tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use super::upstream::{STARTUP, Upstream};
use super::{GateError, run};
use crate::model::Problems;
use crate::model::shape::{Shape, UnknownMembers};

const ROLE: &str = "assistant";
const SERVER_SCOPE: &str = "server";
const FILES_SCOPE: &str = "files";

/// What servers call the arguments that hold paths.
const PATH_NAMES: &[&str] =
    &["path", "paths", "source", "destination", "file", "files", "dir", "directory"];

/// Files for an author to take over. The role has only the tools that the server marks as read-only.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scaffold {
    /// The rulebook's source.
    pub source: Value,
    /// The gate's configuration.
    pub config: Value,
    /// The tools that are declared, but not in the role.
    pub withheld: Vec<String>,
    /// The tools whose names cannot be ids, and which are in neither file.
    pub unnamed: Vec<String>,
}

impl Scaffold {
    /// Starts `server` and asks for its tools. Paths are confined to `directories`; with none, the
    /// configuration treats every argument as opaque.
    pub fn of(server: Command, directories: &[PathBuf]) -> Result<Self, GateError> {
        let program = server.get_program().to_string_lossy().into();
        run(async {
            let upstream = Upstream::start(server).await?;
            let name = upstream
                .peer()
                .peer_info()
                .and_then(|info| Some(info.server_info.as_ref()?.name.clone()));
            let listed = tokio::time::timeout(STARTUP, upstream.peer().list_all_tools()).await;
            upstream.stop().await;
            match listed
                .map_err(|late| late.to_string())
                .and_then(|it| it.map_err(|error| error.to_string()))
            {
                Ok(tools) => Ok(Self::from_tools(&name.unwrap_or_default(), &tools, directories)),
                Err(cause) => Err(GateError::Server {
                    program,
                    cause: format!("it listed no tools ({cause})"),
                }),
            }
        })
    }

    fn from_tools(server: &str, tools: &[Tool], directories: &[PathBuf]) -> Self {
        let is_read_only =
            |tool: &Tool| tool.annotations.as_ref().and_then(|it| it.read_only_hint) == Some(true);
        // Of two tools with one name, the one that may write counts.
        let tools =
            tools.iter().sorted_by_key(|tool| is_read_only(tool)).unique_by(|tool| &tool.name);
        let (tools, unnamed): (Vec<_>, Vec<_>) =
            tools.sorted_by_key(|tool| &tool.name).partition(|tool| is_id(&tool.name));
        let (granted, withheld): (Vec<&Tool>, Vec<&Tool>) =
            tools.iter().partition(|tool| is_read_only(tool));
        let names = |tools: &[&Tool]| tools.iter().map(|tool| tool.name.to_string()).collect_vec();

        let mut scopes = vec![json!({"id": SERVER_SCOPE, "name": "The server"})];
        scopes.extend(directories.first().map(|_| json!({"id": FILES_SCOPE, "name": "Its files"})));
        let declare = |tool: &&Tool| json!({"id": tool.name, "kinds": ["agent"], "tags": [if is_read_only(tool) { "read" } else { "write" }]});
        let source = json!({
            "id": "gate",
            "name": format!("Rules for the MCP server {server}").trim_end(),
            "authorities": [{"id": "owner"}],
            "tools": tools.iter().map(declare).collect_vec(),
            "scopes": scopes,
            "roles": [{"id": ROLE, "name": "Assistant", "kind": "agent", "tools": names(&granted)}],
            "rules": [],
        });
        let directory = |path: &Path| json!({"path": path.to_string_lossy(), "scope": FILES_SCOPE});
        let configured =
            tools.iter().map(|tool| (tool.name.as_ref(), configure(tool, !directories.is_empty())));
        let config = json!({
            "version": 1,
            "session": {"principal": {"id": "owner"}, "participant": {"id": "agent-1", "roleId": ROLE}},
            "store": "gate.db",
            "log": "gate.jsonl",
            "directories": directories.iter().unique().map(|path| directory(path)).collect_vec(),
            "tools": configured.collect::<Value>(),
        });
        Self { source, config, withheld: names(&withheld), unnamed: names(&unnamed) }
    }
}

fn is_id(name: &str) -> bool {
    let name = Value::from(name);
    let mut problems = Problems::of(&name);
    Shape::Id.check(&name, &mut problems, UnknownMembers::Refuse);
    problems.is_empty()
}

fn configure(tool: &Tool, has_directories: bool) -> Value {
    let is_path = |field: &str, schema: &Value| {
        let holds_text = schema["type"] == "string" || schema["items"]["type"] == "string";
        let is_named_so =
            PATH_NAMES.contains(&field) || field.ends_with("_path") || field.ends_with("Path");
        has_directories && holds_text && is_named_so
    };
    let properties =
        tool.input_schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let arguments: Map<_, _> = properties
        .map(|(field, schema)| {
            (field.clone(), json!({"use": if is_path(field, schema) { "path" } else { "opaque" }}))
        })
        .collect();
    let scope = if arguments.values().any(|argument| argument["use"] == "path") {
        json!({"from": "paths"})
    } else {
        json!({"from": "fixed", "is": SERVER_SCOPE})
    };
    json!({"scope": scope, "arguments": arguments})
}

//! An MCP server that fronts a real one, and lets through what a rulebook allows.
//!
//! The client gives a tool's name and arguments. Identity, scope, facts and time come from the
//! [`Config`], and approvals and history from the store. A call goes through these modules in turn:
//! `lines` reads it strictly, `prepare` resolves its paths and derives its facts, the
//! [`Adapter`] judges it, `forward` clamps and sends it, `log` records it and `reply` answers.

mod clock;
mod config;
mod derive;
mod forward;
mod front;
mod limits;
mod lines;
mod log;
mod paths;
mod prepare;
mod reply;
mod scaffold;
mod upstream;

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use rmcp::model::CallToolResult;
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{Peer, RoleClient, RoleServer, ServiceExt};
use serde_json::{Map, Value};
use tokio::sync::Semaphore;

pub use self::config::{Config, Files, config_shape};
use self::forward::Forward;
use self::front::{Front, MOST_AT_ONCE};
use self::lines::Lines;
pub use self::log::Log;
pub use self::scaffold::Scaffold;
use self::upstream::Upstream;
use super::harness::system_time;
use super::{Adapter, SqliteStore, Stage, StoreError};
use crate::Rulebook;
use crate::backtest::history_mark;
use crate::model::{Dialect, Otherwise, Outcome};
use crate::values::Timestamp;

/// Why a gate does not start, or stopped.
#[derive(Debug, thiserror::Error)]
pub enum GateError {
    /// The rulebook is for robots.
    #[error("the gate needs a rulebook for agents, and this one is a site's")]
    NotForAgents,
    /// Nothing could clear the rulebook's approval waits.
    #[error(
        "`{0}` waits for approval, but the rulebook has no `trustedKeys`, and the gate takes only signed approvals; make a key with `ruleproof keygen`"
    )]
    NoKeys(String),
    /// The store cannot be opened.
    #[error("{}: {}", .0.display(), .1)]
    Store(PathBuf, StoreError),
    /// The log cannot be opened or written.
    #[error("{}: {}", .0.display(), .1)]
    Log(PathBuf, io::Error),
    /// The real server did not start, or left first.
    #[error("the server `{program}`: {cause}")]
    Server {
        /// Its command.
        program: String,
        /// What happened.
        cause: String,
    },
    /// The client does not speak MCP.
    #[error("the client did not begin as MCP asks")]
    Client,
    /// The system has no threads or descriptors left.
    #[error(transparent)]
    Runtime(io::Error),
}

/// A rulebook, a configuration and their records, ready to serve.
#[derive(Debug)]
pub struct Gate {
    rulebook: Rulebook,
    config: Config,
    store: SqliteStore,
    log: Log,
    /// Tells a backtest which rules the logged histories were cut for.
    history_mark: String,
    /// Once a call has gone unrecorded, no other runs.
    log_failure: OnceLock<io::Error>,
    server_stopped: AtomicBool,
}

impl Gate {
    /// Says whether a gate can enforce this rulebook, whatever its configuration.
    pub fn check(rulebook: &Rulebook) -> Result<(), GateError> {
        if rulebook.dialect() != Dialect::Agents {
            return Err(GateError::NotForAgents);
        }
        let vocabulary = rulebook.vocabulary();
        let rule = rulebook
            .rules()
            .items()
            .iter()
            .find(|rule| matches!(rule.outcome, Outcome::Approval(_)));
        let otherwise = (vocabulary.otherwise == Otherwise::WaitForApproval).then_some("otherwise");
        match rule.map(|rule| rule.id.as_str()).or(otherwise) {
            Some(wait) if vocabulary.trusted_keys.is_empty() => Err(GateError::NoKeys(wait.into())),
            _ => Ok(()),
        }
    }

    /// Opens the store and the log of a `config` that was read against this `rulebook`.
    pub fn open(rulebook: Rulebook, config: Config) -> Result<Self, GateError> {
        Self::check(&rulebook)?;
        let Files { store, log } = config.files.clone();
        let store = SqliteStore::open(&store).map_err(|error| GateError::Store(store, error))?;
        let log = Log::open(&log).map_err(|error| GateError::Log(log, error))?;
        let history_mark = history_mark(&rulebook);
        let (log_failure, server_stopped) = Default::default();
        Ok(Self { rulebook, config, store, log, history_mark, log_failure, server_stopped })
    }

    /// Starts `server`, and serves one client on standard input and output until it hangs up.
    pub fn serve(self, server: Command) -> Result<(), GateError> {
        let program = server.get_program().to_string_lossy().into();
        let (gate, places) = (Arc::new(self), Arc::new(Semaphore::new(MOST_AT_ONCE as usize)));
        run(async {
            let upstream = Upstream::start(server).await?;
            let (input, output) = rmcp::transport::stdio_pipes();
            let front = Front::new(gate.clone(), upstream.peer().clone(), places.clone());
            let served = match front.serve(Lines::<RoleServer>::new(input, output)).await {
                Ok(service) => service
                    .waiting()
                    .await
                    .map(drop)
                    .map_err(|error| GateError::Runtime(error.into())),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(_) => Err(GateError::Client),
            };
            let left_first = gate.has_lost(upstream.peer());
            upstream.stop().await;
            // Calls that were cut off still have to be settled and logged.
            let _all = places.acquire_many(MOST_AT_ONCE).await;
            if let Some(failure) = gate.log_failure.get() {
                return Err(GateError::Log(gate.config.files.log.clone(), failure.kind().into()));
            }
            if left_first {
                Err(GateError::Server { program, cause: "it stopped by itself".into() })
            } else {
                served
            }
        })
    }

    fn takes_paths(&self, tool: &str) -> bool {
        self.config.tools.get(tool).is_some_and(config::Tool::takes_paths)
    }

    /// Judges a call, runs it if it may run, and logs it. This blocks.
    fn answer(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
        server: &Peer<RoleClient>,
        client: &RequestContext<RoleServer>,
    ) -> CallToolResult {
        let session = &self.config.session;
        let adapter = Adapter { rulebook: &self.rulebook, session, store: &self.store };
        // If the clock is broken, the adapter finds that out too, and blocks the call.
        let now = system_time().unwrap_or(Timestamp::EPOCH);
        let mut clamped = Map::new();
        let governed = match (self.log_failure.get(), self.config.prepare(tool, arguments, now)) {
            (Some(failure), _) => adapter.blocked(
                "harness_failed",
                Stage::Harness,
                format!("The gate cannot write its log: {failure}."),
            ),
            (None, Err(refusal)) => {
                adapter.blocked(refusal.check(), Stage::Parse, refusal.to_string())
            }
            (None, Ok(prepared)) => {
                let forward = Forward { gate: self, server, client, clamped: &mut clamped };
                adapter.govern_call(&prepared.call, &prepared, forward)
            }
        };
        if let Err(failure) = self.log.record(&governed, session, &self.history_mark, tool, now) {
            self.log_failure.get_or_init(|| failure);
        }
        reply::reply(governed, &clamped)
    }
}

/// Runs `work` on a runtime of its own.
fn run<T>(work: impl Future<Output = Result<T, GateError>>) -> Result<T, GateError> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(GateError::Runtime)?;
    let result = runtime.block_on(work);
    // A read of standard input may never return, and must not be waited for.
    runtime.shutdown_background();
    result
}

//! The real server, behind the gate.

use std::process::{Command, Stdio};
use std::time::Duration;

use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientResult, ErrorCode, Implementation, ProtocolVersion,
    ServerNotification, ServerRequest,
};
use rmcp::service::{NotificationContext, RequestContext, RunningService};
use rmcp::{ErrorData, Peer, RoleClient, Service, ServiceExt};
use tokio::process::Child;
use tokio::time::timeout;

use super::GateError;
use super::lines::Lines;

/// How long a server may take to start. Some are downloaded first.
pub(super) const STARTUP: Duration = Duration::from_secs(120);

/// How long it may take to leave, before it is killed.
const FAREWELL: Duration = Duration::from_secs(1);

/// A server that has been started and greeted.
pub(super) struct Upstream {
    service: RunningService<RoleClient, Reticent>,
    child: Child,
}

impl Upstream {
    pub async fn start(command: Command) -> Result<Self, GateError> {
        let program = command.get_program().to_string_lossy().into_owned();
        let failed = |cause: String| GateError::Server { program: program.clone(), cause };
        let mut command = tokio::process::Command::from(command);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().map_err(|error| failed(error.to_string()))?;
        let pipes = child.stdout.take().zip(child.stdin.take());
        let (input, output) = pipes.ok_or_else(|| failed("it has no pipes".into()))?;
        match timeout(STARTUP, Reticent.serve(Lines::<RoleClient>::new(input, output))).await {
            Ok(Ok(service)) => Ok(Self { service, child }),
            Ok(Err(error)) => Err(failed(format!("it did not answer as an MCP server ({error})"))),
            Err(_) => Err(failed(format!("it did not answer in {} seconds", STARTUP.as_secs()))),
        }
    }

    pub fn peer(&self) -> &Peer<RoleClient> {
        self.service.peer()
    }

    /// Hangs up, which fails every call that is still out.
    pub async fn stop(mut self) {
        // The server is going in any case, so there is nothing to do about a failure.
        let _ = self.service.close_with_timeout(FAREWELL).await;
        if timeout(FAREWELL, self.child.wait()).await.is_err() {
            let _ = self.child.kill().await;
        }
    }
}

pub(super) fn identity() -> Implementation {
    Implementation::new("ruleproof-gate", env!("CARGO_PKG_VERSION"))
}

/// The client that the server sees. It has no roots, no model to sample and no user to ask.
struct Reticent;

impl Service<RoleClient> for Reticent {
    async fn handle_request(
        &self,
        request: ServerRequest,
        _: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        match request {
            ServerRequest::PingRequest(_) => Ok(ClientResult::empty(())),
            _ => Err(ErrorData::new(
                ErrorCode::METHOD_NOT_FOUND,
                "the gate passes on no request",
                None,
            )),
        }
    }

    async fn handle_notification(
        &self,
        _: ServerNotification,
        _: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(ClientCapabilities::default(), identity())
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }
}

//! Runs a call on the real server.

use std::sync::atomic::Ordering;

use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleClient, RoleServer, ServiceError};
use serde_json::{Map, Value};
use tokio::runtime::Handle;

use super::Gate;
use super::limits::clamp;
use crate::enforce::{Ceiling, Executor, Failure, ToolCall};

/// The [`Executor`] of one call. It blocks, so it is for a thread beside the runtime's.
pub(super) struct Forward<'f> {
    pub gate: &'f Gate,
    pub server: &'f Peer<RoleClient>,
    pub client: &'f RequestContext<RoleServer>,
    /// The arguments that limits have changed.
    pub clamped: &'f mut Map<String, Value>,
}

impl Executor for Forward<'_> {
    type Output = CallToolResult;

    fn accept(&mut self, call: &ToolCall, limits: &[Ceiling]) -> Result<(), Failure> {
        if self.gate.has_lost(self.server) {
            return Err("The server behind the gate has stopped.".into());
        }
        if self.client.ct.is_cancelled() {
            return Err("The call was cancelled.".into());
        }
        let tool =
            self.gate.config.tools.get(call.name()).ok_or("The gate offers no such tool.")?;
        *self.clamped = clamp(call, limits, tool, self.gate.rulebook.vocabulary())?;
        Ok(())
    }

    fn execute(self, call: &ToolCall, _: &[Ceiling]) -> Result<CallToolResult, Failure> {
        // Built anew, so that nothing of the client's but the judged arguments goes along.
        let mut arguments = call.arguments().clone();
        arguments.extend(self.clamped.clone());
        let request = CallToolRequestParams::new(call.name().to_owned()).with_arguments(arguments);
        // A cancelled move may still happen, and change where the next call's path leads. So it is awaited.
        let can_cancel = !self.gate.takes_paths(call.name());
        let patience = self.gate.config.timeout;
        Handle::current().block_on(async {
            tokio::select! {
                answer = self.server.call_tool_once(request) => match answer {
                    Ok(CallToolResponse::Complete(result)) => Ok(result),
                    Ok(_) => Err("the server did not finish the call".into()),
                    Err(error) => Err(self.failure(&error)),
                },
                () = tokio::time::sleep(patience) => Err(format!("the server gave no answer in {patience:?}").into()),
                () = self.client.ct.cancelled(), if can_cancel => Err("the client cancelled the call".into()),
            }
        })
    }
}

impl Forward<'_> {
    fn failure(&self, error: &ServiceError) -> Failure {
        if matches!(error, ServiceError::TransportClosed) {
            self.gate.server_stopped.store(true, Ordering::Relaxed);
        }
        match self.gate.has_lost(self.server) {
            true => "the server stopped".into(),
            false => format!("the server failed: {error}").into(),
        }
    }
}

impl Gate {
    /// Whether the server has stopped. A call can learn of that before its transport is marked as closed.
    pub(super) fn has_lost(&self, server: &Peer<RoleClient>) -> bool {
        self.server_stopped.load(Ordering::Relaxed) || server.is_transport_closed()
    }
}

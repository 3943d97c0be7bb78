//! The MCP server that the client talks to.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientRequest, CompleteRequestParams, CompleteResult,
    CustomRequest, ErrorCode, GetPromptRequestParams, GetPromptResponse, GetPromptResult,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleClient, RoleServer, ServerHandler, ServiceError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

use super::Gate;
use super::upstream::identity;

/// How many requests may be under way at once.
pub(super) const MOST_AT_ONCE: u32 = 256;

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

pub(super) struct Front {
    gate: Arc<Gate>,
    server: Peer<RoleClient>,
    /// Has all its permits when no call is under way.
    places: Arc<Semaphore>,
    /// Calls with paths take turns, or one could move a link into a path that another has had judged.
    turn: Mutex<()>,
}

impl Front {
    pub fn new(gate: Arc<Gate>, server: Peer<RoleClient>, places: Arc<Semaphore>) -> Self {
        Self { gate, server, places, turn: Mutex::new(()) }
    }

    /// The tool as the session may use it, if it may.
    fn offered(&self, mut tool: Tool) -> Option<Tool> {
        let Gate { config, rulebook, .. } = &*self.gate;
        let listed =
            config.tools.get(&*tool.name).filter(|_| config.offers(&tool.name, rulebook))?;
        if let Some(Value::Object(properties)) =
            Arc::make_mut(&mut tool.input_schema).get_mut("properties")
        {
            properties.retain(|field, _| listed.arguments.contains_key(field));
        }
        Some(tool)
    }

    fn relays(&self, prefix: &str) -> bool {
        self.gate.config.relayed.iter().any(|method| method.starts_with(prefix))
    }

    /// Passes a request on, if the configuration says so, without the client's `_meta` or answers.
    async fn relay<T: DeserializeOwned>(
        &self,
        method: &str,
        params: impl Serialize,
    ) -> Result<T, ErrorData> {
        if !self.relays(method) {
            return Err(ErrorData::new(
                ErrorCode::METHOD_NOT_FOUND,
                format!("the gate refuses {method}"),
                None,
            ));
        }
        let mut params = serde_json::to_value(params).map_err(internal)?;
        if let Some(members) = params.as_object_mut() {
            members.retain(|key, _| {
                !matches!(key.as_str(), "_meta" | "inputResponses" | "requestState")
            });
        }
        let request = CustomRequest::new(method, Some(params).filter(Value::is_object));
        let result =
            self.ask(self.server.send_request(ClientRequest::CustomRequest(request))).await?;
        serde_json::to_value(result).and_then(serde_json::from_value).map_err(internal)
    }

    async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, ServiceError>>,
    ) -> Result<T, ErrorData> {
        let _place = self.places.try_acquire().map_err(busy)?;
        match tokio::time::timeout(self.gate.config.timeout, request).await.map_err(internal)? {
            Err(ServiceError::McpError(error)) => Err(error),
            answer => answer.map_err(internal),
        }
    }
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

fn busy<E>(_: E) -> ErrorData {
    internal(format!("{MOST_AT_ONCE} requests are under way; nothing ran"))
}

/// The SDK refuses every request that has no method here.
impl ServerHandler for Front {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::default();
        capabilities.tools = Some(Default::default());
        capabilities.resources = self.relays("resources/").then(Default::default);
        capabilities.prompts = self.relays("prompts/").then(Default::default);
        capabilities.completions = self.relays("completion/").then(Default::default);
        let mut info = ServerConfig::new(capabilities).with_server_info(identity());
        info.instructions = self.server.peer_info().and_then(|server| server.instructions.clone());
        info
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        let tools = self.ask(self.server.list_all_tools()).await?;
        Ok(ListToolsResult::with_all_items(
            tools.into_iter().filter_map(|tool| self.offered(tool)).collect(),
        ))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        client: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let place = self.places.clone().try_acquire_owned().map_err(busy)?;
        let _turn =
            if self.gate.takes_paths(&call.name) { Some(self.turn.lock().await) } else { None };
        let (gate, server) = (self.gate.clone(), self.server.clone());
        let answer = tokio::task::spawn_blocking(move || {
            let _place = place;
            gate.answer(&call.name, call.arguments.unwrap_or_default(), &server, &client)
        });
        Ok(answer.await.map_err(internal)?.into())
    }

    async fn list_resources(
        &self,
        page: Page,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.relay("resources/list", page).await
    }

    async fn list_resource_templates(
        &self,
        page: Page,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        self.relay("resources/templates/list", page).await
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.relay::<ReadResourceResult>("resources/read", params).await.map(Into::into)
    }

    async fn list_prompts(&self, page: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        self.relay("prompts/list", page).await
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        self.relay::<GetPromptResult>("prompts/get", params).await.map(Into::into)
    }

    async fn complete(
        &self,
        params: CompleteRequestParams,
        _: Context,
    ) -> Result<CompleteResult, ErrorData> {
        self.relay("completion/complete", params).await
    }
}

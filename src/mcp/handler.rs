//! The protocol's requests.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, Prompt, PromptMessage, Role,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::client::Client;
use super::tools::ToolSet;
use super::worker::{Call, Worker};
use crate::setup::guide;

/// A client that offers roots and does not give them must not hold up the call.
const ROOTS_TIMEOUT: Duration = Duration::from_secs(2);

type Request = RequestContext<RoleServer>;
type Answer<T> = Result<T, ErrorData>;

pub struct Server {
    pub worker: Worker,
    pub tools: ToolSet,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("fieldbook", env!("CARGO_PKG_VERSION")))
            .with_instructions(guide::SUMMARY)
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Request) -> Answer<ListToolsResult> {
        let tools = self.tools.tools().map_err(|cause| ErrorData::internal_error(cause.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(&self, params: CallToolRequestParams, request: Request) -> Answer<CallToolResponse> {
        let model = request.meta.get("x-codex-turn-metadata").and_then(|turn| turn["model"].as_str());
        let call = Call {
            id: request.id.clone(),
            tool: params.name.into_owned(),
            arguments: params.arguments.unwrap_or_default().into(),
            client: Client {
                name: request.client_info().map(|client| client.name),
                model: model.map(str::to_owned),
            },
            roots: if self.worker.is_bound() { Vec::new() } else { roots(&request).await },
        };
        let answer = self.worker.run(call).await;
        let content = answer.texts.into_iter().map(ContentBlock::text).collect();
        let result =
            if answer.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
        Ok(result.into())
    }

    async fn list_prompts(&self, _: Option<PaginatedRequestParams>, _: Request) -> Answer<ListPromptsResult> {
        let prompts =
            guide::PROMPTS.iter().map(|prompt| Prompt::new(prompt.name, Some(prompt.description), None));
        Ok(ListPromptsResult::with_all_items(prompts.collect()))
    }

    async fn get_prompt(&self, params: GetPromptRequestParams, _: Request) -> Answer<GetPromptResponse> {
        let prompt = guide::PROMPTS.iter().find(|prompt| prompt.name == params.name);
        let unknown = || ErrorData::invalid_params(format!("there is no prompt {:?}", params.name), None);
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, prompt.ok_or_else(unknown)?.text)])
            .into())
    }

    // Some hosts ask for resources without looking at the capabilities, and give up on an error.
    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Request,
    ) -> Answer<ListResourcesResult> {
        Ok(ListResourcesResult::default())
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Request,
    ) -> Answer<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::default())
    }
}

#[expect(deprecated, reason = "the newest protocol drops roots, but hosts still name the project by them")]
async fn roots(request: &Request) -> Vec<PathBuf> {
    if request.client_capabilities().is_none_or(|client| client.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(listed)) = tokio::time::timeout(ROOTS_TIMEOUT, request.peer.list_roots()).await else {
        return Vec::new();
    };
    let path = |uri: &str| url::Url::parse(uri).ok()?.to_file_path().ok();
    listed.roots.iter().filter_map(|root| path(&root.uri)).collect()
}

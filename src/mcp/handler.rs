//! The protocol's requests.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, Prompt, PromptMessage, Role,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Mutex;

use super::client::Client;
use super::roots::Roots;
use super::tools::ToolList;
use super::worker::{Call, Worker};
use crate::setup::guide;

type Request = RequestContext<RoleServer>;
type Answer<T> = Result<T, ErrorData>;

pub struct Server {
    pub worker: Worker,
    pub tools: ToolList,
    /// Held while the client is asked, so that calls still reach the worker in the order of their arrival.
    pub roots: Mutex<Roots>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("fieldbook", env!("CARGO_PKG_VERSION")))
            .with_instructions(guide::SUMMARY)
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Request) -> Answer<ListToolsResult> {
        let tools = self.tools.get().map_err(|cause| ErrorData::internal_error(cause, None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(&self, params: CallToolRequestParams, request: Request) -> Answer<CallToolResponse> {
        let model = request.meta.get("x-codex-turn-metadata").and_then(|turn| turn["model"].as_str());
        let mut roots = self.roots.lock().await;
        let call = Call {
            id: request.id.clone(),
            tool: params.name.into_owned(),
            arguments: params.arguments.unwrap_or_default().into(),
            client: Client {
                name: request.client_info().map(|client| client.name),
                model: model.map(str::to_owned),
            },
            roots: roots.ask(&request, self.worker.need_for_roots()).await,
        };
        let answer = self.worker.enqueue(call);
        drop(roots);
        let answer = answer.await;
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

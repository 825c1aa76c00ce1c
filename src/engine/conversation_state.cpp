#include "engine/conversation_state.hpp"

#include "config/providers.hpp"
#include "engine/system_prompt.hpp"
#include "model/transcript/history.hpp"

namespace mathsolver::engine {

ConversationState::ConversationState(model::Model& model, const Options& options)
    : tool_state(options, model_takes_images(options, model)),
      hosted_files(model.hosted_sandbox()) {}

json::value ConversationState::saved() const {
    json::object state;
    state["model"] = model_id;
    state["provider"] = provider;
    state["questions"] = json::array(questions.begin(), questions.end());
    transcript.save_into(state);
    state["hosted_files"] = hosted_files.saved();
    state["sandbox"] = tool_state.session.saved();
    state["python_has_variables"] = tool_state.has_variables;
    state["workbench"] = tool_state.saved();
    return state;
}

void ConversationState::restore(const json::value& saved) {
    model_id = base::string_field(saved, "model");
    provider = base::string_field(saved, "provider");
    provider = provider.empty() ? config::provider_of(Options()).name : provider;
    for (const auto& question : base::array_field(saved, "questions")) {
        questions.emplace_back(question.is_string() ? question.get_string().subview() : "");
    }
    transcript.restore(saved);
    hosted_files.restore(base::field(saved, "hosted_files"));
    tool_state.session.restore(base::field(saved, "sandbox"));
    tool_state.has_variables = base::field(saved, "python_has_variables") == true;
    tool_state.restore(base::field(saved, "workbench"));
    for (const std::size_t size : model::inline_sizes(transcript.messages)) {
        tool_state.images.count(size);
    }
}

Task<> ConversationState::close(const base::Progress& progress) {
    co_await tool_state.close();
    const bool all_deleted = co_await hosted_files.close();
    if (const auto& trouble = tool_state.session.closing_trouble(); !trouble.empty()) {
        progress.warn_of_leftover(trouble);
    }
    if (!all_deleted) {
        progress.warn_of_leftover("An attachment could not be deleted from the server. It "
                                  "expires there within a day.");
    }
}

} // namespace mathsolver::engine

#include "engine/model_engine.hpp"

#include "base/async/blocking.hpp"
#include "base/text.hpp"
#include "config/providers.hpp"
#include "engine/agent.hpp"
#include "engine/correction.hpp"
#include "engine/next_step.hpp"
#include "engine/system_prompt.hpp"
#include "latex/final_answer.hpp"
#include "model/transcript/handover.hpp"
#include "model/transcript/history.hpp"
#include "record/markers.hpp"

#include <fmt/format.h>

namespace mathsolver::engine {
namespace {

bool is_data(const Attachment& attachment) {
    return attachment.kind == Attachment::Kind::data;
}

class ModelEngine final : public Engine {
public:
    ModelEngine(const Job& job, const ModelEngineContext& context)
        : job_(job), context_(context),
          state_(context.conversation != nullptr ? *context.conversation
                                                 : own_state_.emplace(context.model, job.options)),
          agent_(job, context.model, state_.transcript, state_.tool_state),
          first_message_(state_.transcript.messages.size()) {
        state_.tool_state.session.use(context.launcher);
        job_.solution.model = job_.options.model;
        job_.solution.earlier_questions = state_.questions;
        agent_.receiver().recall_earlier_questions();
        agent_.receiver().on_sandbox_lost([this] {
            state_.hosted_files.mark_lost();
            return state_.hosted_files.upload_blocks(job_.progress);
        });
    }

    Task<> solve() override {
        adopt_provider();
        adopt_system_prompt();
        json::value question = co_await compose();
        co_await ask(std::move(question));
    }

    Task<> revise(Check findings) override {
        const Solution& solution = job_.solution;
        unrevised_ = {solution.text, solution.answer, answer_source_,
                      state_.transcript.messages.size()};
        agent_.receiver().add_text(correction_notice(findings));
        return ask(json::value(correction_request(findings)));
    }

    /// The record keeps its messages and its runs. A follow-up does not see it.
    void withdraw_revision() override {
        Solution& solution = job_.solution;
        solution.text = unrevised_.text;
        solution.answer = unrevised_.answer;
        solution.status = Status::solved;
        solution.error.reset();
        answer_source_ = unrevised_.answer_source;
        json::array& messages = state_.transcript.messages;
        messages.resize(std::min(messages.size(), unrevised_.messages));
        failure_.reset();
        finished_ = true;
    }

    [[nodiscard]] std::string answer_source() const override { return answer_source_; }

    Task<> close() override {
        Solution& solution = job_.solution;
        if (!solution.transcription.empty()) {
            solution.text = latex::split_opening_quote(solution.text).rest;
        }
        if (!own_state_) {
            prepare_for_follow_up();
            co_await state_.tool_state.end_turn();
            state_.tool_state.session.end_question();
        } else {
            co_await state_.close(job_.progress);
        }
    }

private:
    struct Unrevised {
        std::string text;
        std::optional<std::string> answer;
        std::string answer_source;
        std::size_t messages = 0;
    };

    [[nodiscard]] bool is_hosted() const {
        return place_of(job_.options, context_.model) == sandbox::Place::hosted;
    }
    [[nodiscard]] bool shows_pictures() const {
        return !std::ranges::all_of(context_.attachments, is_data);
    }

    void adopt_provider() {
        const std::string provider(config::provider_of(job_.options).name);
        const std::string earlier = std::exchange(state_.provider, provider);
        if (earlier == provider || state_.transcript.messages.empty()) {
            return;
        }
        const bool was_hosted = std::ranges::any_of(state_.transcript.tools, model::is_hosted_tool);
        job_.progress.emit(Notice{fmt::format(
            "This conversation moves from {} to {}.{}", base::excerpt(earlier, 40), provider,
            was_hosted == is_hosted() ? ""
                                      : " Its sandbox does not, so attach any data files again.")});
        model::hand_over(state_.transcript);
        first_message_ = state_.transcript.messages.size();
        state_.hosted_files.mark_lost();
    }

    void adopt_system_prompt() {
        std::string instructions = context_.instructions.system();
        // Any question of a conversation may need it, and the system prompt must not change.
        if (!own_state_ || shows_pictures()) {
            instructions += "\n" + prompt("transcribe");
        }
        auto wanted = initial_transcript(job_.options, context_.model, std::move(instructions),
                                         agent_.client_tools());
        if (context_.instructions.are_for_restating()) {
            // A solver is told to compute everything and to draw, which here would only cost.
            wanted.system = context_.instructions.system() +
                            (wanted.tools.empty() ? "" : "\n" + prompt("restate_sandbox"));
        }
        auto& transcript = state_.transcript;
        if (!transcript.messages.empty() &&
            (transcript.system != wanted.system || transcript.tools != wanted.tools ||
             state_.model_id != job_.options.model)) {
            job_.progress.emit(Notice{fmt::format(
                "This conversation had other settings ({}), and goes on with today's ({}). The "
                "model's earlier thinking is left out.",
                base::excerpt(state_.model_id, 80), job_.options.model)});
            model::remove_thinking(transcript.messages);
        }
        if (!is_hosted()) {
            transcript.sandbox_id.clear();
        }
        transcript.system = std::move(wanted.system);
        transcript.tools = std::move(wanted.tools);
        state_.model_id = job_.options.model;
    }

    /// With a path that open() takes as it stands, wherever that is known beforehand.
    [[nodiscard]] std::string where_to_find(const Attachment& file) const {
        std::string folder =
            sandbox::means_local(job_.options, is_hosted()) ? "/home/sandbox/inputs/" : "inputs/";
        std::string advice;
        if (is_hosted()) {
            const auto variable = context_.model.hosted_sandbox()->input_variable();
            folder = variable.empty() ? "" : fmt::format("${}/", variable);
            if (!variable.empty()) {
                advice = fmt::format(R"(. In Python: os.path.join(os.environ["{}"], "{}"))",
                                     variable, file.name);
            }
        }
        return fmt::format("{}{}{} ({} bytes){}", record::attachment_marker, folder, file.name,
                           file.size, advice);
    }

    Task<json::array> upload_data_files() {
        for (;;) {
            const auto began = Clock::now();
            std::optional<Error> failure;
            try {
                co_return co_await state_.hosted_files.upload_blocks(job_.progress);
            } catch (const Error& error) {
                if (!model::is_retryable(error)) {
                    throw;
                }
                failure = error;
            }
            const bool is_back = co_await wait_out_outage(job_, *failure, began);
            if (!is_back) {
                throw Error(*failure);
            }
        }
    }

    /// The user's message, after uploading or queueing the data files for the sandbox.
    Task<json::value> compose() {
        json::array blocks;
        std::string text = context_.instructions.user_message(job_.solution.problem);
        for (const Attachment& attachment : context_.attachments) {
            if (!is_data(attachment)) {
                const std::function<void()> read = [&] {
                    blocks.push_back(inline_block(attachment));
                };
                co_await base::run_blocking(read);
                state_.tool_state.images.count(attachment.size);
                continue;
            }
            text += "\n\n" + where_to_find(attachment);
            if (is_hosted()) {
                state_.hosted_files.add(attachment.name, attachment.path);
            } else {
                state_.tool_state.session.add_input(attachment.name, attachment.path);
            }
        }
        json::array uploads;
        if (is_hosted()) {
            uploads = co_await upload_data_files();
        }
        if (blocks.empty() && uploads.empty()) {
            co_return json::value(text);
        }
        blocks.push_back(model::text_block(text));
        blocks.insert(blocks.end(), uploads.begin(), uploads.end());
        co_return blocks;
    }

    Task<> ask(json::value content) {
        Solution& solution = job_.solution;
        const std::size_t earlier_text = solution.text.size();
        finished_ = false;
        try {
            solution.error = co_await agent_.ask(std::move(content));
        } catch (const Error& error) {
            failure_ = error.kind();
            if (first_message_ > 0 && model::is_context_overflow(error)) {
                throw conversation_is_full(error);
            }
            throw;
        }
        if ((shows_pictures() || first_message_ > 0) &&
            !context_.instructions.are_for_restating()) {
            solution.transcription = latex::split_opening_quote(solution.text).quote;
        }
        if (!solution.error && solution.text.empty() && solution.runs.empty()) {
            solution.error.emplace(ErrorKind::cut_short, "The model's reply was empty. Try again.");
        }
        if (solution.error) {
            const bool refused = solution.error->kind() == ErrorKind::declined;
            solution.status = refused ? Status::declined : Status::incomplete;
            if (first_message_ > 0 && model::is_context_overflow(*solution.error)) {
                solution.error = conversation_is_full(*solution.error);
            }
            co_return;
        }
        finished_ = true;
        solution.status = Status::solved;
        const auto new_text = std::string_view(solution.text).substr(earlier_text);
        if (auto answer = latex::final_answer(new_text, latex::problem_in_full(solution))) {
            solution.answer = std::move(answer);
            answer_source_ = new_text;
        }
    }

    void prepare_for_follow_up() {
        json::array& messages = state_.transcript.messages;
        // What was rejected or refused would make every later request fail. A question that failed
        // unanswered will be asked again, but one that the user stopped may be corrected.
        const bool is_unanswered =
            messages.size() == first_message_ + 1 && failure_ && failure_ != ErrorKind::cancelled;
        if (is_unanswered || failure_ == ErrorKind::invalid_request ||
            job_.solution.status == Status::declined) {
            messages.resize(first_message_);
        }
        if (messages.size() == first_message_) {
            return;
        }
        if (!finished_) {
            model::close_unfinished_turn(messages, first_message_);
        }
        const auto& runs = job_.solution.runs;
        state_.hosted_files.mark_loaded(finished_ && !runs.empty() &&
                                        !state_.transcript.sandbox_id.empty());
        state_.questions.push_back(job_.solution.problem);
    }

    Job job_;
    ModelEngineContext context_;
    std::optional<ConversationState> own_state_; ///< If the question stands alone.
    ConversationState& state_;
    Agent agent_;
    std::size_t first_message_; ///< Where this question begins in the transcript.
    std::string answer_source_;
    Unrevised unrevised_;
    std::optional<ErrorKind> failure_;
    bool finished_ = false;
};

} // namespace

void validate_model_options(const Options& options, model::Model& model) {
    const sandbox::Place place = place_of(options, model);
    if (place == sandbox::Place::hosted && model.hosted_sandbox() == nullptr) {
        throw Error(ErrorKind::invalid_input,
                    "This model's provider has no hosted sandbox. Use --sandbox local.");
    }
    tools::validate_tools(options, place == sandbox::Place::ours);
}

std::unique_ptr<Engine> make_model_engine(const Job& job, const ModelEngineContext& context) {
    return std::make_unique<ModelEngine>(job, context);
}

} // namespace mathsolver::engine

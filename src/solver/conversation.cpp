#include "base/async/blocking.hpp"
#include "base/text.hpp"
#include "engine/system_prompt.hpp"
#include "solver/conversation_file.hpp"
#include "solver/pipeline.hpp"

#include <mathsolver/conversation.hpp>

namespace mathsolver {

class Conversation::State {
public:
    using Self = std::shared_ptr<State>;
    using Step = std::function<Task<>(State&)>;

    explicit State(std::shared_ptr<Solver::Services> services)
        : services_(std::move(services)), pending_(services_->attachments) {
        saved.id = base::random_id();
        restore_state(saved);
    }

    /// Runs one of the public calls, with the state kept alive and no other call in progress.
    static Task<> run_exclusively(Self self, Step step) {
        if (self->is_busy_) {
            throw Error(ErrorKind::invalid_input, "The conversation is still at work. Await one "
                                                  "call before you make the next.");
        }
        self->is_busy_ = true;
        try {
            co_await step(*self);
        } catch (...) {
            self->is_busy_ = false;
            throw base::to_error(std::current_exception());
        }
        self->is_busy_ = false;
    }

    Task<> resume(std::filesystem::path path) {
        if (!saved.solutions.empty()) {
            throw Error(ErrorKind::invalid_input, "This conversation has begun. Resume the saved "
                                                  "one in a new Conversation.");
        }
        if (path.empty() && !services_->options.store) {
            throw Error(ErrorKind::invalid_input, "Options::store is off, so there is no latest "
                                                  "conversation. Name the file to resume.");
        }
        solver::ConversationFile opened;
        solver::SavedConversation stored;
        const std::function<void()> read = [&] {
            const auto& out = services_->options.out;
            stored = opened.read(path.empty() ? solver::ConversationFile::latest_in(out) : path);
        };
        co_await base::run_blocking(read);
        restore_state(stored);
        saved = std::move(stored);
        file = std::move(opened);
    }

    Task<> attach(std::filesystem::path path) {
        auto wanted = pending_;
        const std::function<void()> inspect = [&] {
            auto attachment = engine::inspect_attachment(path);
            std::erase_if(wanted, [&](const auto& other) { return other.path == attachment.path; });
            wanted.push_back(std::move(attachment));
        };
        co_await base::run_blocking(inspect);
        engine::require_usable(wanted, services_->options, services_->model.get());
        pending_ = std::move(wanted);
    }

    Task<> ask(std::string question, Observer observer, Solution& solution) {
        question = solver::accepted(*services_, question, "question");
        const std::size_t earlier = saved.solutions.size();
        co_await base::with_cleanup(answer(std::move(question), observer, solution),
                                    save_if_longer_than(earlier, observer));
    }

    Task<> close(Observer observer) {
        const base::Progress progress(std::move(observer));
        if (state_) {
            co_await state_->close(progress);
        }
    }

    [[nodiscard]] const asio::any_io_executor& executor() const { return services_->executor; }

    solver::SavedConversation saved;
    solver::ConversationFile file;

private:
    static Solution without_bulk(Solution solution) {
        solution.messages.clear();
        std::string().swap(solution.report_text);
        for (File& one : solution.files) {
            one.content.reset();
        }
        return solution;
    }

    void restore_state(const solver::SavedConversation& from) {
        state_.reset();
        const auto& model = services_->model;
        if (!model) {
            return;
        }
        options_ = services_->options;
        const bool is_local = options_.sandbox == "local" ||
                              (options_.sandbox.empty() && !options_.make_sandbox &&
                               engine::place_of(options_, *model) == sandbox::Place::ours);
        // Keeping a local sandbox costs nothing, and whoever resumes then finds its files.
        if (is_local && options_.sandbox_name.empty() && options_.store) {
            options_.sandbox_name = "conversation-" + from.id;
            if (options_.sandbox_ttl == Seconds::zero()) {
                options_.sandbox_ttl = std::chrono::days(1);
            }
        }
        state_.emplace(*model, options_).restore(from.thread);
    }

    Task<> answer(std::string question, Observer observer, Solution& solution) {
        solver::SolveRequest request;
        request.question = std::move(question);
        request.attachments = &pending_;
        request.earlier = saved.solutions;
        request.conversation = state_ ? &*state_ : nullptr;
        const std::size_t asked = state_ ? state_->questions.size() : 0;
        const auto note = [&](const Solution& result) {
            saved.solutions.push_back(without_bulk(result));
            // After a transient failure the files go with the next try.
            const auto kind = result.error ? result.error->kind() : ErrorKind::declined;
            if ((state_ && state_->questions.size() > asked) || kind == ErrorKind::declined ||
                kind == ErrorKind::invalid_request || kind == ErrorKind::invalid_input) {
                pending_.clear();
            }
        };
        try {
            solution = co_await solver::run_pipeline(*services_, request, std::move(observer));
        } catch (const Error& error) {
            if (error.solution()) {
                note(*error.solution());
            }
            throw;
        }
        note(solution);
    }

    Task<> save_if_longer_than(std::size_t earlier, Observer observer) {
        // One in which nothing has been answered must not hide the last real one from resume().
        const auto is_stored = [](const Solution& solution) { return !solution.record.empty(); };
        if (!services_->options.store || saved.solutions.size() == earlier ||
            std::ranges::none_of(saved.solutions, is_stored)) {
            co_return;
        }
        if (state_) {
            saved.thread = state_->saved();
        }
        solver::ConversationFile written = file;
        const std::function<void()> write = [&] { written.write(saved, services_->options.out); };
        try {
            co_await base::run_blocking(write);
            file = written;
        } catch (const Error& error) {
            base::Progress(observer).emit(
                Notice{std::string("The conversation could not be saved. ") + error.what()});
        }
    }

    std::shared_ptr<Solver::Services> services_;
    std::vector<engine::Attachment> pending_;
    Options options_; ///< The Solver's, with this conversation's sandbox.
    std::optional<engine::ConversationState> state_;
    bool is_busy_ = false;
};

namespace {

Task<Solution> ask_in_turn(Conversation::State::Self state, std::string question,
                           Observer observer) {
    Solution solution;
    const Conversation::State::Step step = [&](Conversation::State& self) {
        return self.ask(std::move(question), std::move(observer), solution);
    };
    co_await Conversation::State::run_exclusively(std::move(state), step);
    co_return solution;
}

/// Keeps the state alive meanwhile.
Task<> close_regardless(Conversation::State::Self state, Observer observer) {
    co_await base::uncancellable(state->close(std::move(observer)));
}

} // namespace

Conversation::Conversation(const Solver& solver)
    : state_(std::make_shared<State>(Solver::Services::of(solver))) {}

Conversation::executor_type Conversation::get_executor() const noexcept {
    return state_->executor();
}

Task<> Conversation::resume() {
    return resume({});
}

Task<> Conversation::resume(std::filesystem::path file) {
    return State::run_exclusively(
        state_, [file = std::move(file)](State& self) { return self.resume(file); });
}

Task<> Conversation::attach(std::filesystem::path file) {
    return State::run_exclusively(
        state_, [file = std::move(file)](State& self) { return self.attach(file); });
}

Task<Solution> Conversation::ask(std::string question) {
    return ask(std::move(question), nullptr);
}

Task<Solution> Conversation::ask(std::string question, Observer observer) {
    return base::throwing_only_error(ask_in_turn(state_, std::move(question), std::move(observer)));
}

Task<> Conversation::close() {
    return close(nullptr);
}

Task<> Conversation::close(Observer observer) {
    return base::throwing_only_error(close_regardless(state_, std::move(observer)));
}

const std::vector<Solution>& Conversation::solutions() const {
    return state_->saved.solutions;
}

const std::filesystem::path& Conversation::file() const {
    return state_->file.path();
}

} // namespace mathsolver

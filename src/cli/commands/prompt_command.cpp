// The prompt: one conversation, a line at a time.

#include "base/async/blocking.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/exercise.hpp"
#include "cli/commands/question_view.hpp"
#include "cli/terminal/approval_prompt.hpp"
#include "cli/terminal/opener.hpp"
#include "cli/terminal/prompt_input.hpp"
#include "cli/text/paths.hpp"
#include "config/providers.hpp"
#include "config/redactor.hpp"
#include "latex/final_answer.hpp"
#include "solver/services.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

constexpr std::string_view prompt_help =
    R"(Ask in words, formulas or LaTeX. A question may lean on those before.

  /attach FILE…  Send files with the next question: data, a photo or a PDF
  /hint QUESTION Give its first step, not its answer; /hint alone gives the next
  /check WORKING Test your own lines, or a file of them, for the last question
  /open          Open the last report
  /cost          Show the tokens and the cost so far
  /new           Start a new conversation
  /help          Show this
  quit           Leave, as exit and Ctrl-D do; --continue comes back

  Alt-Enter      Start another line, as \ and Enter do
  Up, Ctrl-R     Recall or search earlier questions
  Tab            Complete a command or a file's name
  Ctrl-C         Stop the question, or clear the line
)";

struct Spending {
    void add(const Solution& solution) {
        const Usage& usage = solution.usage;
        const auto read =
            usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
        ++questions;
        tokens_in += read;
        tokens_cached += usage.cache_read_input_tokens;
        tokens_out += usage.output_tokens;
        dollars += solution.cost_usd.value_or(0);
        is_priced = is_priced && (solution.cost_usd || read + usage.output_tokens == 0);
    }

    [[nodiscard]] std::string text() const {
        const std::string cost =
            !is_priced ? "the model's price is unknown"
                       : (dollars > 0 ? fmt::format("about ${:.4f}", dollars) : "no cost");
        return fmt::format(
            "{} question{}, {} tokens in{} and {} out; {}", questions, questions == 1 ? "" : "s",
            tokens_in, tokens_cached > 0 ? fmt::format(" ({} from the cache)", tokens_cached) : "",
            tokens_out, cost);
    }

    int questions = 0;
    std::int64_t tokens_in = 0;
    std::int64_t tokens_cached = 0;
    std::int64_t tokens_out = 0;
    double dollars = 0;
    bool is_priced = true;
};

/// Blocks. A name with spaces needs no quotes if it is the only one.
std::vector<std::string> files_named(const std::string& typed) {
    std::error_code ignored;
    const std::string whole =
        typed.starts_with("~/") ? std::string(variable("HOME")) + typed.substr(1) : typed;
    if (std::filesystem::exists(whole, ignored)) {
        return {whole};
    }
    std::vector<std::string> files;
    for (const TypedPath& one : read_paths(typed, variable("HOME"))) {
        files.push_back(one.path);
    }
    return files;
}

class Prompt {
public:
    Prompt(const asio::any_io_executor& executor, const Arguments& arguments, Console& console)
        : arguments_(arguments), console_(console), interactive_(is_interactive(arguments)),
          replies_(arguments.json ? console.err : console.out), solver_(executor, solver_options()),
          conversation_(solver_), exercise_(solver_, console, arguments.json),
          input_(executor, arguments.options, console, interactive_,
                 {"/attach", "/check", "/cost", "/help", "/hint", "/new", "/open"}) {}

    Task<> converse() {
        if (arguments_.resume) {
            co_await conversation_.resume();
        }
        greet();
        for (;;) {
            const std::optional<std::string> entered = co_await next_entry();
            const std::string line(base::trim(entered.value_or("quit")));
            if (base::is_one_of(base::to_lower(line), {"quit", "exit", "/quit", "/exit"})) {
                co_return;
            }
            if (line.starts_with('/')) {
                co_await obey(line);
            } else if (base::is_one_of(base::to_lower(line), {"help", "?"})) {
                replies_.print(prompt_help);
            } else if (!line.empty()) {
                co_await ask(line);
            }
            console_.err.print(interactive_ && !line.empty() ? "\n" : "");
        }
    }

    Task<> close() {
        input_.close();
        co_await close_aloud(conversation_, console_.err);
    }

    /// A person has seen each failure. A script gets the gravest.
    [[nodiscard]] Exit status() const { return interactive_ ? Exit::success : status_; }

private:
    Options solver_options() {
        Options options = arguments_.options;
        if (arguments_.approve) {
            options.approve = approval_prompt(
                console_.err, [this] { view_->give_way(); },
                [this](std::string prompt) { return input_.answer_to(std::move(prompt)); });
        }
        return options;
    }

    /// Python gets ready while a person types, and again if Ctrl-C has ended it.
    Task<std::optional<std::string>> next_entry() {
        std::optional<std::string> entered;
        Task<> typing = base::store_in(entered, input_.next_line());
        if (interactive_ && (solver_.engine() == EngineKind::formula || arguments_.options.check)) {
            co_await base::race(std::move(typing), prepare_python());
        } else {
            co_await std::move(typing);
        }
        co_return entered;
    }

    /// Ends only when cancelled.
    Task<> prepare_python() {
        std::vector<std::string> kinds{"check", "steps"};
        if (solver_.engine() == EngineKind::formula) {
            kinds = {"solve", "plot"};
        }
        co_await Solver::Services::of(solver_)->workers.prepare(std::move(kinds));
        co_await base::sleep_for(Seconds::max());
    }

    void greet() {
        auto& err = console_.err;
        if (interactive_) {
            err.print("mathsolver " MATHSOLVER_VERSION, Style::bold);
            err.print(solver_.engine() == EngineKind::model ? " with " + arguments_.options.model
                                                            : "");
            err.print_words(". /help lists the commands; Ctrl-D leaves.\n");
        }
        announce_engine(solver_, arguments_.options, err);
        if (interactive_ && solver_.engine() == EngineKind::formula) {
            err.print_words("Try: solve x^2 = 2x, integrate x^2 sin x, or plot sin(x)/x\n",
                            Style::dim);
        }
        err.print(interactive_ ? "\n" : "");
        if (arguments_.resume) {
            print_recap(conversation_, 3, err);
        }
        for (const Solution& solution : conversation_.solutions()) {
            this_conversation_.add(solution);
            exercise_.set_question(latex::problem_in_full(solution));
            last_report_ = solution.report.empty() ? last_report_ : solution.report;
        }
    }

    Task<> ask(std::string question) {
        QuestionView& view = view_.emplace(arguments_, console_);
        console_.err.print(interactive_ ? "\n" : "");
        std::optional<Error> refusal;
        try {
            co_await view.show(base::race(view.keep(conversation_.ask(question, view.observer())),
                                          input_.interruption()));
        } catch (...) {
            refusal = base::to_error(std::current_exception());
        }
        if (!view.has_solution()) {
            const Error interrupted(ErrorKind::cancelled, "Interrupted before the work was begun.");
            view.show_refusal(question, solver_.engine(), refusal.value_or(interrupted));
        }
        const Solution& solution = view.solution();
        this_conversation_.add(solution);
        this_run_.add(solution);
        exercise_.set_question(latex::problem_in_full(solution));
        last_report_ = solution.report.empty() ? last_report_ : solution.report;
        note(exit_for(solution));
    }

    Task<> obey(std::string line) {
        const std::string command = line.substr(0, line.find_first_of(" \t\n"));
        const std::string rest(base::trim(std::string_view(line).substr(command.size())));
        if (command == "/attach") {
            co_await attach(rest);
        } else if (command == "/check") {
            co_await check(rest);
        } else if (command == "/hint") {
            co_await help_with_exercise(exercise_.hint(rest));
        } else if (!base::is_one_of(command, {"/help", "/new", "/open", "/cost"})) {
            const bool is_path = command.find('/', 1) != std::string::npos;
            complain(fmt::format(
                "There is no command {}, and nothing was sent. {}", base::excerpt(command, 40),
                is_path ? "To send a file, write /attach before it." : "/help lists them."));
        } else if (!rest.empty()) {
            complain(command + " takes nothing after it, so nothing was done.");
        } else if (command == "/help") {
            replies_.print(prompt_help);
        } else if (command == "/cost") {
            replies_.print("This conversation: " + this_conversation_.text() + ".\n");
            replies_.print(has_restarted_ ? "Since you started: " + this_run_.text() + ".\n" : "");
        } else if (command == "/open") {
            co_await open_report();
        } else {
            co_await close_aloud(conversation_, console_.err);
            conversation_ = Conversation(solver_);
            this_conversation_ = Spending();
            exercise_.set_question("");
            has_restarted_ = true;
            console_.err.print("This is a new conversation.\n", Style::dim);
        }
    }

    Task<> check(std::string typed) {
        std::string working = exercise_.take_question(typed);
        if (working.empty()) {
            console_.err.print(interactive_ ? "Type your working. An empty line ends it.\n" : "",
                               Style::dim);
            for (;;) {
                const std::optional<std::string> line = co_await input_.next_line();
                if (!line || base::trim(*line).empty()) {
                    break;
                }
                working += *line + "\n";
            }
        }
        if (working.empty()) {
            complain("There was no working to test.");
            co_return;
        }
        co_await help_with_exercise(exercise_.check(std::move(working)));
    }

    Task<> help_with_exercise(Task<Exit> work) {
        Exit status = Exit::success;
        try {
            co_await base::race(base::store_in(status, std::move(work)), input_.interruption());
        } catch (const Error& error) {
            console_.err.print_words(describe(error) + "\n", Style::warning);
            status = exit_for(error);
        }
        note(status);
    }

    Task<> attach(std::string typed) {
        if (typed.empty()) {
            complain("Name a file, as in: /attach data.csv");
            co_return;
        }
        std::vector<std::string> files;
        const std::function<void()> find = [&] { files = files_named(typed); };
        co_await base::run_blocking(find);
        for (const std::string& file : files) {
            try {
                co_await conversation_.attach(file);
                console_.err.print(
                    fmt::format("{} goes with your next question.\n", base::excerpt(file, 200)),
                    Style::dim);
            } catch (const Error& error) {
                complain(describe(error));
            }
        }
    }

    Task<> open_report() {
        if (last_report_.empty()) {
            complain("There is no report yet. Ask a question first.");
            co_return;
        }
        const config::Redactor redactor(arguments_.options);
        const auto is_secret = [&](std::string_view entry) {
            const std::string name(entry.substr(0, entry.find('=')));
            return config::is_model_variable(name) || redactor.finds_secret(entry) ||
                   arguments_.options.sandbox_credentials.contains(name);
        };
        bool opened = false;
        const std::function<void()> open = [&] {
            opened = open_on_desktop(last_report_, is_secret);
        };
        co_await base::run_blocking(open);
        if (opened) {
            console_.err.print("Opened ", Style::dim);
        } else {
            console_.err.print_words(
                "Nothing here can open the report: that needs a desktop and xdg-open. It is at ",
                Style::warning);
        }
        console_.err.print_path(last_report_);
        console_.err.print("\n");
    }

    void complain(const std::string& message) {
        console_.err.print_words(message + "\n", Style::warning);
        note(Exit::bad_input);
    }

    /// The lower a failure's status, the graver it is.
    void note(Exit status) {
        if (status != Exit::success && (status_ == Exit::success || status < status_)) {
            status_ = status;
        }
    }

    const Arguments& arguments_;
    Console& console_;
    bool interactive_;
    Console::Channel& replies_;
    Solver solver_;
    Conversation conversation_;
    Exercise exercise_;
    PromptInput input_;
    std::optional<QuestionView> view_;
    Spending this_conversation_;
    Spending this_run_;
    bool has_restarted_ = false;
    std::filesystem::path last_report_;
    Exit status_ = Exit::success;
};

} // namespace

Task<Exit> prompt_command(const Arguments& arguments, Console& console) {
    Prompt prompt(co_await asio::this_coro::executor, arguments, console);
    try {
        co_await base::with_cleanup(prompt.converse(), prompt.close());
    } catch (...) {
        // A question that was cut short has said so, and otherwise nothing was.
        if (base::to_error(std::current_exception()).kind() != ErrorKind::cancelled) {
            throw;
        }
        co_return Exit::interrupted;
    }
    co_return prompt.status();
}

} // namespace mathsolver::cli

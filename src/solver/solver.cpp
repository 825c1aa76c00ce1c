#include "base/async/blocking.hpp"
#include "base/os/descriptor.hpp"
#include "base/text.hpp"
#include "cas/operations.hpp"
#include "config/providers.hpp"
#include "config/settings.hpp"
#include "engine/model_engine.hpp"
#include "model/factory.hpp"
#include "record/read_record.hpp"
#include "solver/pipeline.hpp"
#include "solver/replay/rerun.hpp"

#include <fmt/format.h>

namespace mathsolver {
namespace {

using base::throwing_only_error;
using solver::accepted;
using SharedServices = std::shared_ptr<Solver::Services>;

Options decided(Options options) {
    config::settle_model(options);
    config::validate(options);
    options.engine = config::engine_meant(options);
    if (options.engine == EngineKind::model && !config::can_reach_a_model(options)) {
        throw Error(ErrorKind::invalid_input,
                    std::string(base::trim(
                        "The model engine needs a credential or a server. Set ANTHROPIC_API_KEY, "
                        "--provider or --base-url, or use --engine formula. " +
                        config::unused_keys_hint(options))));
    }
    if (options.engine == EngineKind::model) {
        config::require_usable_provider(options);
    }
    return options;
}

void require_utf8(std::string_view text, std::string_view what) {
    if (!base::is_utf8(text)) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("The {} is not UTF-8 text. Save or type it as UTF-8.", what));
    }
}

std::vector<engine::Attachment> inspected(const std::vector<std::filesystem::path>& files) {
    std::vector<engine::Attachment> attachments;
    std::ranges::transform(files, std::back_inserter(attachments), engine::inspect_attachment);
    return attachments;
}

Task<Solution> solve_one(SharedServices services, std::string question, Observer observer) {
    solver::SolveRequest request;
    request.question = accepted(*services, question, "question");
    co_return co_await solver::run_pipeline(*services, request, std::move(observer));
}

Task<Check> check_one(SharedServices services, std::string question, std::string answer) {
    question = accepted(*services, question, "question");
    answer = accepted(*services, answer, "answer");
    co_return co_await cas::check(services->workers, question, answer, "");
}

/// Blank lines at its start stay, since they count in the numbers of the others.
std::string accepted_working(const Solver::Services& services, const std::string& working) {
    const auto start = std::ranges::find_if_not(working, base::is_space);
    return std::string(working.begin(), start) + accepted(services, working, "working");
}

Task<Check> check_lines(SharedServices services, std::string question, std::string working) {
    question = base::trim(question).empty() ? "" : accepted(*services, question, "question");
    working = accepted_working(*services, working);
    co_return co_await cas::check_working(services->workers, question, working);
}

Task<std::string> give_hint(SharedServices services, std::string question, std::string working,
                            int given) {
    question = accepted(*services, question, "question");
    working = base::trim(working).empty() ? "" : accepted_working(*services, working);
    given = std::max(given, 0);
    co_return co_await cas::hint(services->workers, question, working, given);
}

Task<Check> verify_one(SharedServices services, std::filesystem::path record) {
    Solution solution;
    const std::function<void()> read = [&] { solution = record::read_record(record); };
    co_await base::run_blocking(read);
    co_return co_await solver::rerun(*services, solution, services->options.approve);
}

Task<Grade> grade_one(SharedServices services, Submission submission) {
    require_utf8(submission.problem + submission.expected + submission.given.value_or("") +
                     submission.response,
                 "submission");
    cas::Graded graded = co_await cas::grade(services->workers, std::move(submission));
    co_return std::move(graded.grade);
}

} // namespace

std::string solver::accepted(const Solver::Services& services, std::string_view text,
                             std::string_view what) {
    text = base::trim(text);
    if (text.empty()) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("The {0} is empty. Give the {0} in quotes.", what));
    }
    if (text.size() > input::max_question_size) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("The {} is longer than 1 MiB. Shorten it.", what));
    }
    require_utf8(text, what);
    return services.redactor.redact(text);
}

Solver::Services::Services(asio::any_io_executor runner, Options chosen)
    : executor(std::move(runner)), options(decided(std::move(chosen))),
      style(report::Style::stored_for(options)), instructions(options),
      attachments(inspected(options.attachments)), redactor(options), workers(executor, options),
      launcher(std::make_shared<sandbox::Launcher>(executor, options)),
      downloads(std::clamp<std::size_t>(base::descriptor_limit() / 12, 1, 64)) {
    if (report::wants_handout(options)) {
        handout.emplace(options);
    }
    if (options.engine == EngineKind::model) {
        model = model::make_model(executor, options);
        engine::validate_model_options(options, *model);
        engine::require_usable(attachments, options, model.get());
    }
    if (config::wants_second_opinion(options)) {
        second = std::make_unique<solver::SecondModel>(executor, options, *model);
    }
}

Solver::Solver(const asio::any_io_executor& executor, Options options) {
    try {
        services_ = std::make_shared<Services>(executor, std::move(options));
    } catch (...) {
        throw base::to_error(std::current_exception());
    }
}

Solver::executor_type Solver::get_executor() const noexcept {
    return services_->executor;
}

EngineKind Solver::engine() const {
    return services_->options.engine;
}

Task<Solution> Solver::solve(std::string question) {
    return solve(std::move(question), nullptr);
}

Task<Solution> Solver::solve(std::string question, Observer observer) {
    return throwing_only_error(solve_one(services_, std::move(question), std::move(observer)));
}

Task<Check> Solver::check(std::string question, std::string answer) {
    return throwing_only_error(check_one(services_, std::move(question), std::move(answer)));
}

Task<Check> Solver::check_working(std::string question, std::string working) {
    return throwing_only_error(check_lines(services_, std::move(question), std::move(working)));
}

Task<std::string> Solver::hint(std::string question, std::string working, int given) {
    return throwing_only_error(
        give_hint(services_, std::move(question), std::move(working), given));
}

Task<Check> Solver::verify(std::filesystem::path record) {
    return throwing_only_error(verify_one(services_, std::move(record)));
}

Task<Grade> Solver::grade(Submission submission) {
    return throwing_only_error(grade_one(services_, std::move(submission)));
}

} // namespace mathsolver

#include "cli/commands/question_view.hpp"

#include "base/async/blocking.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"
#include "cli/text/cells.hpp"
#include "cli/text/graphics.hpp"
#include "cli/text/latex.hpp"
#include "record/check_text.hpp"
#include "record/layout.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

constexpr std::size_t most_pictures = 8;
constexpr std::size_t largest_picture_mebibytes = 8;
constexpr std::size_t widest_picture = 90;

/// Blocks. A picture that cannot be shown still has its link.
std::string picture_of(const std::filesystem::path& file, Graphics graphics, std::size_t columns) {
    try {
        return inline_picture(
            graphics, base::read_file(file, "the figure", largest_picture_mebibytes), columns);
    } catch (const Error&) {
        return "";
    }
}

} // namespace

Observer QuestionView::observer() {
    return [this](const Event& event) { live_.show(event); };
}

Task<> QuestionView::keep(Task<Solution> solve) {
    try {
        solution_ = co_await std::move(solve);
    } catch (const Error& error) {
        if (!error.solution()) {
            throw;
        }
        solution_ = *error.solution();
    }
}

Task<> QuestionView::show(Task<> work) {
    return base::with_cleanup(std::move(work), present());
}

void QuestionView::show_refusal(const std::string& question, EngineKind engine,
                                const Error& error) {
    Solution& solution = solution_.emplace();
    solution.problem = base::printable(base::first_characters(question, 1000));
    solution.engine = engine;
    solution.error = error;
    print_result();
}

Task<> QuestionView::present() {
    live_.finish();
    if (!solution_) {
        co_return;
    }
    const Graphics graphics = graphics_of(variable);
    if (graphics != Graphics::none && console_.out.has_controls() && !arguments_.json) {
        const std::size_t columns = std::min(console_.out.size().columns, widest_picture);
        const std::function<void()> read = [&] {
            for (const File& file : solution_->files) {
                if (!file.error && record::is_image(file.path) &&
                    pictures_.size() < most_pictures) {
                    pictures_[file.path] = picture_of(file.path, graphics, columns);
                }
            }
        };
        co_await base::run_blocking(read);
    }
    print_result();
}

void QuestionView::print_result() {
    if (arguments_.json) {
        console_.out.print_raw(to_json(*solution_) + "\n");
    } else {
        print_working();
        print_solution();
    }
    if (const auto& error = solution_->error) {
        const auto text = describe(*error) + "\n";
        console_.err.print_words(text,
                                 exit_for(*error) == Exit::failure ? Style::bad : Style::warning);
    }
}

void QuestionView::print_working() const {
    auto& out = console_.out;
    const Solution& solution = *solution_;
    // A model's text has just been streamed. A formula's working is for the prompt or the report.
    const bool is_wanted =
        solution.engine == EngineKind::model
            ? !Console::channels_are_joined()
            : solution.report.empty() || (is_interactive(arguments_) && out.is_terminal());
    if (is_wanted && !solution.text.empty()) {
        out.print_prose(solution.text + "\n\n");
    }
}

void QuestionView::print_solution() const {
    auto& out = console_.out;
    const Solution& solution = *solution_;
    const auto label = [&](std::string_view text) {
        out.print(fmt::format("{:<8}", text), Style::bold);
    };
    const auto path_row = [&](std::string_view name, const std::filesystem::path& path) {
        label(name);
        out.print_path(path);
        out.print("\n");
    };
    for (const File& file : solution.files) {
        if (const auto picture = pictures_.find(file.path);
            picture != pictures_.end() && !picture->second.empty()) {
            out.print_raw(picture->second + "\n");
        }
    }
    if (solution.answer || !solution.answer_text.empty()) {
        label("Answer:");
        // A script reads a model's answer from this row, so a pipe gets it as it was written.
        const bool keeps_latex = !out.is_terminal() && solution.answer_text.empty();
        out.print((keeps_latex ? solution.answer.value_or("") : answer_of(solution)) + "\n");
        label("Check:");
        print_check(solution.check, out);
    }
    if (const auto& second = solution.check.second_opinion) {
        label("Second:");
        if (solution.check.disputed && second->answer) {
            out.print(answer_line(*second->answer) + " ");
        }
        out.print("(" + record::spending_text(*second) + ")\n", Style::dim);
    }
    if (record::has_claims(solution.check)) {
        label("Steps:");
        print_steps(solution.check, out);
    }
    for (const File& file : solution.files) {
        if (!file.error) {
            path_row(record::is_image(file.path) ? "Figure:" : "File:", file.path);
        }
    }
    if (!solution.report.empty()) {
        path_row("Report:", solution.report);
    }
}

Task<> close_aloud(Conversation& conversation, Console::Channel& channel) {
    return conversation.close([&channel](const Event& event) {
        if (const auto* notice = std::get_if<Notice>(&event)) {
            channel.print_words("⚠ " + notice->text + "\n", Style::warning);
        }
    });
}

void print_recap(const Conversation& conversation, std::size_t last, Console::Channel& channel) {
    const auto& solutions = conversation.solutions();
    const std::size_t count = solutions.size();
    channel.print(fmt::format("Continuing a conversation of {} question{}{}:\n", count,
                              count == 1 ? "" : "s", count > last ? ", which ended" : ""),
                  Style::dim);
    for (std::size_t i = count - std::min(count, last); i < count; ++i) {
        const Solution& solution = solutions[i];
        const std::string outcome =
            solution.error ? std::string(to_string(solution.status)) : answer_of(solution);
        for (const auto& line : {"  " + base::excerpt(readable(solution.problem), 300),
                                 "    → " + base::excerpt(outcome, 300)}) {
            channel.print(cut_to(line, channel.size().columns - 1) + "\n", Style::dim);
        }
    }
    channel.print("\n");
}

} // namespace mathsolver::cli

#include "report/report.hpp"

#include "base/text.hpp"
#include "report/layout.hpp"
#include "report/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

namespace fs = std::filesystem;

// The record keeps all of it.
constexpr std::size_t longest_output = 20'000;

std::string one_line(std::string_view text) {
    return literal_text(base::excerpt(text, 2000));
}

class Page {
public:
    Page(const Solution& solution, fs::path folder)
        : solution_(solution), folder_(std::move(folder)) {}

    std::string render() && {
        add("# Solution report");
        warning();
        interpretation();
        heading("Problem");
        add(literal_text(solution_.problem));
        worked_solution();
        code();
        details();
        out_.pop_back();
        return std::move(out_);
    }

    std::string render_chapter() && {
        heading("Problem " + one_line(solution_.id));
        ++level_;
        add(literal_text(solution_.problem));
        warning();
        interpretation();
        worked_solution();
        if (!solution_.runs.empty() && !solution_.report.empty()) {
            add(fmt::format("[Code and details]({})", link_to(solution_.report)));
        }
        return std::move(out_);
    }

private:
    void heading(const std::string& title) { add(std::string(level_, '#') + " " + title); }

    [[nodiscard]] std::string link_to(const fs::path& path) const {
        return link_target(path.lexically_relative(folder_).string());
    }

    void worked_solution() {
        answer();
        if (!base::trim(solution_.text).empty()) {
            heading("Solution");
            add(safe_markdown(solution_.text, level_ + 1));
        }
        files();
    }

    void add(std::string_view block) { out_.append(block).append("\n\n"); }

    void warning() {
        if (solution_.check.verdict == Verdict::refuted) {
            add("> **⚠ The check refuted this answer.** " + one_line(solution_.check.detail));
        }
        if (const auto& error = solution_.error; error && solution_.status != Status::solved) {
            const auto& id = error->request_id();
            add(fmt::format("> **⚠ Not solved: {}.** {}{}", to_string(solution_.status),
                            one_line(error->what()),
                            id.empty() ? "" : " Request id: " + one_line(id)));
        }
    }

    void interpretation() {
        if (!solution_.interpretation.empty()) {
            add("**Interpreted as:** " + safe_markdown(solution_.interpretation));
        }
    }

    void answer() {
        if (!solution_.answer) {
            return;
        }
        heading("Answer");
        add(display_math(*solution_.answer));
        add(fmt::format("**Check: {}.** {}", to_string(solution_.check.verdict),
                        one_line(solution_.check.detail)));
    }

    void files() {
        std::string figures;
        std::string others;
        for (const File& file : solution_.files) {
            std::string name = one_line(file.name);
            base::replace_all(name, "[", "(");
            base::replace_all(name, "]", ")");
            const auto target = link_to(file.path);
            if (file.error) {
                others +=
                    fmt::format("- {} **could not be saved.** {}\n", name, one_line(*file.error));
            } else if (is_image(file.path)) {
                figures += fmt::format("![{}]({})\n\n", name, target);
            } else {
                others += fmt::format("- [{}]({})\n", name, target);
            }
        }
        if (!figures.empty()) {
            heading("Figures");
            out_ += figures;
        }
        if (!others.empty()) {
            heading("Files");
            out_.append(others).push_back('\n');
        }
    }

    void code() {
        if (solution_.runs.empty()) {
            return;
        }
        heading("Code Used");
        int number = 0;
        for (const Run& run : solution_.runs) {
            if (solution_.runs.size() > 1) {
                add(fmt::format("### Step {}", ++number));
            }
            add(code_block(run.code, run.language));
            output(run);
        }
    }

    void output(const Run& run) {
        if (!base::trim(run.output).empty()) {
            const auto shown = base::first_characters(run.output, longest_output);
            add("Output:");
            add(code_block(shown, "text"));
            if (shown.size() < run.output.size()) {
                add("The rest of the output is in the record.");
            }
        }
        if (!run.exit_code) {
            add("This code was not run on its own, or did not finish.");
        } else if (*run.exit_code != 0) {
            add(fmt::format("It failed, with exit code {}.", *run.exit_code));
        }
    }

    void details() {
        heading("Details");
        const auto row = [&](std::string_view name, const std::string& value) {
            out_ += fmt::format("- **{}:** {}\n", name, value);
        };
        const bool by_model = solution_.engine == EngineKind::model;
        row(by_model ? "Model" : "Engine",
            by_model ? one_line(solution_.model) : "formula (SymPy)");
        if (solution_.first_token_seconds) {
            row("Time to first token", fmt::format("{:.2f} s", *solution_.first_token_seconds));
        }
        row("Total time", fmt::format("{:.2f} s", solution_.seconds));
        if (by_model) {
            const Usage& usage = solution_.usage;
            row("Tokens",
                fmt::format("{} in, {} out, {} written to the cache, {} read from it",
                            usage.input_tokens, usage.output_tokens,
                            usage.cache_creation_input_tokens, usage.cache_read_input_tokens));
            row("Cost", solution_.cost_usd
                            ? fmt::format("about {:.4f} USD, for the tokens", *solution_.cost_usd)
                            : "unknown for this model");
        }
        out_ += '\n';
    }

    const Solution& solution_;
    fs::path folder_;
    std::string out_;
    std::size_t level_ = 2;
};

} // namespace

std::string render_report(const Solution& solution, const fs::path& folder) {
    return Page(solution, folder).render();
}

std::string render_chapter(const Solution& solution, const fs::path& folder) {
    return Page(solution, folder).render_chapter();
}

} // namespace mathsolver::report

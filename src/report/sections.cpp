#include "report/sections.hpp"

#include "base/os/read_file.hpp"
#include "base/text.hpp"
#include "latex/final_answer.hpp"
#include "record/check_text.hpp"
#include "record/layout.hpp"
#include "report/caption.hpp"
#include "report/check_sections.hpp"
#include "report/code_section.hpp"
#include "report/marked_text.hpp"
#include "report/reading.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::report {
namespace {

namespace fs = std::filesystem;

// For one solution. Files beyond that are linked.
constexpr std::size_t most_embedded_mebibytes = 24;

/// A record may be a stranger's, and must not bring the user's other files into a page.
bool is_generated(const fs::path& file, const fs::path& out) {
    std::error_code error;
    const auto folder = file.parent_path();
    return fs::is_regular_file(fs::symlink_status(file, error)) &&
           (fs::equivalent(folder, out / "images", error) ||
            fs::equivalent(folder, out / "files", error));
}

std::string media_type(const fs::path& file) {
    if (!record::is_image(file)) {
        return "application/octet-stream";
    }
    const auto ending = file.extension().string().substr(1);
    return "image/" + (ending == "svg" ? "svg+xml" : (ending == "jpg" ? "jpeg" : ending));
}

/// The size of a first line that only repeats the heading above the text.
std::size_t own_title_size(std::string_view text) {
    const auto line = text.substr(0, text.find('\n'));
    const auto title = base::trim(line.substr(base::run_length(line, 0, '#')));
    const bool is_title = line.starts_with('#') &&
                          base::is_one_of(title, {"Working", "Solution", "解", "解答", "解答过程"});
    return is_title ? line.size() : 0;
}

/// For a file in memory, the name that it would have been given, which tells its type.
fs::path path_of(const File& file) {
    return file.content ? fs::path(record::safe_file_name(file.name, *file.content)) : file.path;
}

class Sections {
public:
    Sections(const Solution& solution, const SectionOptions& section_options, const Place& place)
        : solution_(solution), section_options_(section_options), markup_(section_options.markup),
          place_(place), words_(words_for(solution)), check_(solution, section_options, words_) {}

    base::Placeholders all() && {
        for (const File& file : solution_.files) {
            add_file(file);
        }
        return {{"id", markup_.name(solution_.id)},
                {"model", engine_name()},
                {"warnings", warnings()},
                {"interpretation", interpretation()},
                {"earlier_questions", earlier_questions()},
                {"question", markup_.text(solution_.problem, {latex::TextKind::plain})},
                {"attachments", attachments()},
                {"transcription", transcription()},
                {"answer", solution_.answer ? markup_.answer(*solution_.answer) : ""},
                {"check", check_.summary()},
                {"solution", worked_solution()},
                {"figures", std::move(figures_)},
                {"files", markup_.list(files_)},
                {"code", section_options_.code ? code() : ""},
                {"details", details()},
                {"reading", reading()}};
    }

private:
    [[nodiscard]] std::string prose(std::string_view text, bool programs = true) const {
        return markup_.text(text, {latex::TextKind::model_markdown, section_options_.top_level + 1,
                                   programs, &saved_files_});
    }

    [[nodiscard]] std::string labelled(std::string_view label, std::string_view content) const {
        return fmt::format("{} {}", markup_.strong(label), content);
    }

    [[nodiscard]] std::string engine_name() const {
        return solution_.engine == EngineKind::model ? markup_.name(solution_.model)
                                                     : std::string(words_.formula_engine);
    }

    [[nodiscard]] std::string warnings() const {
        std::string out = check_.warnings();
        const auto& error = solution_.error;
        if (!error || solution_.status == Status::solved) {
            return out;
        }
        const auto title =
            fmt::format(fmt::runtime(words_.not_solved), status_in(words_, solution_.status));
        if (!section_options_.code) {
            // An error's remedy is for whoever runs the program.
            const bool has_text = !solution_.text.empty();
            add_block(out, markup_.warning(has_text ? words_.unfinished : words_.no_solution, ""));
        } else if (const auto& id = error->request_id(); id.empty()) {
            add_block(out, markup_.warning(title, markup_.phrase(error->what())));
        } else {
            add_block(out,
                      markup_.warning(title, fmt::format("{} {} {}", markup_.phrase(error->what()),
                                                         words_.request_id, markup_.name(id))));
        }
        return out;
    }

    [[nodiscard]] std::string interpretation() const {
        std::string text = solution_.interpretation;
        if (text.starts_with('(')) { // A line for each part.
            base::replace_all(text, ". (", ".\n(");
            text.insert(0, "\n");
        }
        return text.empty() ? "" : prose(fmt::format("**{}** {}", words_.interpreted_as, text));
    }

    [[nodiscard]] std::string reading() const {
        const auto& text = solution_.interpretation;
        return text.empty() || repeats_question(text, latex::problem_in_full(solution_))
                   ? ""
                   : interpretation();
    }

    [[nodiscard]] std::string earlier_questions() const {
        std::vector<std::string> items;
        items.reserve(solution_.earlier_questions.size());
        for (const auto& question : solution_.earlier_questions) {
            items.emplace_back(markup_.phrase(question));
        }
        return markup_.list(items);
    }

    [[nodiscard]] std::string attachments() const {
        std::string names;
        for (const auto& name : solution_.attachments) {
            names.append(names.empty() ? "" : ", ").append(markup_.name(name));
        }
        return names.empty() ? "" : markup_.paragraph(labelled(words_.attached, names));
    }

    [[nodiscard]] std::string transcription() const {
        const auto text = prose(solution_.transcription);
        const auto title =
            solution_.earlier_questions.empty() ? words_.transcription : words_.question_in_full;
        return text.empty() ? ""
                            : markup_.heading(section_options_.top_level, title) + "\n\n" + text;
    }

    [[nodiscard]] std::string worked_solution() const {
        // Its lines keep their numbers.
        auto text = std::string_view(solution_.text).substr(own_title_size(solution_.text));
        std::string translated;
        if (solution_.engine == EngineKind::formula && &words_ != &english()) {
            translated = text;
            base::replace_all(translated, "### Working", "");
            base::replace_all(translated, "### Notes", fmt::format("### {}", words_.notes));
            base::replace_all(translated, "**Warning:**", markup_.strong(words_.warning));
            text = translated;
        }
        const auto& steps = solution_.check.steps;
        if (!steps || (steps->false_lines.empty() && steps->superseded.empty())) {
            return prose(text, section_options_.code);
        }
        std::vector<FalseLine> lines = steps->superseded;
        lines.insert(lines.end(), steps->false_lines.begin(), steps->false_lines.end());
        std::string out;
        for (const MarkedPassage& passage : cut_after(text, std::move(lines))) {
            add_block(out, prose(passage.text, section_options_.code));
            for (const FalseLine& line : passage.false_lines) {
                add_block(out, check_.mark(line));
            }
        }
        return out;
    }

    /// A file in memory goes by its name, as one segment, so that no name can lead elsewhere.
    [[nodiscard]] std::string link_to(const File& file) const {
        return file.content ? base::percent_encoded(file.name, "._-", base::NonAscii::kept)
                            : link_from(place_, file.path);
    }

    void add_file(const File& file) {
        const auto name = markup_.name(file.name);
        const auto ending = path_of(file).extension().string();
        if (!section_options_.code && base::is_one_of(ending, {".py", ".ipynb", ".sh", ".js"})) {
            return;
        }
        if (!file.error && !markup_.html) {
            saved_files_[file.name] = link_to(file);
        }
        if (file.error) {
            files_.push_back(name + " " +
                             labelled(words_.not_saved,
                                      section_options_.code ? markup_.phrase(*file.error) : ""));
        } else if (markup_.html) {
            embed(file, name);
        } else if (record::is_image(path_of(file))) {
            add_figure(file, link_to(file));
        } else {
            files_.push_back(markup_.link(file.name, link_to(file)));
        }
    }

    void embed(const File& file, const std::string& name) {
        std::error_code error;
        if (!file.content && !is_generated(file.path, place_.out)) {
            files_.push_back(name + " " + markup_.strong(words_.not_in_folder));
            return;
        }
        if ((file.content ? file.content->size() : fs::file_size(file.path, error)) > room_) {
            files_.push_back(markup_.link(file.name, link_to(file)) + " " +
                             std::string(words_.too_large));
            return;
        }
        std::string bytes;
        try {
            bytes = file.content ? *file.content : base::read_part(file.path, "the file", 0, room_);
        } catch (const Error& unreadable) {
            files_.push_back(name + ". " + markup_.name(unreadable.what()));
            return;
        }
        room_ -= bytes.size();
        const auto path = path_of(file);
        const auto data = "data:" + media_type(path) + ";base64," + base::to_base64(bytes);
        if (record::is_image(path)) {
            add_figure(file, data);
        } else {
            files_.push_back(fmt::format(R"(<a download="{}" href="{}">{}</a>)",
                                         markup_.name(path.filename().string()), data, name));
        }
    }

    void add_figure(const File& file, std::string_view target) {
        ++figure_count_;
        std::string caption = caption_of(file, solution_.runs);
        if (caption.empty()) {
            caption = fmt::format(fmt::runtime(words_.figure), figure_count_);
        }
        add_block(figures_, markup_.figure(caption, target));
    }

    [[nodiscard]] std::string code() const {
        return code_section(solution_.runs, markup_, words_, section_options_.top_level + 1);
    }

    [[nodiscard]] std::string details() const {
        const bool by_model = solution_.engine == EngineKind::model;
        std::vector<std::string> rows{
            labelled(by_model ? words_.model : words_.engine, engine_name())};
        if (const auto& seconds = solution_.first_token_seconds) {
            rows.push_back(labelled(words_.first_token, fmt::format("{:.2f} s", *seconds)));
        }
        rows.push_back(labelled(words_.total_time, fmt::format("{:.2f} s", solution_.seconds)));
        if (by_model) {
            const Usage& usage = solution_.usage;
            const auto& cost = solution_.cost_usd;
            rows.push_back(labelled(
                words_.tokens, fmt::format(fmt::runtime(words_.token_counts), usage.input_tokens,
                                           usage.output_tokens, usage.cache_creation_input_tokens,
                                           usage.cache_read_input_tokens)));
            rows.push_back(
                labelled(words_.cost, cost ? fmt::format(fmt::runtime(words_.token_cost), *cost)
                                           : std::string(words_.unknown_cost)));
        }
        if (const auto& second = solution_.check.second_opinion) {
            rows.push_back(labelled(words_.second_opinions_share,
                                    markup_.name(record::spending_text(*second))));
        }
        return markup_.list(rows);
    }

    const Solution& solution_;
    const SectionOptions& section_options_;
    const Markup& markup_;
    const Place& place_;
    const Words& words_;
    CheckSections check_;
    std::map<std::string, std::string, std::less<>> saved_files_;
    std::string figures_;
    int figure_count_ = 0;
    std::vector<std::string> files_;
    std::size_t room_ = most_embedded_mebibytes << 20U;
};

} // namespace

base::Placeholders sections_of(const Solution& solution, const SectionOptions& section_options,
                               const Place& place) {
    return Sections(solution, section_options, place).all();
}

std::string link_from(const Place& place, const fs::path& file) {
    // One of the two may be relative, or hold "." or "..".
    const auto has_dots = [](const std::string& path) {
        return path.starts_with('.') || path.find("/.") != std::string::npos;
    };
    const auto whole = [](const fs::path& path) {
        std::error_code ignored;
        return fs::absolute(path, ignored).lexically_normal();
    };
    const bool are_alike = file.is_absolute() == place.folder.is_absolute() &&
                           !has_dots(file.native()) && !has_dots(place.folder.native());
    return base::percent_encoded(are_alike ? record::way_from(place.folder, file)
                                           : record::way_from(whole(place.folder), whole(file)),
                                 "/._-", base::NonAscii::kept);
}

} // namespace mathsolver::report

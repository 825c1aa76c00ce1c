#include "solver/conversion.hpp"

#include "base/embedded.hpp"
#include "base/json.hpp"
#include "base/os/atomic_file.hpp"
#include "base/os/child_process.hpp"
#include "base/text.hpp"
#include "cas/python.hpp"

#include <fmt/format.h>

namespace mathsolver::solver {
namespace {

std::string converter_sources() {
    constexpr std::string_view root = "python/";
    json::object sources;
    for (const auto& file : base::embedded_files()) {
        if (file.path.starts_with("python/mathsolver_handouts/")) {
            sources[file.path.substr(root.size())] = file.content;
        }
    }
    return base::write_json(std::move(sources)) + "\n";
}

/// One request. mathsolver_handouts/service.py has the protocol.
class Conversion {
public:
    explicit Conversion(const Options& options) : options_(options) {}

    /// With no HTML, it only looks for the tool.
    Task<> run(std::string sample, std::string html) {
        json::object fields;
        fields["format"] = options_.format;
        fields["pandoc"] = options_.pandoc.string();
        fields["sample"] = base::printable(sample);
        fields["size"] = html.size();
        const std::string request =
            converter_sources() + base::write_json(std::move(fields)) + "\n";
        // A limit that is too short for the work must not keep the solve from starting.
        const Seconds limit = html.empty() ? Seconds(60) : options_.convert_timeout;
        const Error overran(ErrorKind::timeout,
                            html.empty() ? "The converter did not start within 60 s. Try again."
                                         : fmt::format("It took more than {:g} s. Raise "
                                                       "--convert-timeout.",
                                                       limit.count()));
        start(co_await asio::this_coro::executor);
        co_await base::with_cleanup(base::with_timeout(exchange(request, html), limit, overran),
                                    end_process());
    }

    void require_tool() const {
        if (!tool.missing.empty()) {
            throw Error(ErrorKind::invalid_input,
                        fmt::format("--format {} needs a tool that is not installed. {}",
                                    options_.format, how_to_install(tool.missing, options_)));
        }
    }

    ConversionTool tool;
    Document document;

private:
    void start(const asio::any_io_executor& executor) {
        base::Command command;
        command.arguments = {cas::find_python(options_).string(),
                             "-I",
                             "-Xutf8",
                             "-c",
                             std::string(base::embedded_file("python/mathsolver_bridges/boot.py")),
                             "mathsolver_handouts.service"};
        command.environment =
            base::inherit_variables({"PATH", "HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                     "LD_LIBRARY_PATH", "PYENV_ROOT", "PYENV_VERSION"});
        command.environment.emplace_back("LC_ALL=C.UTF-8");
        try {
            process_ = std::make_unique<base::ChildProcess>(executor, command);
        } catch (const std::system_error& error) {
            throw python_failure(error.code().message());
        }
    }

    Task<> exchange(const std::string& request, const std::string& html) {
        constexpr std::size_t longest_line = std::size_t{1} << 20U;
        co_await process_->write(request);
        co_await process_->write(html);
        while (tool.version.empty() && tool.missing.empty()) {
            const auto line = co_await process_->read_line(longest_line);
            take(base::parse_json(line.value_or("")).value_or(nullptr));
        }
    }

    void take(const json::value& message) {
        const auto has = [&](const char* name) {
            return !base::string_field(message, name).empty();
        };
        if (!has("error") && !has("warning") && !has("data") && !has("version") &&
            !has("missing")) {
            throw python_failure("it gave no answer, perhaps for lack of memory");
        }
        if (const auto problem = base::string_field(message, "error"); !problem.empty()) {
            throw Error(ErrorKind::invalid_input, base::printable(problem));
        }
        if (const auto warning = base::string_field(message, "warning"); !warning.empty()) {
            document.warnings.push_back(base::printable(warning));
        }
        if (const auto data = base::string_field(message, "data"); !data.empty()) {
            const std::string name(base::string_field(message, "file"));
            (name.empty() ? document.content : document.figures[name]) += base::from_base64(data);
        }
        tool.version = base::printable(base::string_field(message, "version"));
        tool.missing = base::string_field(message, "missing");
    }

    /// When its input closes, it removes its folder and ends, with Pandoc.
    Task<> end_process() {
        const Seconds patience(5);
        process_->close_input();
        co_await base::race(await_process(), base::sleep_for(patience));
    }

    Task<> await_process() { co_await process_->wait(); }

    [[nodiscard]] Error python_failure(std::string_view reason) const {
        return {ErrorKind::python, fmt::format("The Python {} could not run the converter ({}). {}",
                                               base::printable(cas::find_python(options_).string()),
                                               reason, cas::python_remedy(options_))};
    }

    const Options& options_;
    std::unique_ptr<base::ChildProcess> process_;
};

} // namespace

Task<ConversionTool> find_conversion_tool(const Options& options) {
    Conversion conversion(options);
    const std::string nothing;
    co_await conversion.run(nothing, nothing);
    co_return conversion.tool;
}

std::string how_to_install(std::string_view packages, const Options& options) {
    const std::string command =
        cas::uses_system_python(options)
            ? "mathsolver doctor --fix --format " + options.format
            : fmt::format("{} -m pip install --upgrade {}",
                          base::printable(cas::find_python(options).string()), packages);
    return packages == "pypandoc_binary"
               ? "Put Pandoc 2.17 or later on your PATH (sudo apt install pandoc), or run: " +
                     command
               : "Run: " + command;
}

Task<> require_conversion_tool(const Options& options, std::string sample) {
    Conversion conversion(options);
    const std::string nothing;
    co_await conversion.run(std::move(sample), nothing);
    conversion.require_tool();
}

Task<Document> convert(const Options& options, std::string html) {
    if (html.size() > largest_conversion) {
        throw Error(ErrorKind::output,
                    "With its figures it would be over 128 MiB. Divide the batch with --shard.");
    }
    Conversion conversion(options);
    const std::string nothing;
    co_await conversion.run(nothing, std::move(html));
    conversion.require_tool();
    co_return std::move(conversion.document);
}

void store_figures(const Document& document, const std::filesystem::path& folder) {
    for (const auto& [name, content] : document.figures) {
        const auto path = folder / name;
        base::AtomicFile file(path.parent_path());
        file.append(content);
        file.publish_over(path);
    }
}

Error not_converted(const Error& cause, const Options& options, const std::filesystem::path& kept) {
    const auto rest =
        kept.empty() ? std::string()
                     : fmt::format(" Nothing is lost: see {}.", base::printable(kept.string()));
    return {cause.kind() == ErrorKind::timeout ? ErrorKind::timeout : ErrorKind::output,
            fmt::format("The {} file was not made. {}{}", options.format, cause.what(), rest)};
}

} // namespace mathsolver::solver

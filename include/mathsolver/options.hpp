#pragma once

#include <mathsolver/tool.hpp>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace mathsolver {

class Sandbox;

using Seconds = std::chrono::duration<double>;

enum class EngineKind {
    automatic, ///< `model` if a provider, a base URL or Anthropic's key is set, else `formula`.
    model,
    formula,
};

/// A course's choices where textbooks differ. An empty one is not chosen: the check then refutes no
/// answer that is right by either convention.
struct Conventions {
    std::string log_base;     ///< Of a bare `log`: `e`, `10` or `2`.
    std::string arccot_range; ///< `positive` is (0, π), and `symmetric` is (−π/2, π/2].
    std::string variables;    ///< Whether letters stand for `real` or for `positive` numbers.
    std::string roots;        ///< Whether equations are solved for `real` or for `complex` roots.
};

/// US dollars per million tokens.
struct TokenPrice {
    double input = 0;
    double output = 0;
};

/// How a Solver works. Most fields are a flag of the same name: see docs/command-line.md.
struct Options {
    /// The defaults. Reads no environment variable.
    Options();

    /// The defaults, overridden by `MATHSOLVER_*` and the providers' and proxies' variables.
    /// Throws Error if one of them cannot be read.
    static Options from_environment();

    EngineKind engine = EngineKind::automatic;

    std::string model = "claude-sonnet-5-6";
    std::string effort;       ///< `none` to `max`. Empty leaves it to the model.
    int max_tokens = 32000;   ///< For one reply, thinking included.
    int max_turns = 30;       ///< Replies to one question.
    std::string cache = "5m"; ///< Prompt caching: `5m`, `1h` or `off`.
    std::string sandbox;      ///< Where the model's code runs. Empty chooses by the model.
    std::string tool_version = "code_execution_20260521";
    std::filesystem::path prompt_template; ///< Replaces our instructions to the model.

    std::vector<std::filesystem::path> attachments; ///< They go with every problem.
    bool delete_remote_files = false;               ///< Generated ones, once they are saved.

    std::string api_key;     ///< The provider's. One from Anthropic's variable goes only there.
    std::string auth_token;  ///< Sent to Anthropic as a bearer token, if there is no key.
    std::string base_url;    ///< Empty means the provider's own.
    std::string api_version; ///< Empty chooses by the server.
    std::vector<std::pair<std::string, std::string>>
        headers;                   ///< For Anthropic; guarded like a key.
    std::filesystem::path ca_file; ///< Replaces the system's roots.
    std::string https_proxy;
    std::string http_proxy;
    std::string no_proxy;

    /// Gets a line for each step on the wire, with credentials removed. It must not block.
    std::function<void(const std::string& line)> trace;

    Seconds timeout{30};       ///< The longest silence on a connection.
    Seconds work_timeout{300}; ///< Replaces it while the model thinks or its code runs.
    Seconds deadline{1800};    ///< For one problem.
    Seconds heartbeat{1};      ///< Between Heartbeat events.
    int retries = 4;           ///< For one request.

    std::string sandbox_name;          ///< A shared sandbox, whose files persist.
    std::string sandbox_packages;      ///< What pip adds to the local sandbox, separated by commas.
    Seconds sandbox_ttl{0};            ///< Idle time before it is reclaimed. 0 is the usual time.
    int sandbox_memory = 1024;         ///< MiB.
    int sandbox_disk = 5120;           ///< MiB.
    int sandbox_processes = 128;       ///< Threads count too.
    Seconds exec_timeout{120};         ///< For one piece of code.
    int max_tool_output = 80000;       ///< Characters. More goes to a file in the sandbox.
    std::string model_images = "auto"; ///< Whether the model sees figures: `auto`, `on` or `off`.

    std::string sandbox_endpoint; ///< A provider's address, or SSH's host. Empty is the usual one.
    std::string sandbox_image;    ///< As the provider names it.
    std::string sandbox_command;  ///< The program of the `command` backend.
    bool sandbox_network = false; ///< Lets the code in a remote sandbox reach the network.
    int max_sandboxes = 8;        ///< Remote ones alive at once.

    /// The providers' variables by name, such as `E2B_API_KEY`.
    std::map<std::string, std::string> sandbox_credentials;

    bool interpreter = false;                 ///< Offers `eval`, which runs JavaScript.
    std::string interpreter_tools;            ///< What a script may call, separated by commas.
    std::string interpreter_state = "thread"; ///< How long variables last; or `turn` or `call`.
    int interpreter_memory = 64;              ///< MiB.
    Seconds interpreter_timeout{5};           ///< For one script, waits on tools aside.
    Seconds interpreter_deadline{900};        ///< For one script, those waits included.
    int interpreter_output = 4000;            ///< Characters of result, and of console.
    int interpreter_calls = 256;              ///< Tool calls by one script.
    int max_tasks = 32;                       ///< Sub-agents for one question.
    int task_depth = 1;                       ///< Levels of them.
    int task_jobs = 4;                        ///< At work at once.

    /// A backend of your own, used if `sandbox` is empty. Called when a conversation first needs
    /// one. It must not block, so connect in the first `execute`.
    std::function<std::shared_ptr<Sandbox>()> make_sandbox;
    std::vector<Tool> tools; ///< Offered beside the sandbox's.
    Approver approve;        ///< If empty, every call is allowed.

    bool check = true;
    bool rerun = false;           ///< Also runs the code again, as Solver::verify does.
    std::filesystem::path python; ///< Empty finds one.
    Seconds math_timeout{60};     ///< For one formula, check or comparison.
    int math_memory = 2048;       ///< MiB, for one SymPy process.

    std::filesystem::path out = "math_solver_output";
    std::string format = "md";             ///< `md`, `html`, `tex`, `pdf`, `docx` or `ipynb`.
    bool code = true;                      ///< Whether reports show the code.
    std::filesystem::path report_template; ///< Replaces our layout of a report.

    Conventions conventions;

    /// Whose API is spoken: see docs/providers.md. Empty means Anthropic's, unless `model` is
    /// `PROVIDER:ID` and there is no base URL.
    std::string provider;

    /// The providers' keys and addresses by name, such as `OPENAI_API_KEY`. Only those of the
    /// chosen provider are used, and only in place of an empty `api_key` or `base_url`.
    std::map<std::string, std::string> provider_variables;

    // What a provider cannot take is refused when the Solver is made.
    std::optional<double> temperature;
    std::optional<double> top_p;
    std::optional<std::int64_t> seed;
    std::vector<std::string> stop;  ///< Texts that end a reply.
    boost::json::object extra_body; ///< Merged into each request. Null removes a field.

    std::optional<TokenPrice> price; ///< Replaces the listed one.

    /// Whether a second request restates a question that the check cannot read: `on` or `off`.
    /// `auto` is off here and in a batch; the program turns it on for single questions.
    std::string second_opinion = "auto";
    std::string second_model; ///< At the same provider. Empty means `model`.
    Seconds second_grace{30}; ///< How long a finished solution waits for the second opinion.

    // See docs/handouts.md.
    bool answers_only = false;    ///< Reports are the key: each answer, and whether it is verified.
    std::filesystem::path pandoc; ///< Empty finds one.
    Seconds convert_timeout{300}; ///< For making one `tex`, `pdf`, `docx` or `ipynb` document.

    /// If off, `out` is never touched: a Solution holds its report's text and its files' bytes, and
    /// a conversation is not saved. A batch is refused.
    bool store = true;
    int file_memory = 64; ///< MiB, for all the files of one solve that is not stored.
};

} // namespace mathsolver

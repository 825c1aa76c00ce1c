#include "sandbox/session.hpp"

#include "base/async/blocking.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"
#include "sandbox/backends.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/format.h>

namespace mathsolver::sandbox {
namespace {

// Without these, code could fill the host's disk with copies of a sparse file.
constexpr std::size_t most_outputs = 200;
constexpr std::int64_t most_output_bytes = std::int64_t{256} << 20;

constexpr std::string_view guest_prefix = "task-";
constexpr Seconds input_timeout{60};

/// A host that does not share its sandbox has its guests' folders inside its own.
bool is_guest_output(std::string_view name) {
    return name.starts_with(guest_prefix) &&
           base::is_id(name.substr(guest_prefix.size(), name.find('/') - guest_prefix.size()));
}

/// Returns what went wrong. Nothing can be done about it here, and the sandbox's TTL is the
/// backstop.
Task<std::string> attempt(Task<> task, Seconds limit) {
    try {
        co_await base::race(std::move(task), base::sleep_for(limit));
    } catch (const std::exception& error) {
        co_return error.what();
    } catch (...) {
        co_return base::to_error(std::current_exception()).what();
    }
    co_return "";
}

} // namespace

Session::Session(const Options& options)
    : options_(options), name_(base::random_id()),
      shared_(!options.sandbox_name.empty() || options.make_sandbox) {}

Session::Session(const Options& options, Session& host)
    : options_(options), host_(host.host_ != nullptr ? host.host_ : &host),
      name_(std::string(guest_prefix) + base::random_id()), shared_(true) {}

void Session::add_input(const std::string& name, const std::filesystem::path& path) {
    inputs_[name] = {base::AttachedPath(path), false};
    inputs_are_there_ = false;
}

Task<json::value> Session::call(json::object request, Seconds timeout) {
    if (Session& owner = host_ != nullptr ? *host_ : *this; !owner.inputs_are_there_) {
        co_await owner.place_inputs();
    }
    co_return co_await send(std::move(request), timeout);
}

Task<> Session::place_inputs() {
    const auto turn = co_await placing_.acquire();
    if (inputs_are_there_) {
        co_return;
    }
    json::object request;
    request["op"] = "find_inputs";
    const json::value reply = co_await send(std::move(request), input_timeout);
    const std::string folder(base::string_field(reply, "folder"));
    for (auto input = inputs_.begin(); input != inputs_.end(); ++input) {
        if (input->second.is_placed) {
            continue;
        }
        try {
            co_await place(input->first, input->second.file, folder);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::invalid_input) {
                throw;
            }
            inputs_.erase(input); // So that it fails only this question.
            throw Error(ErrorKind::sandbox, error.what());
        }
        input->second.is_placed = true;
    }
    inputs_are_there_ = true;
}

/// Writes a temporary file and renames it, as others in a shared sandbox may be reading the file.
Task<> Session::place(std::string name, base::AttachedPath& file, std::string folder) {
    std::string content;
    const std::function<void()> read = [&] {
        content = base::read_file(file.open(), "the attachment", 500);
    };
    co_await base::run_blocking(read);
    const auto draft = fmt::format("{}/.{}", folder, name_);
    const Transfer sent = co_await sandbox_->upload(draft, std::move(content));
    std::string trouble = sent.error;
    if (trouble.empty()) {
        json::object request{{"op", "name_input"}, {"draft", draft}, {"name", name}};
        const json::value reply = co_await send(std::move(request), input_timeout);
        trouble = base::string_field(reply, "error");
    }
    if (!trouble.empty()) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("{} could not be put in the sandbox ({}). Attach a smaller file, "
                                "or raise --sandbox-disk.",
                                name, base::excerpt(trouble, 60)));
    }
}

Task<json::value> Session::send(json::object request, Seconds timeout) {
    if (!sandbox_) {
        const auto executor = co_await asio::this_coro::executor;
        Session& owner = host_ != nullptr ? *host_ : *this;
        if (!owner.sandbox_) {
            owner.sandbox_ = open_with(owner.launcher_, executor, options_);
        }
        sandbox_ = owner.sandbox_;
    }
    request["session"] = json::object{{"name", name_}, {"shared", shared_}};
    const bool expected_to_be_known = established_;
    json::value reply = co_await call_runtime(*sandbox_, std::move(request), timeout);
    if (const auto* is_new = base::field(reply, "new_session").if_bool()) {
        established_ = true;
        if (*is_new && expected_to_be_known) {
            was_reset_ = true;
            inputs_are_there_ = inputs_.empty();
            for (auto& input : inputs_) {
                input.second.is_placed = false;
            }
        }
    }
    co_return reply;
}

Task<std::vector<OutputFile>> Session::fetch_outputs(const json::value& reply) {
    const auto turn = co_await fetching_.acquire();
    std::vector<OutputFile> files;
    for (const auto& output : base::array_field(reply, "outputs")) {
        const std::string name(base::string_field(output, "name"));
        const bool is_known = fetched_.contains(name);
        const std::size_t most = fetched_before_ + most_outputs;
        if ((is_known && fetched_[name] == output) || (!is_known && fetched_.size() > most) ||
            is_guest_output(name)) {
            continue;
        }
        fetched_[name] = output;
        OutputFile file;
        if (is_known || fetched_.size() <= most) {
            file = co_await fetch(output);
        } else {
            file.error = fmt::format("Only {} files are collected, so this one and any after it "
                                     "were left. Put them in one archive.",
                                     most_outputs);
        }
        file.name = name;
        files.push_back(std::move(file));
    }
    co_return files;
}

Task<OutputFile> Session::fetch(const json::value& output) {
    OutputFile file;
    if (base::integer_field(output, "size").value_or(0) > most_output_bytes - fetched_bytes_) {
        file.error = fmt::format("It is too large: {} MiB of files are collected in all.",
                                 most_output_bytes >> 20);
        co_return file;
    }
    const std::string path(base::string_field(output, "path"));
    Transfer transfer = co_await sandbox_->download(path);
    fetched_bytes_ += std::ssize(transfer.content);
    file.content = std::move(transfer.content);
    if (!transfer.error.empty()) {
        file.error = fmt::format("It could not be read from the sandbox ({}).", transfer.error);
    }
    co_return file;
}

void Session::end_question() {
    if (sandbox_ && host_ == nullptr) {
        rest(*sandbox_);
    }
    fetched_before_ = fetched_.size();
    fetched_bytes_ = 0;
    inputs_are_there_ = inputs_.empty();
}

json::value Session::saved() const {
    json::array inputs;
    for (const auto& [name, input] : inputs_) {
        json::object file = input.file.saved();
        file["name"] = name;
        file["placed"] = input.is_placed;
        inputs.push_back(std::move(file));
    }
    json::array outputs;
    for (const auto& output : fetched_) {
        outputs.push_back(output.second);
    }
    return json::object{
        {"session", name_}, {"used", established_}, {"inputs", inputs}, {"outputs", outputs}};
}

void Session::restore(const json::value& saved) {
    if (const auto name = base::string_field(saved, "session"); base::is_id(name)) {
        name_ = name;
        established_ = base::field(saved, "used") == true;
    }
    for (const auto& input : base::array_field(saved, "inputs")) {
        inputs_[std::string(base::string_field(input, "name"))] = {
            base::AttachedPath::restored(input), base::field(input, "placed") == true};
    }
    for (const auto& output : base::array_field(saved, "outputs")) {
        fetched_[std::string(base::string_field(output, "name"))] = output;
    }
    end_question();
}

Task<> Session::close() {
    closing_trouble_.clear();
    if (shared_ && established_ && sandbox_) {
        json::object request;
        request["op"] = "stop";
        json::value ignored;
        const Seconds limit(5);
        co_await attempt(base::store_in(ignored, send(std::move(request), limit)), limit);
    }
    if (const auto sandbox = std::exchange(sandbox_, nullptr); sandbox && host_ == nullptr) {
        closing_trouble_ = co_await attempt(sandbox->close(), Seconds(30));
    }
}

} // namespace mathsolver::sandbox

// The snippets of docs/library.md, as one program. It needs a model, and a data.csv in its folder.

#include <mathsolver/mathsolver.hpp>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include <iostream>

namespace asio = boost::asio;

namespace {

asio::awaitable<void> solve_one(asio::any_io_executor executor) {
    const mathsolver::Observer observer = [](const mathsolver::Event& event) {
        if (const auto* delta = std::get_if<mathsolver::TextDelta>(&event)) {
            std::cerr << delta->text;
        }
    };
    mathsolver::Solver solver{executor, mathsolver::Options::from_environment()};
    const mathsolver::Solution solution = co_await solver.solve("integrate x^2 sin x", observer);
    std::cout << to_string(solution.check.verdict) << ", see " << solution.report << '\n';
}

asio::awaitable<void> converse(mathsolver::Solver solver) {
    mathsolver::Conversation conversation(solver);
    co_await conversation.attach("data.csv");
    co_await conversation.ask("fit a damped oscillation to this");
    co_await conversation.ask("now without the first second");
    co_await conversation.close();
    std::cout << conversation.solutions().size() << " questions answered\n";
}

asio::awaitable<mathsolver::ToolResult> look_up(mathsolver::ToolCall call) {
    const bool is_known = call.input["name"] == "g";
    std::cout << "looked up " << call.input["name"] << '\n';
    const std::string text = is_known ? "9.81" : "There is no such constant.";
    co_return mathsolver::ToolResult(text, !is_known);
}

asio::awaitable<mathsolver::Approval> only_lookups(mathsolver::ToolCall call) {
    co_return mathsolver::Approval(call.name == "lookup");
}

mathsolver::Options with_our_tool(mathsolver::Options options) {
    mathsolver::Tool tool;
    tool.name = "lookup";
    tool.description = "Gives a constant from our tables.";
    tool.input_schema = {{"properties", {{"name", {{"type", "string"}}}}}};
    tool.run = look_up; // awaitable<ToolResult>(ToolCall)
    options.tools.push_back(tool);
    options.approve = only_lookups; // awaitable<Approval>(ToolCall)
    options.sandbox = "none";
    return options;
}

asio::awaitable<void> tour(asio::any_io_executor executor) {
    co_await solve_one(executor);

    const auto options = mathsolver::Options::from_environment();
    const mathsolver::Solver plain(executor, options);
    co_await converse(plain);

    mathsolver::Solver with_tool(executor, with_our_tool(options));
    co_await with_tool.solve("How far does a stone fall in 2 s?");
}

} // namespace

int main() try {
    asio::io_context io;
    asio::co_spawn(io, tour(io.get_executor()), [](const std::exception_ptr& failure) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    });
    io.run();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

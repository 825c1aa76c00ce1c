// The process that runs QuickJS. Its one argument is the heap limit in MiB.
//
// Scripts run in one realm. The JavaScript beside this file runs in another, so that nothing a
// script does to its own built-ins disturbs it.

#include "interpreter/child/channel.hpp"
#include "interpreter/child/confinement.hpp"
#include "interpreter/child/surroundings.hpp"

#include <quickjs.h>
#include <sys/prctl.h>
#include <sys/random.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace mathsolver::interpreter {
namespace {

using Clock = std::chrono::steady_clock;

JSRuntime* runtime = nullptr;
JSContext* host = nullptr;
JSContext* guest = nullptr;
JSValue hooks;
Clock::time_point deadline = Clock::time_point::max();
bool is_late = false;

std::string text_of(JSValue value) {
    std::size_t size = 0;
    const char* bytes = JS_ToCStringLen(host, &size, value);
    std::string text = bytes != nullptr ? std::string(bytes, size) : "";
    JS_FreeCString(host, bytes);
    return text;
}

/// Frees it. False if it was an exception.
bool discard(JSValue value) {
    const bool failed = JS_IsException(value);
    JS_FreeValue(host, failed ? JS_GetException(host) : value);
    return !failed;
}

JSValue evaluate(JSValue source, int flags) {
    const std::string code = text_of(source);
    return JS_Eval(guest, code.c_str(), code.size(), "script", JS_EVAL_FLAG_ASYNC | flags);
}

JSValue native_run(JSValue source) {
    return evaluate(source, 0);
}

JSValue native_compile(JSValue source) {
    const JSValue compiled = evaluate(source, JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(compiled)) {
        return compiled;
    }
    JS_FreeValue(host, compiled);
    return JS_UNDEFINED;
}

JSValue native_send(JSValue line) {
    if (!is_late) {
        send_bytes(text_of(line) + "\n");
    }
    return JS_UNDEFINED;
}

JSValue native_class_of(JSValue value) {
    return JS_NewInt64(host, JS_GetClassID(value));
}

/// Object.keys would make a string of every index.
JSValue native_count_keys(JSValue object) {
    JSPropertyEnum* keys = nullptr;
    std::uint32_t count = 0;
    if (JS_GetOwnPropertyNames(host, &keys, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) <
        0) {
        return JS_EXCEPTION;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
        JS_FreeAtom(host, keys[i].atom);
    }
    js_free(host, keys);
    return JS_NewInt64(host, count);
}

constexpr std::string_view hex_digits = "0123456789abcdef";

JSValue native_to_hex(JSValue buffer) {
    std::size_t size = 0;
    const std::uint8_t* bytes = JS_GetArrayBuffer(host, &size, buffer);
    if (bytes == nullptr) {
        return JS_EXCEPTION;
    }
    std::string text(2 * size, '0');
    for (std::size_t i = 0; i < size; ++i) {
        text[2 * i] = hex_digits[bytes[i] / 16U];
        text[2 * i + 1] = hex_digits[bytes[i] % 16U];
    }
    return JS_NewStringLen(host, text.data(), text.size());
}

JSValue native_from_hex(JSValue hex) {
    const std::string text = text_of(hex);
    std::vector<std::uint8_t> bytes(text.size() / 2 + 1);
    for (std::size_t i = 0; i + 1 < text.size(); i += 2) {
        bytes[i / 2] =
            static_cast<std::uint8_t>(hex_digits.find(text[i]) * 16 + hex_digits.find(text[i + 1]));
    }
    return JS_NewArrayBufferCopy(guest, bytes.data(), text.size() / 2);
}

template <JSValue (*function)(JSValue)> void offer(JSValue natives, const char* name) {
    const auto call = [](JSContext*, JSValue, int, JSValue* arguments) {
        return function(arguments[0]);
    };
    JS_SetPropertyStr(host, natives, name, JS_NewCFunction(host, call, name, 1));
}

bool call_hook(const char* name, std::vector<JSValue> arguments) {
    const JSValue hook = JS_GetPropertyStr(host, hooks, name);
    const bool succeeded = discard(
        JS_Call(host, hook, JS_UNDEFINED, static_cast<int>(arguments.size()), arguments.data()));
    JS_FreeValue(host, hook);
    return succeeded;
}

void make_realms() {
    std::uint32_t seed = 0;
    show_time(::getrandom(&seed, sizeof seed, 0) > 0 ? seed : static_cast<unsigned>(::getpid()));
    runtime = JS_NewRuntime();
    host = JS_NewContext(runtime);
    guest = JS_NewContext(runtime);
    show_time(0);
    JS_SetMaxStackSize(runtime, std::size_t{4} << 20);
    const auto interrupt = [](JSRuntime*, void*) -> int {
        is_late = is_late || Clock::now() > deadline;
        return is_late ? 1 : 0;
    };
    JS_SetInterruptHandler(runtime, interrupt, nullptr);
}

/// `quoted` is, as a JSON string, the source of a function that returns the hooks.
bool load_hooks(const std::string& quoted) {
    const JSValue natives = JS_NewObject(host);
    offer<native_run>(natives, "run");
    offer<native_compile>(natives, "compile");
    offer<native_send>(natives, "send");
    offer<native_class_of>(natives, "classOf");
    offer<native_count_keys>(natives, "countKeys");
    offer<native_to_hex>(natives, "toHex");
    offer<native_from_hex>(natives, "fromHex");
    const std::string source = text_of(JS_ParseJSON(host, quoted.c_str(), quoted.size(), "host"));
    const JSValue make = JS_Eval(host, source.c_str(), source.size(), "host", 0);
    std::array<JSValue, 2> arguments{natives, JS_GetGlobalObject(guest)};
    hooks = JS_Call(host, make, JS_UNDEFINED, 2, arguments.data());

    // The type of `handled` differs between releases.
    const auto track = [](JSContext*, JSValue promise, JSValue reason, auto handled, void*) {
        call_hook(handled ? "handled" : "unhandled", {promise, reason});
    };
    JS_SetHostPromiseRejectionTracker(runtime, track, nullptr);
    return !JS_IsException(hooks);
}

/// Even when time is up, or the jobs that are left would run in the next script's time.
void run_jobs() {
    JSContext* context = nullptr;
    while (const int status = JS_ExecutePendingJob(runtime, &context)) {
        if (status < 0) {
            discard(JS_EXCEPTION);
        }
    }
}

[[noreturn]] void serve(std::int64_t heap) {
    const std::int64_t ours = heap_in_use();
    for (;;) {
        const std::string line = receive_line();
        const std::string verb = line.substr(0, line.find(' '));
        char* space = nullptr;
        const std::chrono::milliseconds time(std::strtoll(&line[verb.size()], &space, 10));
        deadline = Clock::now() + time;
        is_late = false;

        // A snapshot needs room beside the data that it is made of.
        const bool is_script = verb == "run" || verb == "answer";
        limit_heap(ours + (is_script ? heap : 6 * heap));
        const JSValue text = JS_NewString(host, space + 1);
        bool succeeded = call_hook(verb.c_str(), {text});
        JS_FreeValue(host, text);
        run_jobs();
        succeeded = succeeded && call_hook("settle", {});
        if (!is_script) {
            JS_RunGC(runtime);
            succeeded = succeeded && (verb != "restore" || heap_in_use() < ours + heap);
        }
        send_bytes(is_late ? "late\n" : (succeeded ? "idle\n" : "failed\n"));
    }
}

} // namespace
} // namespace mathsolver::interpreter

int main(int count, char** arguments) {
    using namespace mathsolver::interpreter;
    const std::int64_t heap = (count > 1 ? std::strtoll(arguments[1], nullptr, 10) : 1) << 20;
    ::prctl(PR_SET_NAME, "mathsolver-js");
    ::tzset();
    make_realms();
    if (const auto obstacle = confine(static_cast<std::size_t>(10 * heap + (128 << 20)));
        !obstacle.empty()) {
        send_bytes("unconfined " + obstacle + "\n");
        return 1;
    }
    send_bytes("idle\n");
    if (!load_hooks(receive_line())) {
        return 1;
    }
    send_bytes("idle\n");
    serve(heap);
}

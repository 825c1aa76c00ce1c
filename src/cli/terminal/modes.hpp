#pragma once

namespace mathsolver::cli {

/// Lines that come closer together than this were pasted, not typed.
inline constexpr int paste_gap_ms = 25;

/// Sets the modes of the terminal on standard input, and restores them however we stop: at the
/// end, on Ctrl-Z, or by a fatal signal. Only one may exist at a time.
class TerminalModes {
public:
    enum class Use {
        watching, ///< Typing is not echoed, and is left for whoever reads next.
        editing,  ///< Each key comes at once, Ctrl-C too, and pastes are bracketed.
    };

    /// A byte is written to `wake`, if it is open, when the window is resized or we are continued.
    TerminalModes(Use use, int wake);
    TerminalModes(const TerminalModes&) = delete;
    TerminalModes& operator=(const TerminalModes&) = delete;
    ~TerminalModes();

    static bool in_foreground();

    /// For a shell that gives the terminal back to a running job, which sends no signal.
    static void regain();

    /// When this changes, a shell has written to the screen, and the cursor is on a fresh line.
    static int times_continued();
};

} // namespace mathsolver::cli

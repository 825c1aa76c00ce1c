# The tests call the terminal's pure code directly, and see the program's screen through libvterm.
file(GLOB terminal_text_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/cli/text/*.cpp")
target_sources(mathsolver_tests PRIVATE ${terminal_text_sources})
target_link_libraries(mathsolver_tests PRIVATE vterm)

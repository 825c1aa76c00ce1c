# The program. If it is not wanted, its packages need not be there; and if they are, its targets
# exist but are built only when named.
if(MATHSOLVER_CLI OR MATHSOLVER_TESTS)
  set(if_missing REQUIRED)
else()
  set(if_missing QUIET)
endif()
if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 CONFIG ${if_missing})
endif()
if(NOT TARGET tomlplusplus::tomlplusplus)
  find_package(tomlplusplus CONFIG ${if_missing})
endif()
# The one that comes with macOS is 3.0, and lacks calls that we use.
pkg_check_modules(libedit ${if_missing} IMPORTED_TARGET libedit>=3.1)
if(NOT (TARGET CLI11::CLI11 AND TARGET tomlplusplus::tomlplusplus AND TARGET PkgConfig::libedit))
  return()
endif()

# The terminal's typesetting has no I/O, and the tests call it too.
file(GLOB text_sources CONFIGURE_DEPENDS src/cli/text/*.cpp)
list(REMOVE_ITEM cli_sources ${text_sources})
add_library(mathsolver_text STATIC ${text_sources})
target_link_libraries(mathsolver_text PRIVATE mathsolver mathsolver_private)
mathsolver_compile_by_folder(mathsolver_text)

add_executable(mathsolver_cli ${cli_sources})
set_target_properties(mathsolver_cli PROPERTIES OUTPUT_NAME mathsolver)
# The precompiled header fits only with the same options.
target_compile_options(mathsolver_cli PRIVATE ${position_independent})
target_precompile_headers(mathsolver_cli REUSE_FROM mathsolver)
mathsolver_compile_by_folder(mathsolver_cli)
# CLI11 and toml++ are slow to optimise, and run once. But not -O0: the linker would take their
# unoptimised copies of the standard library's inline functions for the whole program.
set_source_files_properties(src/cli/arguments/arguments.cpp src/cli/arguments/config_file.cpp
  PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O1> SKIP_PRECOMPILE_HEADERS ON)

include("${CMAKE_CURRENT_LIST_DIR}/static_libraries.cmake")
target_link_libraries(mathsolver_cli PRIVATE mathsolver_text mathsolver ${static_libraries}
  mathsolver_private CLI11::CLI11 PkgConfig::libedit tomlplusplus::tomlplusplus)

if(NOT MATHSOLVER_CLI)
  set_target_properties(mathsolver_cli mathsolver_text PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

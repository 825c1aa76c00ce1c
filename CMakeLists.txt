cmake_minimum_required(VERSION 3.25)
project(mathsolver VERSION 0.1.0 LANGUAGES CXX)

option(MATHSOLVER_TESTS "Build the tests and the example" ${PROJECT_IS_TOP_LEVEL})
option(MATHSOLVER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MATHSOLVER_UNITY "Compile each folder as one file: a faster clean build" ON)
set(MATHSOLVER_VENV "${PROJECT_SOURCE_DIR}/.venv" CACHE PATH
    "The Python environment that is tried before the python3 on PATH")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# What all of our own targets share, and embedders do not inherit.
add_library(mathsolver_private INTERFACE)
target_include_directories(mathsolver_private INTERFACE src)
target_link_libraries(mathsolver_private INTERFACE
  Boost::url OpenSSL::SSL fmt::fmt PkgConfig::utf8proc ZLIB::ZLIB)
target_compile_definitions(mathsolver_private INTERFACE
  MATHSOLVER_VERSION="${PROJECT_VERSION}" MATHSOLVER_VENV="${MATHSOLVER_VENV}")
target_compile_options(mathsolver_private INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
  # g++ reports these in the frames of Asio's coroutines, wrongly.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete -Wno-restrict -Wno-maybe-uninitialized>
  # It takes a source file that is compiled with its folder for a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(MATHSOLVER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  # Recycled coroutine frames would hide a use after free.
  add_compile_definitions(BOOST_ASIO_DISABLE_AWAITABLE_FRAME_RECYCLING _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src"
     src/*.py src/*.lark src/*.md src/*.html src/*.css src/*.js src/*.sh)
list(JOIN embedded "|" embedded_names)
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/src/")
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp "-DROOT=${PROJECT_SOURCE_DIR}/src"
          "-DFILES=${embedded_names}" -P "${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake"
  DEPENDS ${embedded} scripts/cmake/embed.cmake VERBATIM)

# Compiles each folder of a target as one file. Most of the time of a build goes into the same
# Asio templates, and this way they are instantiated once a folder.
function(mathsolver_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    string(MAKE_C_IDENTIFIER "${group}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MATHSOLVER_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources})

add_library(mathsolver STATIC ${library_sources} "${PROJECT_BINARY_DIR}/embedded.cpp")
add_library(mathsolver::mathsolver ALIAS mathsolver)
target_compile_features(mathsolver PUBLIC cxx_std_20)
target_include_directories(mathsolver PUBLIC include)
target_link_libraries(mathsolver PUBLIC Boost::json Threads::Threads PRIVATE mathsolver_private)
target_precompile_headers(mathsolver PRIVATE src/base/precompiled.hpp)
mathsolver_compile_by_folder(mathsolver)
set_source_files_properties("${PROJECT_BINARY_DIR}/embedded.cpp" PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# The terminal's typesetting has no I/O, and the tests call it too.
file(GLOB text_sources CONFIGURE_DEPENDS src/cli/text/*.cpp)
list(REMOVE_ITEM cli_sources ${text_sources})
add_library(mathsolver_text STATIC ${text_sources})
target_link_libraries(mathsolver_text PRIVATE mathsolver mathsolver_private)
mathsolver_compile_by_folder(mathsolver_text)

add_executable(mathsolver_cli ${cli_sources})
set_target_properties(mathsolver_cli PROPERTIES OUTPUT_NAME mathsolver)
target_link_libraries(mathsolver_cli PRIVATE mathsolver_text mathsolver
  mathsolver_private CLI11::CLI11 PkgConfig::libedit tomlplusplus::tomlplusplus)
target_precompile_headers(mathsolver_cli REUSE_FROM mathsolver)
mathsolver_compile_by_folder(mathsolver_cli)
# CLI11 and toml++ are slow to optimise, and run once.
set_source_files_properties(src/cli/arguments.cpp src/cli/config_file.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

include(scripts/cmake/html.cmake)
include(scripts/cmake/quickjs.cmake)

if(MATHSOLVER_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(scripts/benchmarks)
endif()

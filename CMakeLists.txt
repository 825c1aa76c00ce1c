cmake_minimum_required(VERSION 3.25)
project(mathsolver VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "mathematics assistant for the terminal whose answers are tested")

option(MATHSOLVER_CLI "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(MATHSOLVER_INSTALL "Take part in `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
option(MATHSOLVER_TESTS "Build the tests and the example" ${PROJECT_IS_TOP_LEVEL})
set(MATHSOLVER_SANITIZE OFF CACHE STRING
    "ON for AddressSanitizer and UndefinedBehaviorSanitizer, or `thread` for ThreadSanitizer")
option(MATHSOLVER_UNITY "Compile each folder as one file: a faster clean build" ON)
option(MATHSOLVER_POSIX "On Linux too, use the POSIX calls that other systems get" OFF)
set(MATHSOLVER_VENV "${PROJECT_SOURCE_DIR}/.venv" CACHE PATH
    "The Python environment that is tried before the user's and the system's, or empty")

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
find_package(ZLIB REQUIRED)
# A parent project may have built its own.
if(NOT TARGET fmt::fmt)
  find_package(fmt CONFIG REQUIRED)
endif()
if(NOT TARGET valijson)
  find_package(valijson CONFIG REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# What all of our own targets share, and embedders do not inherit.
add_library(mathsolver_private INTERFACE)
target_include_directories(mathsolver_private INTERFACE src)
target_link_libraries(mathsolver_private INTERFACE
  Boost::url OpenSSL::SSL fmt::fmt PkgConfig::utf8proc ZLIB::ZLIB valijson
  $<$<PLATFORM_ID:Darwin>:iconv>)
target_compile_definitions(mathsolver_private INTERFACE
  MATHSOLVER_VERSION="${PROJECT_VERSION}" MATHSOLVER_VENV="${MATHSOLVER_VENV}")
target_compile_options(mathsolver_private INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
  # g++ reports these in the frames of Asio's coroutines, wrongly.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete -Wno-restrict -Wno-maybe-uninitialized>
  # It takes a source file that is compiled with its folder for a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(MATHSOLVER_SANITIZE)
  set(sanitizers address,undefined)
  if(MATHSOLVER_SANITIZE STREQUAL "thread")
    set(sanitizers thread)
  endif()
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -g1)
  # Recycled coroutine frames would hide a use after free.
  add_compile_definitions(BOOST_ASIO_DISABLE_AWAITABLE_FRAME_RECYCLING _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${sanitizers})
endif()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src"
     src/*.py src/*.lark src/*.md src/*.html src/*.css src/*.js src/*.sh src/*.csv)
# Python's own way in to the same workers, which the program never runs.
list(FILTER embedded EXCLUDE REGEX "^python/mathsolver/")
list(APPEND embedded ../scripts/requirements.txt ../scripts/requirements-proof.txt
     ../scripts/requirements-tables.txt ../scripts/requirements-handouts.txt)
list(JOIN embedded "|" embedded_names)
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/src/")
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp "-DROOT=${PROJECT_SOURCE_DIR}/src"
          "-DFILES=${embedded_names}" -P "${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake"
  DEPENDS ${embedded} scripts/cmake/embed.cmake VERBATIM)

# Compiles each top-level folder of a target as one file. Most of the time of a build goes into the
# same Asio templates, and this way they are instantiated once a group.
function(mathsolver_compile_by_folder target)
  # Small folders join a neighbour. Large sub-folders stand alone, to keep the groups balanced.
  set(group_of_config base)
  set(group_of_latex report)
  set(group_of_record report)
  set(group_of_sandbox_remote remote)
  set(group_of_cli_terminal terminal)
  set(group_of_cli_text text)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE path)
    if(NOT path MATCHES "^(src|test)/([a-z_]+)/([a-z_]+/)?")
      continue()
    endif()
    set(group "${CMAKE_MATCH_2}")
    string(REPLACE "/" "" sub_folder "${CMAKE_MATCH_3}")
    if(DEFINED group_of_${group}_${sub_folder})
      set(group "${group_of_${group}_${sub_folder}}")
    elseif(DEFINED group_of_${group})
      set(group "${group_of_${group}}")
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MATHSOLVER_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources})
if(LINUX AND NOT MATHSOLVER_POSIX)
  list(REMOVE_ITEM library_sources "${PROJECT_SOURCE_DIR}/src/base/os/posix.cpp")
else()
  list(REMOVE_ITEM library_sources "${PROJECT_SOURCE_DIR}/src/base/os/linux.cpp")
endif()

add_library(mathsolver STATIC ${library_sources} "${PROJECT_BINARY_DIR}/embedded.cpp")
add_library(mathsolver::mathsolver ALIAS mathsolver)
target_compile_features(mathsolver PUBLIC cxx_std_20)
# So that a shared library can hold it. The second keeps our own calls direct.
set(position_independent -fPIC)
if(NOT APPLE)
  list(APPEND position_independent -fno-semantic-interposition)
endif()
target_compile_options(mathsolver PRIVATE ${position_independent})
target_include_directories(mathsolver PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
# What an installed library links is in scripts/cmake/mathsolverConfig.cmake.in.
target_link_libraries(mathsolver PUBLIC Boost::json Threads::Threads
  PRIVATE $<BUILD_INTERFACE:mathsolver_private>)
target_precompile_headers(mathsolver PRIVATE src/base/precompiled.hpp)
mathsolver_compile_by_folder(mathsolver)
# These are compiled apart: one changes often, and the other is slow and seldom does.
set_source_files_properties("${PROJECT_BINARY_DIR}/embedded.cpp" src/base/json_schema.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
# And these, so that the linker can take one in place of the other: see test/CMakeLists.txt.
set_source_files_properties(src/base/os/linux.cpp src/base/os/posix.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

include(scripts/cmake/html.cmake)
include(scripts/cmake/quickjs.cmake)
include(scripts/cmake/program.cmake)
if(MATHSOLVER_INSTALL)
  include(scripts/cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL AND MATHSOLVER_CLI)
    include(scripts/cmake/package.cmake)
  endif()
endif()

if(MATHSOLVER_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(scripts/benchmarks)
endif()

# Builds the interpreter's child process, a program of its own, and embeds it in the library.
# Without QuickJS or libseccomp the library is built all the same, and says what is missing.
option(MATHSOLVER_INTERPRETER "Build the interpreter if QuickJS and libseccomp are found" ON)

file(GLOB child_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/interpreter/child/*.cpp")
get_target_property(sources_to_keep mathsolver SOURCES)
list(REMOVE_ITEM sources_to_keep ${child_sources})
set_target_properties(mathsolver PROPERTIES SOURCES "${sources_to_keep}")

set(image_source "${PROJECT_SOURCE_DIR}/src/interpreter/image.cpp")
set_source_files_properties("${image_source}" PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

# A build configures itself anew when one of these appears.
file(GLOB watched_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/.quickjs/include/quickjs/quickjs.h"
     /usr/include/quickjs/quickjs.h /usr/local/include/quickjs/quickjs.h /usr/include/seccomp.h)

function(mathsolver_is_recent_quickjs result folder)
  file(STRINGS "${folder}/quickjs.h" since_2025 REGEX JS_GetClassID)
  if(NOT since_2025)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_path(quickjs_include quickjs.h HINTS "${PROJECT_SOURCE_DIR}/.quickjs/include"
          PATH_SUFFIXES quickjs VALIDATOR mathsolver_is_recent_quickjs NO_CACHE)
find_library(quickjs_library NAMES libquickjs.a libqjs.a NAMES_PER_DIR
             HINTS "${quickjs_include}/../../lib" "${quickjs_include}/../lib"
             PATH_SUFFIXES quickjs NO_CACHE)
find_path(seccomp_include seccomp.h PATH_SUFFIXES libseccomp NO_CACHE)
find_library(seccomp_library seccomp NO_CACHE)
if(NOT (LINUX AND MATHSOLVER_INTERPRETER AND quickjs_include AND quickjs_library
        AND seccomp_include AND seccomp_library))
  message(STATUS "Building without the interpreter, which needs Linux, QuickJS and libseccomp")
  return()
endif()

function(mathsolver_confined_program target)
  add_executable(${target} ${ARGN})
  # A sanitizer's runtime can live neither in the filter nor in the address space.
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(${target} SYSTEM PRIVATE "${seccomp_include}")
  target_link_libraries(${target} PRIVATE "${seccomp_library}")
endfunction()

mathsolver_confined_program(mathsolver_interpreter ${child_sources})
target_include_directories(mathsolver_interpreter SYSTEM PRIVATE "${quickjs_include}")
target_link_libraries(mathsolver_interpreter PRIVATE "${quickjs_library}" m Threads::Threads)
# See src/interpreter/child/surroundings.cpp.
target_link_options(mathsolver_interpreter PRIVATE -s
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
  LINKER:--wrap=gettimeofday,--wrap=clock_gettime)

set(image "${PROJECT_BINARY_DIR}/interpreter.image")
add_custom_command(OUTPUT "${image}"
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:mathsolver_interpreter> "${image}"
  DEPENDS mathsolver_interpreter VERBATIM)
set_source_files_properties("${image_source}" PROPERTIES
  COMPILE_DEFINITIONS "MATHSOLVER_INTERPRETER_IMAGE=\"${image}\"" OBJECT_DEPENDS "${image}")

if(MATHSOLVER_TESTS)
  mathsolver_confined_program(confinement_probe
    "${PROJECT_SOURCE_DIR}/test/interpreter/confinement_probe.cc"
    "${PROJECT_SOURCE_DIR}/src/interpreter/child/confinement.cpp")
  set_target_properties(confinement_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

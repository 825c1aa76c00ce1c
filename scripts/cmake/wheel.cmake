# What the wheel adds to the component `program`. scripts/wheel has CMake include this just after
# project(), and names the folder of its libraries as CMAKE_PREFIX_PATH.
set(wheel_libraries "${CMAKE_PREFIX_PATH}")
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(PKG_CONFIG_ARGN --define-prefix CACHE STRING "")
set(OPENSSL_USE_STATIC_LIBS ON)
add_library(valijson INTERFACE IMPORTED)
target_include_directories(valijson INTERFACE "${wheel_libraries}/include")
target_compile_definitions(valijson INTERFACE VALIJSON_USE_EXCEPTIONS=1)

add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
                    "-ffile-prefix-map=${wheel_libraries}/=")
# The oldest libstdc++ that the wheel may meet is there, so a newer symbol fails the link.
link_directories("${wheel_libraries}/lib")

function(mathsolver_fill_wheel)
  if(NOT TARGET mathsolver_interpreter)
    message(FATAL_ERROR "The wheel must have the interpreter")
  endif()
  # This program is embedded, so auditwheel can neither bring it libraries nor clear this path.
  set_target_properties(mathsolver_interpreter PROPERTIES SKIP_BUILD_RPATH ON)
  # auditwheel finds the libraries by this, and then replaces it.
  set_target_properties(mathsolver_cli PROPERTIES INSTALL_RPATH "${wheel_libraries}/lib")
  target_link_options(mathsolver_cli PRIVATE LINKER:--as-needed,--gc-sections)

  # See src/base/os/wheel_folder.hpp.
  install(PROGRAMS "${wheel_libraries}/bin/bwrap" DESTINATION lib/mathsolver COMPONENT program)
  install(DIRECTORY "${wheel_libraries}/share/katex" "${wheel_libraries}/share/fonts"
    DESTINATION lib/mathsolver COMPONENT program)
  install(DIRECTORY src/python/mathsolver src/python/mathsolver_cas
    DESTINATION "${SKBUILD_PLATLIB_DIR}" COMPONENT program PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY "${wheel_libraries}/licenses" DESTINATION "${SKBUILD_METADATA_DIR}"
    COMPONENT program)
  install(FILES LICENSE scripts/wheel_project/NOTICE DESTINATION "${SKBUILD_METADATA_DIR}/licenses"
    COMPONENT program)
endfunction()
cmake_language(DEFER CALL mathsolver_fill_wheel)

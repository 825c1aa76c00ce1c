# What `cmake --install` gives: the components `program`, `library` and `docs`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/mathsolver")
install(TARGETS mathsolver EXPORT mathsolverTargets
  ARCHIVE COMPONENT library INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/mathsolver TYPE INCLUDE COMPONENT library)
install(EXPORT mathsolverTargets NAMESPACE mathsolver:: DESTINATION "${package_folder}"
  COMPONENT library)
configure_file(scripts/cmake/mathsolverConfig.cmake.in package/mathsolverConfig.cmake @ONLY)
write_basic_package_version_file(package/mathsolverConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/mathsolverConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/mathsolverConfigVersion.cmake"
  DESTINATION "${package_folder}" COMPONENT library)

# Not CMAKE_INSTALL_DOCDIR, which may bear a parent project's name.
set(docs_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/mathsolver")
install(FILES README.md LICENSE DESTINATION "${docs_folder}" COMPONENT docs)
install(DIRECTORY docs DESTINATION "${docs_folder}" COMPONENT docs)
if(TARGET mathsolver_interpreter)
  # QuickJS is inside what we install, and its header opens with its licence.
  file(READ "${quickjs_include}/quickjs.h" notice LIMIT 4000)
  string(FIND "${notice}" "*/" notice_length)
  string(SUBSTRING "${notice}" 0 ${notice_length} notice)
  string(REGEX REPLACE "(^/|\n )\\* ?" "\n" notice "${notice}")
  string(STRIP "${notice}" notice)
  file(WRITE "${PROJECT_BINARY_DIR}/package/LICENSE.quickjs" "${notice}\n")
  install(FILES "${PROJECT_BINARY_DIR}/package/LICENSE.quickjs" DESTINATION "${docs_folder}"
    COMPONENT docs)
endif()

if(NOT MATHSOLVER_CLI)
  return()
endif()
# Libraries from outside the system's folders, such as a newer Boost, must still be found.
set_target_properties(mathsolver_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mathsolver_cli RUNTIME COMPONENT program)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()
# mathsolver_install_output(FILE FOLDER ARGUMENTS...): what the program prints for the arguments.
# It is run with the build, since `sudo cmake --install` should run nothing of ours.
function(mathsolver_install_output name folder)
  set(output "${PROJECT_BINARY_DIR}/package/${name}")
  add_custom_command(TARGET mathsolver_cli POST_BUILD BYPRODUCTS "${output}"
    COMMAND mathsolver_cli ${ARGN} > "${output}" VERBATIM)
  install(FILES "${output}" DESTINATION "${folder}" COMPONENT program)
endfunction()
set(data "${CMAKE_INSTALL_DATAROOTDIR}")
mathsolver_install_output(mathsolver.1 "${CMAKE_INSTALL_MANDIR}/man1" --man)
mathsolver_install_output(mathsolver "${data}/bash-completion/completions" --completion bash)
mathsolver_install_output(_mathsolver "${data}/zsh/site-functions" --completion zsh)
mathsolver_install_output(mathsolver.fish "${data}/fish/vendor_completions.d" --completion fish)

# Run by CPack on the files that it is about to pack: does what Debian's policy asks beyond an
# ordinary installation.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(docs "${prefix}/share/doc/mathsolver")

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The licences of what is compiled in go into one file, with ours.
file(RENAME "${docs}/LICENSE" "${docs}/copyright")
set(notices cli11 fmt tomlplusplus utf8proc cmark-gfm edit ncurses)
list(TRANSFORM notices REPLACE ".+" "/usr/share/doc/lib\\0-dev/copyright")
foreach(notice "${docs}/LICENSE.quickjs" ${notices})
  if(EXISTS "${notice}")
    file(READ "${notice}" text)
    file(APPEND "${docs}/copyright" "\n---- Compiled into the program ----\n\n${text}")
  endif()
endforeach()
file(REMOVE "${docs}/LICENSE.quickjs")

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${docs}/changelog" "mathsolver (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from the source of version ${CPACK_PACKAGE_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
file(GLOB man_pages "${prefix}/share/man/man1/*.1")
run(gzip -9n "${docs}/changelog" ${man_pages})

if(EXISTS "${prefix}/share/zsh/site-functions")
  file(RENAME "${prefix}/share/zsh/site-functions" "${prefix}/share/zsh/vendor-completions")
endif()

file(GLOB_RECURSE archives "${prefix}/*.a")
run(strip --strip-debug --remove-section=.comment --enable-deterministic-archives ${archives})
run(strip --remove-section=.comment "${prefix}/bin/mathsolver")
# Whatever the umask was.
run(chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_DIRECTORY}")

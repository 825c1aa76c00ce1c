# Loading shared libraries was a fifth of a short run. This sets `static_libraries` to the archives
# that stand beside the program's own; the linker then drops the shared ones that they replace.
# OpenSSL and zlib read what comes off the network, so they stay shared and get the system's updates.
option(MATHSOLVER_STATIC "Link small libraries into the program, for a faster start"
       ${PROJECT_IS_TOP_LEVEL})
set(static_libraries "")
if(NOT MATHSOLVER_STATIC OR MATHSOLVER_SANITIZE OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# Adds the archives of these shared libraries, if every one of them has its archive.
function(mathsolver_prefer_archives)
  foreach(library IN LISTS ARGN)
    if(TARGET "${library}")
      get_target_property(is_imported "${library}" IMPORTED)
      if(NOT is_imported)
        return()
      endif()
      get_target_property(library "${library}" LOCATION)
    endif()
    string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive "${library}")
    if(NOT archive MATCHES "\\.a$" OR NOT EXISTS "${archive}")
      return()
    endif()
    list(APPEND static_libraries "${archive}")
  endforeach()
  set(static_libraries "${static_libraries}" PARENT_SCOPE)
endfunction()

mathsolver_prefer_archives(Boost::json Boost::url)
if(static_libraries AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # With these two compiled from their headers, no shared library needs the C++ runtime.
  foreach(target mathsolver mathsolver_text mathsolver_cli)
    target_compile_definitions(${target} PRIVATE FMT_HEADER_ONLY)
  endforeach()
  set_property(SOURCE src/cli/arguments/config_file.cpp APPEND PROPERTY
    COMPILE_OPTIONS -UTOML_HEADER_ONLY -UTOML_SHARED_LIB)
  target_link_options(mathsolver_cli PRIVATE -static-libstdc++ -static-libgcc)
endif()
mathsolver_prefer_archives(${utf8proc_LINK_LIBRARIES})
# The extensions call the parser, so they come first.
set(cmark_libraries ${cmark_gfm_LINK_LIBRARIES})
list(SORT cmark_libraries)
mathsolver_prefer_archives(${cmark_libraries})

# libbsd, which libedit may need, stays shared: its archive would replace functions of the C library.
set(editor_libraries "")
foreach(name IN LISTS libedit_STATIC_LIBRARIES)
  find_library(library_${name} ${name} HINTS ${libedit_STATIC_LIBRARY_DIRS} NO_CACHE)
  if(NOT name MATCHES "^(bsd|md)$")
    list(APPEND editor_libraries "${library_${name}}")
  endif()
endforeach()
mathsolver_prefer_archives(${editor_libraries})
if(library_bsd)
  list(APPEND static_libraries "${library_bsd}")
endif()

target_link_options(mathsolver_cli PRIVATE LINKER:--as-needed)

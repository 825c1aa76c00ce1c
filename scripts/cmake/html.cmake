# Reports are parsed by cmark-gfm. KaTeX is not needed to build: it is read when a page is written.
pkg_check_modules(cmark_gfm REQUIRED libcmark-gfm)
target_include_directories(mathsolver_private SYSTEM INTERFACE ${cmark_gfm_INCLUDE_DIRS})
target_link_libraries(mathsolver_private INTERFACE ${cmark_gfm_LINK_LIBRARIES})

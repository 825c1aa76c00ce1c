# `cpack` makes a .deb of all that `cmake --install` gives.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_CONTACT "The mathsolver maintainers <mathsolver@example.invalid>" CACHE STRING
    "The maintainer of the .deb. The usual address reaches nobody, so give yours to publish it")
set(CPACK_PACKAGE_DESCRIPTION "\
Ask a mathematics question, and get a report whose answer has been tested.
A model writes Python, a sandbox runs it, and the plots come back. With no
API key, SymPy answers formula-shaped questions.

The C++20 library, its headers and its CMake package are included. They
need the suggested -dev packages.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian_policy.cmake")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends "python3 (>= 3.10)" python3-venv
  # Before Matplotlib, which would otherwise bring SciPy. On Debian 12 that removes Boost 1.81's
  # headers, so SciPy is only suggested.
  "python3-munkres | python3-scipy"
  python3-sympy python3-mpmath python3-lark python3-numpy python3-matplotlib
  "bubblewrap (>= 0.8)" libjs-katex ca-certificates)
if(TARGET mathsolver_interpreter AND NOT seccomp_library MATCHES "\\.a$")
  # For the program that is embedded in ours, which dpkg-shlibdeps cannot see.
  list(APPEND depends libseccomp2)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-wqy-microhei)
set(boost "${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}")
set(suggests python3-scipy python3-pandas openssh-client xdg-utils xcas pandoc
  libboost-json${boost}-dev libboost-url${boost}-dev libssl-dev libfmt-dev libutf8proc-dev
  zlib1g-dev libcmark-gfm-dev libcmark-gfm-extensions-dev)
list(JOIN suggests ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)

# Defines leadline_headers: CGAL 6, Boost and xsimd, all used as headers alone.
# They come from the system or the active conda environment, or else from conda-forge.

function(_leadline_header_has_version result header pattern)
  file(STRINGS "${header}" lines REGEX "${pattern}")
  if(NOT lines)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(_leadline_is_cgal_6 result folder)
  _leadline_header_has_version(${result} "${folder}/CGAL/version.h" "define CGAL_VERSION 6\\.")
  return(PROPAGATE ${result})
endfunction()

function(_leadline_is_xsimd_14 result folder)
  _leadline_header_has_version(
    ${result} "${folder}/xsimd/config/xsimd_config.hpp" "define XSIMD_VERSION_MAJOR 14")
  return(PROPAGATE ${result})
endfunction()

set(_fetched "${CMAKE_BINARY_DIR}/headers")

macro(_leadline_find_headers)
  set(_hints HINTS "${_fetched}/include" "${_fetched}/Library/include" "$ENV{CONDA_PREFIX}/include")
  find_path(LEADLINE_CGAL_DIR CGAL/version.h ${_hints} VALIDATOR _leadline_is_cgal_6 NO_CACHE)
  find_path(LEADLINE_XSIMD_DIR xsimd/xsimd.hpp ${_hints} VALIDATOR _leadline_is_xsimd_14 NO_CACHE)
  find_path(LEADLINE_BOOST_DIR boost/multiprecision/cpp_int.hpp ${_hints} NO_CACHE)
endmacro()

_leadline_find_headers()
if(NOT (LEADLINE_CGAL_DIR AND LEADLINE_XSIMD_DIR AND LEADLINE_BOOST_DIR))
  message(STATUS "Fetching CGAL, Boost and xsimd from conda-forge")
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/fetch_headers.py" "${_fetched}"
    COMMAND_ERROR_IS_FATAL ANY)
  foreach(library CGAL XSIMD BOOST)
    unset(LEADLINE_${library}_DIR)
  endforeach()
  _leadline_find_headers()
endif()

add_library(leadline_headers INTERFACE)
target_include_directories(leadline_headers SYSTEM INTERFACE
  "${LEADLINE_CGAL_DIR}" "${LEADLINE_XSIMD_DIR}" "${LEADLINE_BOOST_DIR}")
# Boost's integers in place of GMP's leave no shared library to ship.
target_compile_definitions(leadline_headers INTERFACE CGAL_DISABLE_GMP=1 CGAL_USE_BOOST_MP=1)

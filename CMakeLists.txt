cmake_minimum_required(VERSION 3.26)
project(leadline VERSION 0.1.0 LANGUAGES CXX)

option(LEADLINE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LEADLINE_WERROR})
add_compile_options(-Wall -Wextra -Wshadow)

include(cmake/Headers.cmake)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER sources EXCLUDE REGEX "/bindings/[^/]*$")
add_library(leadline STATIC ${sources})
add_library(leadline::leadline ALIAS leadline)
target_include_directories(leadline PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp>")
target_compile_features(leadline PUBLIC cxx_std_20)
# The error bounds count one rounding for each operation.
target_compile_options(leadline PUBLIC -ffp-contract=off PRIVATE -fno-math-errno)
target_link_libraries(leadline PUBLIC Threads::Threads PRIVATE "$<BUILD_INTERFACE:leadline_headers>")

# Each *.simd.cpp is compiled again for every wider instruction set; see cpp/support/dispatch.hpp.
function(add_instruction_set name)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cpp/*.simd.cpp)
  add_library(leadline_${name} OBJECT ${kernels})
  target_include_directories(leadline_${name} PRIVATE cpp)
  target_compile_definitions(leadline_${name} PRIVATE LEADLINE_ISA=${name} LEADLINE_WIDE_ISAS)
  target_compile_options(leadline_${name} PRIVATE -ffp-contract=off -fno-math-errno ${ARGN})
  target_link_libraries(leadline_${name} PRIVATE leadline_headers)
  set_target_properties(leadline_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_sources(leadline PRIVATE $<TARGET_OBJECTS:leadline_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  add_instruction_set(avx2 ${avx2_flags})
  add_instruction_set(avx512 ${avx2_flags} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
  # GCC 12 warns of its own AVX-512 intrinsics.
  target_compile_options(leadline_avx512 PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
  target_compile_definitions(leadline PUBLIC LEADLINE_WIDE_ISAS)
endif()

if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${bindings})
  target_link_libraries(_core PRIVATE leadline)
  # Bindings hold no inner loop, and compile in half the time so.
  target_compile_options(_core PRIVATE -O1)
  install(TARGETS _core DESTINATION leadline COMPONENT python)
endif()

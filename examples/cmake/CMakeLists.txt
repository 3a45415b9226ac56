# An out-of-tree project whose `check-demo` target runs a lit suite. Configure it with
#   -DLLVM_EXTERNAL_LIT=node_modules/tslit/python/launcher.py   (as an absolute path)
cmake_minimum_required(VERSION 3.20)
project(demo C)

find_package(LLVM REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH "${LLVM_CMAKE_DIR}")
include(AddLLVM)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

configure_lit_site_cfg(
  ${CMAKE_CURRENT_SOURCE_DIR}/test/lit.site.cfg.py.in
  ${CMAKE_CURRENT_BINARY_DIR}/test/lit.site.cfg.py
  MAIN_CONFIG ${CMAKE_CURRENT_SOURCE_DIR}/test/lit.cfg.py
)
add_lit_testsuite(check-demo "Running the demo's tests" ${CMAKE_CURRENT_BINARY_DIR}/test)

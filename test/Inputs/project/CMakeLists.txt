cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(ie GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(ie)
  # Only to shorten the test.
  target_precompile_headers(ieRewriter PRIVATE <clang/AST/ASTContext.h>
    <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/AST/StmtOpenMP.h>
    <clang/Lex/Preprocessor.h> <llvm/Support/FormatVariadic.h>)
elseif(FIND)
  find_package(ie 0.1 REQUIRED)
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
add_library(kernel ${KIND} src/kernel.c)
target_include_directories(kernel PUBLIC include)
target_link_libraries(kernel PUBLIC OpenMP::OpenMP_C)
add_executable(program src/main.c)
target_link_libraries(program kernel)
install(TARGETS program kernel)
if(PRECOMPILE)
  target_precompile_headers(kernel PRIVATE <stdio.h>)
endif()

if(COMMAND ie_optimize)
  ie_optimize(kernel program)
endif()

add_executable(ie-rewrite ie-rewrite.cpp)
target_link_libraries(ie-rewrite PRIVATE ieRewriter)
